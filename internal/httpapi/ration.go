package httpapi

import (
	"io"
	"os"
	"time"
)

const (
	smallBodyBytes = 32 << 10
	maxLargeBodies = 16
)

// rationedBody is read past smallBodyBytes only by a few requests at a time. The others
// wait in the network's buffers, and small requests never wait.
type rationedBody struct {
	io.ReadCloser
	places   chan struct{}
	patience time.Duration
	read     int
	placed   bool
}

func (b *rationedBody) Read(into []byte) (int, error) {
	if b.read > smallBodyBytes && !b.placed {
		select {
		case b.places <- struct{}{}:
			b.placed = true
		case <-time.After(b.patience):
			return 0, os.ErrDeadlineExceeded
		}
	}
	n, err := b.ReadCloser.Read(into)
	b.read += n
	return n, err
}

func (b *rationedBody) release() {
	if b.placed {
		<-b.places
	}
}
