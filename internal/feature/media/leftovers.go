package media

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/scratch"
)

const leftoverInterval = 5 * time.Minute

// RemoveLeftovers removes the temporary files that crashes have left, at once and then periodically until the
// context ends. Every server runs it, whatever its role, since each has its own temporary folder.
func (s *Service) RemoveLeftovers(ctx context.Context) {
	for tick := time.Tick(leftoverInterval); ; {
		scratch.Sweep()
		s.blobs.Tidy()
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}
