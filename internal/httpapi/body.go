package httpapi

import (
	"context"
	"io"
	"net/netip"
	"os"
	"time"

	"github.com/kith/kith/internal/caller"
	"github.com/kith/kith/internal/httpapi/ration"
)

const (
	smallBodyBytes = 32 << 10
	maxLargeBodies = 32
	// An address has only a few of the places, or one that sends slowly could hold them all.
	largeBodiesPerAddress = 4
)

// rationedBody is read past smallBodyBytes only with a place. The others wait in the
// network's buffers, and small requests never wait.
type rationedBody struct {
	io.ReadCloser
	places   *ration.Places[netip.Addr]
	from     netip.Addr
	patience time.Duration
	read     int
	placed   bool
}

func (b *rationedBody) Read(into []byte) (int, error) {
	if b.read > smallBodyBytes && !b.placed {
		waiting, cancel := context.WithTimeout(context.Background(), b.patience)
		defer cancel()
		if b.placed = b.places.Take(caller.Network(b.from), waiting.Done()); !b.placed {
			b.patience = 0 // For a reader that asks again.
			return 0, os.ErrDeadlineExceeded
		}
	}
	n, err := b.ReadCloser.Read(into)
	b.read += n
	return n, err
}

func (b *rationedBody) release() {
	if b.placed {
		b.places.Release(caller.Network(b.from))
	}
}
