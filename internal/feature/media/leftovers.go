package media

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/scratch"
)

const leftoverInterval = 5 * time.Minute

// RemoveLeftovers removes what crashes have left of uploads, now and until the context ends.
// Every server runs it, whatever its role, since each has a temporary folder of its own.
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
