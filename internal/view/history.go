package view

import (
	"cmp"
	"context"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

// A history is walked by its messages' numbers, but its cursors hold their ids, which keep their
// meaning when a restored store gives the numbers out again.

// History is the arguments of a conversation's messages.
type History struct {
	paging   Paging
	afterSeq int
	afterID  optional[string]
}

// HistoryOf returns the arguments as the client gave them.
func HistoryOf(paging Paging, afterSeq int, afterID *string) History {
	return History{paging, afterSeq, optionalOf(afterID)}
}

// Histories returns a page of each conversation's messages.
func Histories(ctx context.Context, all []*Conversation, h History) ([]*MessageConnection, error) {
	l := all[0].lens
	above, err := h.starts(ctx, all)
	// A cursor belongs to one conversation, and is refused for any other.
	if err = cmp.Or(err, all[0].numberCursors(ctx, &h.paging)); err != nil {
		return nil, err
	}
	pages, err := l.messageList(cursor.Messages, func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		for n, r := range ranges {
			ranges[n].Above = max(r.Above, above[r.Owner])
		}
		return l.gate.features.Chats.ScanMessages(ctx, ranges)
	}).pages(ctx, l, slice.Map(all, conversationID), h.paging)
	for n, page := range pages {
		putIDsInCursors(page, l.gate.cursors.List(cursor.MessageIDs, all[n].row.ID))
	}
	return pages, err
}

// starts returns the number after which each conversation is walked. What was sent before the
// viewer joined is not.
func (h History) starts(ctx context.Context, all []*Conversation) (map[id.ID]id.ID, error) {
	afterID := id.Message.Parse(h.afterID.value)
	switch {
	case h.afterSeq < 0:
		return nil, fault.BadInput("afterSeq", "afterSeq must not be negative.")
	case h.afterID.given && afterID == 0:
		return nil, fault.BadInput("afterId", "afterId is not the id of a message.")
	}
	starts := make(map[id.ID]id.ID, len(all))
	for conversation, c := range byConversationID(all) {
		start := max(h.afterSeq, c.row.FirstSeq-1)
		if afterID != 0 {
			known, _, err := c.lens.gate.features.Chats.Around(ctx, c.row, afterID)
			if err != nil {
				return nil, err
			}
			start = max(start, known)
		}
		starts[conversation] = id.ID(start)
	}
	return starts, nil
}

// numberCursors replaces the cursors that hold a message's id by ones that hold its number.
func (c *Conversation) numberCursors(ctx context.Context, paging *Paging) error {
	cursors := c.lens.gate.cursors
	for _, given := range []*optional[string]{&paging.after, &paging.before} {
		named, ok := cursors.List(cursor.MessageIDs, c.row.ID).Decode(given.value)
		if !ok {
			continue
		}
		number, first, err := c.lens.gate.features.Chats.Around(ctx, c.row, named)
		if err != nil {
			return err
		}
		if given == &paging.before {
			number = first
		}
		given.value = cursors.List(cursor.Messages, c.row.ID).Encode(id.ID(number))
	}
	return nil
}

func putIDsInCursors(page *MessageConnection, cursors cursor.List) {
	for n, edge := range page.Edges {
		page.Edges[n] = MessageEdge{edge.Node, edge.Node.row.ID, cursors}
	}
	if edges, info := page.Edges, &page.PageInfo; len(edges) > 0 {
		info.start, info.end, info.cursors = edges[0].position, edges[len(edges)-1].position, cursors
	}
}
