package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

const (
	// maxSkipped is how many hidden items one page looks past.
	maxSkipped = 2000
	// maxRefill is how many entries of one list a round takes to the gate.
	maxRefill = 500
	// maxRound is about how many entries a round takes there for all lists together.
	maxRound = 2500
)

// list is a kind of list, of which each owner has one.
type list[T any] struct {
	kind      cursor.Kind
	ascending bool
	// closed, if set, finds the lists that the viewer sees nothing of. They are
	// not walked, so they leave no trace of their length.
	closed func(owner id.ID) bool
	scan   func(context.Context, []model.Range) ([]model.Run, error)
	// admit is the gate: it returns each entry's item, or nil if that is hidden.
	admit func(context.Context, []model.Entry) ([]*T, error)
	seat  func([]*T)
	// whole makes an item that cannot be read fail the page, not just its node.
	whole bool
	// text, if set, returns the text that an item on a page keeps in memory.
	text func(*T) string
}

// walk is one page being filled.
type walk[T any] struct {
	page    Connection[T]
	size    int
	rest    model.Range
	skipped int
	// reached is the position of the last entry that was kept or skipped.
	reached    id.ID
	more, done bool
}

// pages returns the same page of each owner's list. It works in rounds of one scan
// and one pass through the gate, for all the pages that are not yet full.
func (li list[T]) pages(ctx context.Context, l *Lens, owners []id.ID, paging Paging) ([]*Connection[T], error) {
	// A nested list may have the same owner thousands of times.
	distinct := slices.Compact(slices.Sorted(slices.Values(owners)))
	walks, err := li.begin(l, distinct, paging)
	if err != nil {
		return nil, err
	}
	for open := slices.Clone(walks); ; {
		if open = slices.DeleteFunc(open, func(w *walk[T]) bool { return w.done }); len(open) == 0 {
			break
		}
		if err := li.round(ctx, open[:fitting(open)]); err != nil {
			return nil, err
		}
	}
	items := make([]*T, 0, len(walks[0].page.Edges))
	for _, w := range walks {
		w.finish(paging)
		for _, edge := range w.page.Edges {
			if edge.Node != nil {
				items = append(items, edge.Node)
			}
		}
	}
	if li.seat != nil {
		li.seat(items)
	}
	return slice.Map(owners, func(owner id.ID) *Connection[T] {
		at, _ := slices.BinarySearch(distinct, owner)
		return &walks[at].page
	}), nil
}

// fitting returns how many of the walks the next round takes.
func fitting[T any](walks []*walk[T]) int {
	entries := 0
	for n, w := range walks {
		if entries += w.rest.Limit; entries > maxRound {
			return n
		}
	}
	return len(walks)
}

// page is pages for one owner.
func (li list[T]) page(ctx context.Context, l *Lens, owner id.ID, paging Paging) (*Connection[T], error) {
	return only(li.pages(ctx, l, []id.ID{owner}, paging))
}

func (li list[T]) begin(l *Lens, owners []id.ID, paging Paging) ([]*walk[T], error) {
	size, err := paging.size()
	if err != nil {
		return nil, err
	}
	walks := make([]*walk[T], len(owners))
	for n, owner := range owners {
		w := &walk[T]{size: size, done: li.closed != nil && li.closed(owner)}
		w.page.PageInfo.cursors = l.gate.cursors.List(li.kind, owner)
		if w.rest, err = paging.span(w.page.PageInfo.cursors, owner, li.ascending); err != nil {
			return nil, err
		}
		// One more tells whether there is a next page, and a few more spare most
		// pages a second round.
		w.rest.Limit = size + 1 + size/8
		walks[n] = w
	}
	return walks, nil
}

func (li list[T]) round(ctx context.Context, walks []*walk[T]) error {
	runs, err := li.scan(ctx, slice.Map(walks, func(w *walk[T]) model.Range { return w.rest }))
	if err != nil {
		return err
	}
	entries := slices.Concat(slice.Map(runs, func(run model.Run) []model.Entry { return run.Entries })...)
	if err := budget.SpendChecks(ctx, len(entries)); err != nil {
		return err
	}
	var items []*T
	var failures []error
	if li.whole {
		items, err = li.admit(ctx, entries)
	} else {
		items, failures, err = isolating(ctx, entries, li.admit)
	}
	if err != nil {
		return err
	}
	at, taken := 0, make([][]Edge[T], len(walks))
	for n, w := range walks {
		before := len(w.page.Edges)
		for _, entry := range runs[n].Entries {
			var failure error
			if failures != nil {
				failure = failures[at]
			}
			w.take(entry.Position, items[at], failure)
			at++
		}
		taken[n] = w.page.Edges[before:]
		w.done = w.done || !runs[n].More
		w.rest = w.rest.Past(w.reached)
		w.rest.Limit = min(4*w.rest.Limit, maxRefill)
	}
	return li.keep(ctx, taken, len(entries))
}

// keep counts what a round has put on pages, out of the entries that it checked.
func (li list[T]) keep(ctx context.Context, taken [][]Edge[T], checked int) error {
	count, textBytes := 0, 0
	for _, edges := range taken {
		count += len(edges)
	}
	// The gate makes a round's items in one array, all of which any one of them keeps in memory.
	sparse := checked > 4*count
	for _, edges := range taken {
		for n, edge := range edges {
			if edge.Node != nil && sparse {
				edges[n].Node = new(*edge.Node)
			}
			if edge.Node != nil && li.text != nil {
				textBytes += longPart(li.text(edge.Node))
			}
		}
	}
	return cmp.Or(budget.SpendItems(ctx, count), budget.SpendText(ctx, textBytes))
}

// longPart leaves out of a text's size what the limit on objects already bounds.
func longPart(text string) int { return max(len(text)-1024, 0) }

func (w *walk[T]) take(position id.ID, item *T, failure error) {
	hidden := item == nil && failure == nil
	switch {
	case w.done:
		return
	case w.skipped == maxSkipped, !hidden && len(w.page.Edges) == w.size:
		w.more, w.done = true, true
		return
	case hidden:
		w.skipped++
	default:
		if w.page.Edges == nil {
			w.page.Edges = make([]Edge[T], 0, w.size)
		}
		w.page.Edges = append(w.page.Edges, Edge[T]{item, position, w.page.PageInfo.cursors})
		if failure != nil {
			w.page.Failure = failure
		}
	}
	w.reached = position
}

func (w *walk[T]) finish(paging Paging) {
	info, edges := &w.page.PageInfo, w.page.Edges
	if len(edges) > 0 {
		info.start, info.end = edges[0].position, edges[len(edges)-1].position
	}
	if w.more && len(edges) < w.size {
		info.end = w.reached // The page gave up among hidden items: the next one goes on from there.
	}
	info.HasNextPage, info.HasPreviousPage = w.more, paging.after.given
	if paging.backwards() {
		slices.Reverse(edges)
		info.start, info.end = info.end, info.start
		info.HasNextPage, info.HasPreviousPage = paging.before.given, w.more
	}
}

// single is the scan of a list that is read for one owner at a time.
func single(scan func(context.Context, model.Range) (model.Run, error)) func(context.Context, []model.Range) ([]model.Run, error) {
	return func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		run, err := scan(ctx, ranges[0])
		return []model.Run{run}, err
	}
}

// byItem is the gate of a list whose items need only their ids.
func byItem[T any](admit func(context.Context, []id.ID) ([]*T, error)) func(context.Context, []model.Entry) ([]*T, error) {
	return func(ctx context.Context, entries []model.Entry) ([]*T, error) {
		return admit(ctx, model.Items(entries))
	}
}

// rowList is a list of one owner's whose scan returns whole rows, and whether there are more.
func rowList[Row, T any](kind cursor.Kind, position func(*Row) id.ID,
	scan func(context.Context, model.Range) ([]*Row, bool, error), admit func(context.Context, []*Row) ([]*T, error),
) list[T] {
	scanned := map[id.ID]*Row{}
	return list[T]{kind: kind,
		scan: single(func(ctx context.Context, r model.Range) (model.Run, error) {
			rows, more, err := scan(ctx, r)
			return model.Run{More: more, Entries: slice.Map(rows, func(row *Row) model.Entry {
				scanned[position(row)] = row
				return model.Entry{Position: position(row)}
			})}, err
		}),
		admit: func(ctx context.Context, entries []model.Entry) ([]*T, error) {
			return admit(ctx, slice.Map(entries, func(entry model.Entry) *Row { return scanned[entry.Position] }))
		},
	}
}

// asIs is the gate of rows that are the viewer's own.
func asIs[Row, T any](show func(*Row) *T) func(context.Context, []*Row) ([]*T, error) {
	return func(_ context.Context, rows []*Row) ([]*T, error) { return slice.Map(rows, show), nil }
}

// inMemory is the scan of whole lists that are at hand, by their owners and in ascending order.
func inMemory(lists map[id.ID]model.Run) func(context.Context, []model.Range) ([]model.Run, error) {
	return func(_ context.Context, ranges []model.Range) ([]model.Run, error) {
		return slice.Map(ranges, func(r model.Range) model.Run {
			run, _ := cache.Within(lists[r.Owner], true, r)
			return run
		}), nil
	}
}

// cached is the scan of lists whose heads are held in process.
func (l *Lens) cached(heads *cache.List) func(context.Context, []model.Range) ([]model.Run, error) {
	return func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		return heads.Scan(ctx, l.snapshot, ranges)
	}
}
