package transfer

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const logInterval = 5 * time.Second

// bar is the part of a progress bar that a log can stand in for.
type bar interface {
	Add(rows int) error
	Exit() error
}

// newBar draws on a terminal, and writes a line now and then to anything else.
func newBar(out io.Writer, doing string, total, done int64) bar {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return &progressLog{out: out, doing: doing, total: total, done: done}
	}
	drawn := progressbar.NewOptions64(total, progressbar.OptionSetWriter(out), progressbar.OptionSetDescription(doing),
		progressbar.OptionShowCount(), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionOnCompletion(func() { _, _ = fmt.Fprintln(out) }))
	_ = drawn.Set64(done)
	return drawn
}

type progressLog struct {
	out         io.Writer
	doing       string
	total, done int64
	logged      time.Time
}

func (p *progressLog) Add(rows int) (err error) {
	if p.done += int64(rows); time.Since(p.logged) >= logInterval || p.done == p.total {
		p.logged = time.Now()
		_, err = fmt.Fprintf(p.out, "%s: %d of %d rows\n", p.doing, p.done, p.total)
	}
	return err
}

func (*progressLog) Exit() error { return nil }
