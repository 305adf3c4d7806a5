package cache

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// Scan answers ranges of lists from the database.
type Scan func(context.Context, []model.Range) ([]model.Run, error)

// List caches the head of each owner's list: its first entries. It reads the rest from the database.
type List struct {
	*Table[model.Run]
	ascending bool
	scan      Scan
}

const entryBytes = 3 * id.Size

// NewList returns a List that caches the first length entries of each list, in ascending or descending
// order.
func NewList(c *Cache, kind Kind, ascending bool, length int, scan Scan) *List {
	readHeads := func(ctx context.Context, owners []id.ID) (map[id.ID]*model.Run, error) {
		ranges := make([]model.Range, len(owners))
		for n, owner := range owners {
			ranges[n] = model.Range{Owner: owner, Below: id.Max, Ascending: ascending, Limit: length}
		}
		runs, err := scan(ctx, ranges)
		heads := make(map[id.ID]*model.Run, len(runs))
		for n, run := range runs {
			heads[owners[n]] = &run
		}
		return heads, err
	}
	size := func(head *model.Run) int { return cap(head.Entries) * entryBytes }
	return &List{Table: NewTable(c, kind, readHeads, size), ascending: ascending, scan: scan}
}

// Scan answers the ranges from the cached heads where it can, and all the others with one database scan.
func (l *List) Scan(ctx context.Context, s *Snapshot, ranges []model.Range) ([]model.Run, error) {
	if !s.Trusted() {
		return l.scan(ctx, ranges)
	}
	owners := make([]id.ID, len(ranges))
	for n, r := range ranges {
		owners[n] = r.Owner
	}
	heads, err := l.Get(ctx, s, owners)
	if err != nil {
		return nil, err
	}
	runs := make([]model.Run, len(ranges))
	var deeper []model.Range
	var places []int
	for n, r := range ranges {
		var answered bool
		runs[n], answered = Within(*heads[n], l.ascending, r)
		if !answered {
			deeper, places = append(deeper, r), append(places, n)
		}
	}
	scanned, err := l.scan(ctx, deeper)
	for d, run := range scanned {
		runs[places[d]] = run
	}
	return runs, err
}

// Within answers a range from the head of a list. The head must have no gaps, and ascending gives its
// order. answered is false if the range starts past the head's end.
func Within(head model.Run, ascending bool, r model.Range) (run model.Run, answered bool) {
	from := slices.IndexFunc(head.Entries, func(e model.Entry) bool { return r.Contains(e.Position) })
	var inside []model.Entry
	if from >= 0 {
		inside = head.Entries[from:]
		if to := slices.IndexFunc(inside, func(e model.Entry) bool { return !r.Contains(e.Position) }); to >= 0 {
			inside = inside[:to]
		}
	}
	// open means that some of the range lies past the head's end.
	open := head.More
	if open && ascending {
		open = head.Entries[len(head.Entries)-1].Position < r.Below
	} else if open {
		open = head.Entries[len(head.Entries)-1].Position > r.Above
	}
	if open && (len(inside) == 0 || r.Ascending != ascending) {
		return model.Run{}, false
	}
	if r.Ascending != ascending {
		inside = slices.Clone(inside)
		slices.Reverse(inside)
	}
	return model.Run{Entries: inside[:min(len(inside), r.Limit)], More: open || len(inside) > r.Limit}, true
}
