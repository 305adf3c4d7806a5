package transfer

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const logInterval = 5 * time.Second

// bar reports progress. It is a progress bar on a terminal, and a progressLog elsewhere.
type bar interface {
	Add(done int) error
	Exit() error
}

// newBar draws on a terminal, and writes a line now and then to anything else.
func newBar(out io.Writer, doing, unit string, total, done int64) bar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return &progressLog{out: out, doing: doing, unit: unit, total: total, done: done}
	}
	drawn := progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(doing+" "+unit),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionOnCompletion(func() { _, _ = fmt.Fprintln(out) }))
	_ = drawn.Set64(done)
	return drawn
}

type progressLog struct {
	mu          sync.Mutex
	out         io.Writer
	doing, unit string
	total, done int64
	logged      time.Time
}

func (p *progressLog) Add(done int) (err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done += int64(done)
	if time.Since(p.logged) >= logInterval || p.done == p.total {
		p.logged = time.Now()
		_, err = fmt.Fprintf(p.out, "%s: %d of %d %s\n", p.doing, p.done, p.total, p.unit)
	}
	return err
}

func (*progressLog) Exit() error { return nil }
