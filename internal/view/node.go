package view

import (
	"context"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/privacy"
)

const maxNodes = 100

// Node is a result that can be fetched again by its id.
type Node interface{ ID() id.Global }

// Nodes returns what each id names, or nil if that is absent or hidden. An id that
// could not be read is nil too, and has an error at its index in failures.
func (l *Lens) Nodes(ctx context.Context, ids []id.Global) (nodes []Node, failures []error, err error) {
	if err := l.glance(ctx, nil); err != nil {
		return nil, nil, err
	}
	if len(ids) > maxNodes {
		return nil, nil, fault.TooMuch("ids", maxNodes, "nodes takes at most %d ids. Split the list.", maxNodes)
	}
	nodes, failures = l.nodes(ctx, ids)
	return nodes, failures, nil
}

func (l *Lens) nodes(ctx context.Context, ids []id.Global) ([]Node, []error) {
	found := &foundNodes{ids: ids, nodes: make([]Node, len(ids)), failures: make([]error, len(ids))}
	findNodes(ctx, found, id.Post, l.posts, seatPosts)
	findNodes(ctx, found, id.Notification, l.notificationsByID, seatNotifications)
	findNodes(ctx, found, id.Comment, func(ctx context.Context, ids []id.ID) ([]*Comment, error) { return l.comments(ctx, ids, nil) }, seatComments)
	findNodes(ctx, found, id.User, func(ctx context.Context, ids []id.ID) ([]*User, error) { return l.users(ctx, ids, privacy.FindsUser) }, seatUsers)
	findNodes(ctx, found, id.Media, l.files, func([]*Media) {})
	findNodes(ctx, found, id.Conversation, l.conversations, seatConversations)
	findNodes(ctx, found, id.Message, l.messages, seatMessages)
	findNodes(ctx, found, id.RedPacket, l.packets, seatPackets)
	findNodes(ctx, found, id.Wallet, l.ownWallets, func([]*Wallet) {})
	findNodes(ctx, found, id.Report, l.reports, seatReports)
	findNodes(ctx, found, id.ShortLink, l.shortLinks, seatLinks)
	for n, global := range ids {
		if global == (id.Global{Kind: id.Viewer, ID: l.viewer.ID}) {
			found.nodes[n] = &Viewer{User{row: l.viewer, lens: l}}
		} else if name := global.Topic(); text.IsFoldedTopic(name) {
			found.nodes[n] = &Topic{name, l}
		}
	}
	return found.nodes, found.failures
}

type foundNodes struct {
	ids      []id.Global
	nodes    []Node
	failures []error
}

// findNodes fills in the nodes of one kind.
func findNodes[T any, Pointer interface {
	*T
	Node
}](ctx context.Context, found *foundNodes, kind id.Kind, admit func(context.Context, []id.ID) ([]*T, error), seat func([]*T)) {
	var places []int
	for n, global := range found.ids {
		if global.Kind == kind {
			places = append(places, n)
		}
	}
	if len(places) == 0 {
		return
	}
	items, failures, err := isolating(ctx, slice.Map(places, func(n int) id.ID { return found.ids[n].ID }), admit)
	for at, n := range places {
		switch {
		case err != nil:
			found.failures[n] = err
		case items[at] != nil:
			found.nodes[n] = Pointer(items[at])
		case failures != nil:
			found.failures[n] = failures[at]
		}
	}
	seat(present(items))
}
