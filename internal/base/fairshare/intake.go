package fairshare

import (
	"context"
	"io"
	"net/netip"
	"os"
	"time"

	"github.com/kith/kith/internal/base/caller"
)

const (
	smallBytes  = 32 << 10
	largeAtOnce = 32
	// largeEach is the limit for one address. Without it, a client that sends slowly could hold all the
	// places.
	largeEach = 4
)

// Intake limits how many large inputs of one kind, such as request bodies, a server holds in memory before
// it has authenticated their senders.
type Intake struct {
	places  *Places[netip.Addr]
	maxWait time.Duration
}

// NewIntake returns an intake at which a large input waits up to maxWait for a place.
func NewIntake(maxWait time.Duration) *Intake {
	return &Intake{New[netip.Addr](largeAtOnce, largeEach), maxWait}
}

// Input is a reader that needs a place to read more than smallBytes. While it waits for one, the rest of
// its data stays in the network's buffers. A small input never waits.
type Input struct {
	io.Reader
	intake          *Intake
	from            netip.Addr
	read            int
	placed, refused bool
}

// Input returns a reader of what an address sends. The caller must release it.
func (i *Intake) Input(from netip.Addr, source io.Reader) *Input {
	return &Input{Reader: source, intake: i, from: caller.Network(from)}
}

// Read fails with os.ErrDeadlineExceeded if the wait for a place times out.
func (in *Input) Read(into []byte) (int, error) {
	if in.read > smallBytes && !in.placed && !in.refused {
		waiting, cancel := context.WithTimeout(context.Background(), in.intake.maxWait)
		defer cancel()
		in.placed = in.intake.places.Take(in.from, waiting.Done())
		in.refused = !in.placed
	}
	if in.refused {
		return 0, os.ErrDeadlineExceeded
	}
	n, err := in.Reader.Read(into)
	in.read += n
	return n, err
}

// Refused reports whether the wait for a place has timed out.
func (in *Input) Refused() bool { return in.refused }

// Release gives back the input's place. What is read afterwards counts as a new input.
func (in *Input) Release() {
	if in.placed {
		in.intake.places.Release(in.from)
	}
	in.read, in.placed = 0, false
}
