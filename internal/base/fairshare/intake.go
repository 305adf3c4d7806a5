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
	// An address has only a few of the places, or one that sends slowly could hold them all.
	largeEach = 4
)

// Intake bounds how many large inputs of one sort a server holds before it knows who sent them.
type Intake struct {
	places   *Places[netip.Addr]
	patience time.Duration
}

// NewIntake returns an intake at which an input waits for that long.
func NewIntake(patience time.Duration) *Intake {
	return &Intake{New[netip.Addr](largeAtOnce, largeEach), patience}
}

// Input is read past smallBytes only with a place. The others wait in the network's
// buffers, and small inputs never wait.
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

// Read fails with os.ErrDeadlineExceeded if it has waited for a place in vain.
func (in *Input) Read(into []byte) (int, error) {
	if in.read > smallBytes && !in.placed && !in.refused {
		waiting, cancel := context.WithTimeout(context.Background(), in.intake.patience)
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

// Refused reports whether the input has waited for a place in vain.
func (in *Input) Refused() bool { return in.refused }

// Release gives back the input's place. What is read afterwards counts as a new input.
func (in *Input) Release() {
	if in.placed {
		in.intake.places.Release(in.from)
	}
	in.read, in.placed = 0, false
}
