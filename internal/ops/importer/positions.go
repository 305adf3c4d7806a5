package importer

import (
	"time"

	"github.com/kith/kith/internal/base/id"
)

// positions generates the list positions of follows and likes. They keep the file's order, are dated from the
// start of the import, and never collide with ids that a server generates.
type positions struct {
	began time.Time
	taken int
}

func (p *positions) next() id.ID {
	n := p.taken
	p.taken++
	return id.Imported(p.began.Add(time.Duration(n/id.ImportsPerMilli)*time.Millisecond), 0, n%id.ImportsPerMilli)
}
