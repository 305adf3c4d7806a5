package paging

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

const (
	// MaxSkipped is how many hidden items one page may skip. After that the page is returned short.
	MaxSkipped = 2000
	// maxRefill is the most entries of one list that a round passes to Admit.
	maxRefill = 500
	// maxRound is about the most entries that a round passes to Admit, over all lists.
	maxRound = 2500
)

// Cursors gives the codec of one list's cursors.
type Cursors interface {
	Cursors(kind cursor.Kind, owner id.ID) cursor.List
}

// Scan reads a range of entries from each of several owners' lists.
type Scan = func(context.Context, []model.Range) ([]model.Run, error)

// List describes a kind of list, of which each owner has one.
type List[T any] struct {
	Kind      cursor.Kind
	Ascending bool
	// Closed, if set, reports that the viewer sees nothing of an owner's list. Such a list is
	// not read, so the response gives no hint of its length.
	Closed func(owner id.ID) bool
	Scan   Scan
	// Admit is the privacy check: it returns each entry's item, or nil if that is hidden.
	Admit func(context.Context, []model.Entry) ([]*T, error)
	// Traceless, if set, reports that a hidden entry does not count towards MaxSkipped, and so never ends a page. The
	// response's budget still bounds the work.
	Traceless func(model.Entry) bool
	// Batch, if set, is given the items of all the pages, so that their fields load together.
	Batch func([]*T)
	// Whole makes the whole page fail if an item cannot be read. Without it, only that item's node is nil.
	Whole bool
	// Bytes, if set, returns how much text an item keeps in memory, for the response's budget.
	Bytes func(*T) int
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

// Pages returns one page of each owner's list, with the same arguments. It works in rounds. Each round makes
// one Scan and one privacy check for the pages that are not yet full.
func (li List[T]) Pages(ctx context.Context, cursors Cursors, owners []id.ID, args Args) ([]*Connection[T], error) {
	// A nested list may have the same owner thousands of times.
	distinct := slices.Compact(slices.Sorted(slices.Values(owners)))
	walks, err := li.begin(cursors, distinct, args)
	if err != nil {
		return nil, err
	}
	for open := slices.Clone(walks); ; {
		open = slices.DeleteFunc(open, func(w *walk[T]) bool { return w.done })
		if len(open) == 0 {
			break
		}
		if err := li.round(ctx, open[:walksInRound(open)]); err != nil {
			return nil, err
		}
	}
	items := make([]*T, 0, len(walks[0].page.Edges))
	for _, w := range walks {
		w.finish(args)
		for _, edge := range w.page.Edges {
			if edge.Node != nil {
				items = append(items, edge.Node)
			}
		}
	}
	if li.Batch != nil {
		li.Batch(items)
	}
	return slice.Map(owners, func(owner id.ID) *Connection[T] {
		at, _ := slices.BinarySearch(distinct, owner)
		return &walks[at].page
	}), nil
}

// walksInRound returns how many of the walks fit in the next round, within maxRound entries.
func walksInRound[T any](walks []*walk[T]) int {
	entries := 0
	for n, w := range walks {
		entries += w.rest.Limit
		if entries > maxRound {
			return n
		}
	}
	return len(walks)
}

// Page is Pages for one owner.
func (li List[T]) Page(ctx context.Context, cursors Cursors, owner id.ID, args Args) (*Connection[T], error) {
	return slice.Only(li.Pages(ctx, cursors, []id.ID{owner}, args))
}

func (li List[T]) begin(cursors Cursors, owners []id.ID, args Args) ([]*walk[T], error) {
	size, err := args.Size()
	if err != nil {
		return nil, err
	}
	walks := make([]*walk[T], len(owners))
	for n, owner := range owners {
		w := &walk[T]{size: size, done: li.Closed != nil && li.Closed(owner)}
		w.page.PageInfo.cursors = cursors.Cursors(li.Kind, owner)
		if w.rest, err = args.span(w.page.PageInfo.cursors, owner, li.Ascending); err != nil {
			return nil, err
		}
		// One extra entry tells whether there is a next page. A few more make up for hidden items, so that
		// most pages need only one round.
		w.rest.Limit = size + 1 + size/8
		walks[n] = w
	}
	return walks, nil
}

func (li List[T]) round(ctx context.Context, walks []*walk[T]) error {
	runs, err := li.Scan(ctx, slice.Map(walks, func(w *walk[T]) model.Range { return w.rest }))
	if err != nil {
		return err
	}
	entries := slices.Concat(slice.Map(runs, func(run model.Run) []model.Entry { return run.Entries })...)
	if err := budget.SpendChecks(ctx, len(entries)); err != nil {
		return err
	}
	var items []*T
	var failures []error
	if li.Whole {
		items, err = li.Admit(ctx, entries)
	} else {
		items, failures, err = Isolating(ctx, entries, li.Admit)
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
			if items[at] != nil || li.Traceless == nil || !li.Traceless(entry) {
				w.take(entry.Position, items[at], failure)
			}
			w.rest = w.rest.Past(entry.Position)
			at++
		}
		taken[n] = w.page.Edges[before:]
		w.done = w.done || !runs[n].More
		w.rest.Limit = min(4*w.rest.Limit, maxRefill)
	}
	return li.keep(ctx, taken, len(entries))
}

// keep charges the response's budget for the edges that a round added to pages. checked is how many entries
// the round examined.
func (li List[T]) keep(ctx context.Context, taken [][]Edge[T], checked int) error {
	count, textBytes := 0, 0
	for _, edges := range taken {
		count += len(edges)
	}
	// The gate allocates a round's items in one array, so keeping one item keeps them all in memory. If only a
	// few were taken, they are copied out.
	sparse := checked > 4*count
	for _, edges := range taken {
		for n, edge := range edges {
			if edge.Node != nil && sparse {
				edges[n].Node = new(*edge.Node)
			}
			if edge.Node != nil && li.Bytes != nil {
				textBytes += ChargedBytes(li.Bytes(edge.Node))
			}
		}
	}
	return cmp.Or(budget.SpendItems(ctx, count), budget.SpendText(ctx, textBytes))
}

// ChargedBytes returns how many of an item's bytes are beyond its first KiB. Only those are charged to the budget, because
// the limit on objects already bounds the rest.
func ChargedBytes(bytes int) int { return max(bytes-1024, 0) }

func (w *walk[T]) take(position id.ID, item *T, failure error) {
	hidden := item == nil && failure == nil
	switch {
	case w.done:
		return
	case w.skipped == MaxSkipped, !hidden && len(w.page.Edges) == w.size:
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

func (w *walk[T]) finish(args Args) {
	info, edges := &w.page.PageInfo, w.page.Edges
	if len(edges) > 0 {
		info.start, info.end = edges[0].position, edges[len(edges)-1].position
	}
	if w.more && len(edges) < w.size {
		info.end = w.reached // The page stopped at MaxSkipped. The next one continues from there.
	}
	info.HasNextPage, info.HasPreviousPage = w.more, args.after.given
	if args.backwards() {
		slices.Reverse(edges)
		info.start, info.end = info.end, info.start
		info.HasNextPage, info.HasPreviousPage = args.before.given, w.more
	}
}

// Single adapts a function that scans one owner's list to a Scan. Use it only with one owner, since it reads
// only the first range.
func Single(scan func(context.Context, model.Range) (model.Run, error)) Scan {
	return func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		run, err := scan(ctx, ranges[0])
		return []model.Run{run}, err
	}
}

// ByItem adapts a privacy check that takes ids to List.Admit.
func ByItem[T any](admit func(context.Context, []id.ID) ([]*T, error)) func(context.Context, []model.Entry) ([]*T, error) {
	return func(ctx context.Context, entries []model.Entry) ([]*T, error) {
		return admit(ctx, model.Items(entries))
	}
}

// RowList describes a single owner's list whose scan returns whole rows, not ids, and reports whether there
// are more.
func RowList[Row, T any](kind cursor.Kind, position func(*Row) id.ID,
	scan func(context.Context, model.Range) ([]*Row, bool, error), admit func(context.Context, []*Row) ([]*T, error),
) List[T] {
	scanned := map[id.ID]*Row{}
	return List[T]{Kind: kind,
		Scan: Single(func(ctx context.Context, r model.Range) (model.Run, error) {
			rows, more, err := scan(ctx, r)
			return model.Run{More: more, Entries: slice.Map(rows, func(row *Row) model.Entry {
				scanned[position(row)] = row
				return model.Entry{Position: position(row)}
			})}, err
		}),
		Admit: func(ctx context.Context, entries []model.Entry) ([]*T, error) {
			return admit(ctx, slice.Map(entries, func(entry model.Entry) *Row { return scanned[entry.Position] }))
		},
	}
}

// Unchecked returns an admit function for RowList that makes no privacy check. Use it only for rows that are the
// viewer's own, or when the caller has checked the right to the whole list.
func Unchecked[Row, T any](show func(*Row) *T) func(context.Context, []*Row) ([]*T, error) {
	return func(_ context.Context, rows []*Row) ([]*T, error) { return slice.Map(rows, show), nil }
}

// InMemory returns a Scan over lists that are already loaded in full. The map's keys are the owners, and each
// list is in ascending order.
func InMemory(lists map[id.ID]model.Run) Scan {
	return func(_ context.Context, ranges []model.Range) ([]model.Run, error) {
		return slice.Map(ranges, func(r model.Range) model.Run {
			run, _ := cache.Within(lists[r.Owner], true, r)
			return run
		}), nil
	}
}

// Isolating calls admit with all the keys. If a store is down, it calls admit again for each key alone, so
// that only the keys that need that store fail. Their items are nil, and their errors are in failures.
// failures is nil if there was no such retry.
func Isolating[Key, T any](ctx context.Context, keys []Key, admit func(context.Context, []Key) ([]*T, error)) (items []*T, failures []error, err error) {
	items, err = admit(ctx, keys)
	if !fault.Is(err, fault.Unavailable) || ctx.Err() != nil {
		return items, nil, err
	}
	items, failures = make([]*T, len(keys)), make([]error, len(keys))
	for n := range keys { // After the first failure, calls to a shard that is down fail at once.
		items[n], failures[n] = slice.Only(admit(ctx, keys[n:n+1]))
		if ctx.Err() != nil {
			return nil, nil, err
		}
	}
	return items, failures, nil
}
