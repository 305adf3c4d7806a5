package importer

import (
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// logInterval is the least time between two lines of progress in a log.
const logInterval = 5 * time.Second

// progress draws a bar on a terminal, and writes a line now and then to anything else.
type progress struct {
	done, total int
	bar         *progressbar.ProgressBar
	log         io.Writer
	logged      time.Time
}

func newProgress(job Job, total int) *progress {
	p := &progress{total: total, logged: time.Now()}
	if file, ok := job.Progress.(*os.File); !ok || total == 0 || !term.IsTerminal(int(file.Fd())) {
		p.log = job.Progress
		return p
	}
	p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(job.Progress),
		progressbar.OptionSetDescription("Importing "+string(job.Kind)), progressbar.OptionShowCount(),
		progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	return p
}

// advance returns how many of the file's rows are done. Rows that are read a second
// time do not count again.
func (p *progress) advance(rows int) int {
	p.done = min(p.done+rows, p.total)
	if p.bar != nil {
		_ = p.bar.Set(p.done)
	} else if p.log != nil && time.Since(p.logged) >= logInterval {
		p.logged = time.Now()
		printf(p.log, "%d of %d rows\n", p.done, p.total)
	}
	return p.done
}

func (p *progress) end() {
	if p.bar != nil {
		_ = p.bar.Clear()
	}
}
