package view

import (
	"context"
	"maps"
	"slices"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/view/paging"
)

// MaxIDs is how many ids one field takes.
const MaxIDs = 100

// Node is a result that can be fetched again by its id.
type Node interface{ ID() id.Global }

// Nodes returns what each id names, or nil if that is absent or hidden. An id that
// could not be read is nil too, and has an error at its index in failures.
func (l *Lens) Nodes(ctx context.Context, ids []id.Global) (nodes []Node, failures []error, err error) {
	if err := l.authenticateOptional(ctx, nil); err != nil {
		return nil, nil, err
	}
	if len(ids) > MaxIDs {
		return nil, nil, fault.TooMuch("ids", MaxIDs, "nodes takes at most %d ids. Split the list.", MaxIDs)
	}
	nodes, failures = l.nodes(ctx, ids)
	return nodes, failures, nil
}

func (l *Lens) nodes(ctx context.Context, ids []id.Global) ([]Node, []error) {
	nodes, failures := make([]Node, len(ids)), make([]error, len(ids))
	places := map[id.Kind][]int{}
	for n, global := range ids {
		if global == id.Viewer.Of(l.viewer.ID) {
			nodes[n] = viewerOf(l)
		} else if name := global.Topic(); text.IsFoldedTopic(name) {
			nodes[n] = &Topic{name, l}
		} else if l.gate.finders[global.Kind] != nil {
			places[global.Kind] = append(places[global.Kind], n)
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(places)) {
		found, failed := l.gate.finders[kind](ctx, l, slice.Map(places[kind], func(n int) id.ID { return ids[n].ID }))
		for at, n := range places[kind] {
			nodes[n], failures[n] = found[at], failed[at]
		}
	}
	return nodes, failures
}

// NodeFinder looks up ids of one kind. For each id it returns the node, or nil if that is absent or hidden,
// and an error if it could not be read.
type NodeFinder func(ctx context.Context, l *Lens, ids []id.ID) ([]Node, []error)

// Finder builds a NodeFinder from admit, a method that loads ids and returns nil for those that the viewer may
// not see. open returns the method's receiver. batch, if not nil, is called with the nodes that were found.
func Finder[Receiver, T any, Result interface {
	*T
	Node
}](open func(*Lens) Receiver, admit func(Receiver, context.Context, []id.ID) ([]*T, error), batch func([]*T)) NodeFinder {
	return func(ctx context.Context, l *Lens, ids []id.ID) ([]Node, []error) {
		nodes := make([]Node, len(ids))
		items, failures, err := paging.Isolating(ctx, ids, func(ctx context.Context, ids []id.ID) ([]*T, error) { return admit(open(l), ctx, ids) })
		if failures == nil {
			failures = slices.Repeat([]error{err}, len(ids))
		}
		if err != nil {
			return nodes, failures
		}
		for n, item := range items {
			if item != nil {
				nodes[n] = Result(item)
			}
		}
		if batch != nil {
			batch(slice.Present(items))
		}
		return nodes, failures
	}
}

func coreNodes() map[id.Kind]NodeFinder {
	return map[id.Kind]NodeFinder{
		id.User:         Finder(itself, (*Lens).usersByID, FormBatch[User]),
		id.Post:         Finder(itself, (*Lens).postsByID, batchPosts),
		id.Comment:      Finder(itself, (*Lens).commentsByID, batchComments),
		id.Notification: Finder(itself, (*Lens).notificationsByID, batchNotifications),
		id.Media:        Finder(itself, (*Lens).files, nil),
		id.Community:    Finder(itself, (*Lens).communities, FormBatch[Community]),
		id.Report:       Finder(itself, (*Lens).reports, batchReports),
	}
}

func itself(l *Lens) *Lens { return l }
