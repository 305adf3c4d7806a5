package httpapi

import (
	"cmp"
	"io"
	"net/netip"
	"os"
	"sync"
	"time"
)

const (
	smallBodyBytes = 32 << 10
	maxLargeBodies = 32
	// An address has only a few of the places, or one that sends slowly could hold them all.
	largeBodiesPerAddress = 4
)

// ration lets a few large bodies be in memory at a time.
type ration struct {
	places chan struct{}

	mu     sync.Mutex
	shares map[netip.Addr]*share
}

type share struct {
	places chan struct{}
	users  int
}

func newRation() *ration {
	return &ration{places: make(chan struct{}, maxLargeBodies), shares: map[netip.Addr]*share{}}
}

// share counts users in or out of an address's places.
func (r *ration) share(of netip.Addr, users int) chan struct{} {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := cmp.Or(r.shares[of], &share{places: make(chan struct{}, largeBodiesPerAddress)})
	r.shares[of] = s
	if s.users += users; s.users == 0 {
		delete(r.shares, of)
	}
	return s.places
}

// rationedBody is read past smallBodyBytes only with a place. The others wait in the
// network's buffers, and small requests never wait.
type rationedBody struct {
	io.ReadCloser
	ration   *ration
	from     netip.Addr
	patience time.Duration
	read     int
	asked    bool
	held     []chan struct{}
}

func (b *rationedBody) Read(into []byte) (int, error) {
	if b.read > smallBodyBytes && !b.asked {
		b.asked = true
		timeout := time.After(b.patience)
		for _, places := range []chan struct{}{b.ration.share(b.from, 1), b.ration.places} {
			select {
			case places <- struct{}{}:
				b.held = append(b.held, places)
			case <-timeout:
				return 0, os.ErrDeadlineExceeded
			}
		}
	}
	n, err := b.ReadCloser.Read(into)
	b.read += n
	return n, err
}

func (b *rationedBody) release() {
	for _, places := range b.held {
		<-places
	}
	if b.asked {
		b.ration.share(b.from, -1)
	}
}
