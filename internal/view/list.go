package view

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/cursor"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
)

const (
	// maxSkipped is how many hidden items one page looks past.
	maxSkipped = 2000
	// maxRefill is how many entries of one list a round takes to the gate.
	maxRefill = 500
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
	walks, err := li.begin(l, owners, paging)
	if err != nil {
		return nil, err
	}
	for open := slices.Clone(walks); ; {
		if open = slices.DeleteFunc(open, func(w *walk[T]) bool { return w.done }); len(open) == 0 {
			break
		}
		if err := li.round(ctx, open); err != nil {
			return nil, err
		}
	}
	items := make([]*T, 0, len(walks[0].page.Edges))
	pages := mapped(walks, func(w *walk[T]) *Connection[T] {
		w.finish(paging)
		for _, edge := range w.page.Edges {
			if edge.Node != nil {
				items = append(items, edge.Node)
			}
		}
		return &w.page
	})
	li.seat(items)
	return pages, nil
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
	runs, err := li.scan(ctx, mapped(walks, func(w *walk[T]) model.Range { return w.rest }))
	if err != nil {
		return err
	}
	entries := slices.Concat(mapped(runs, func(run model.Run) []model.Entry { return run.Entries })...)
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
	at := 0
	for n, w := range walks {
		for _, entry := range runs[n].Entries {
			var failure error
			if failures != nil {
				failure = failures[at]
			}
			w.take(entry.Position, items[at], failure)
			at++
		}
		w.done = w.done || !runs[n].More
		w.rest = w.rest.Past(w.reached)
		w.rest.Limit = min(4*w.rest.Limit, maxRefill)
	}
	return nil
}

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

func itemOf(entry model.Entry) id.ID { return entry.Item }

// single is the scan of a list that is read for one owner at a time.
func single(scan func(context.Context, model.Range) (model.Run, error)) func(context.Context, []model.Range) ([]model.Run, error) {
	return func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		run, err := scan(ctx, ranges[0])
		return []model.Run{run}, err
	}
}
