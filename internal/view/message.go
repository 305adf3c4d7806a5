package view

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// Message is a message that the viewer may read.
type Message struct {
	row  *model.Message
	in   Conversation
	seat Seat[Message]
}

func (m *Message) ID() id.Global               { return id.Global{Kind: id.Message, ID: m.row.ID} }
func (m *Message) Conversation() *Conversation { return &m.in }
func (m *Message) Seq() int                    { return m.row.Seq }
func (m *Message) Text() string                { return m.row.Text }
func (m *Message) Media() []*Media             { return m.in.lens.carried(m.row.Media) }
func (m *Message) IsRecalled() bool            { return m.row.RecallSeq != 0 }
func (m *Message) CreatedAt() time.Time        { return m.row.ID.Time() }
func (m *Message) Seat() Seat[Message]         { return m.seat }

// HasPacket reports whether the message shows a red packet.
func (m *Message) HasPacket() bool { return m.row.Packet != 0 && !m.IsRecalled() }

func (m *Message) isOwn() bool { return m.row.Sender == m.in.row.User }

func (m *Message) IdempotencyKey() *string {
	if !m.isOwn() {
		return nil
	}
	return &m.row.IdempotencyKey
}

func (m *Message) Status() *model.MessageStatus {
	switch peer := m.in.row.PeerMarks; {
	case !m.isOwn() || m.in.row.IsGroup():
		return nil
	case peer.Read >= m.row.Seq:
		return new(model.Read)
	case peer.Delivered >= m.row.Seq:
		return new(model.Delivered)
	default:
		return new(model.Sent)
	}
}

func seatMessages(messages []*Message) {
	seatAll(messages, func(m *Message) *Seat[Message] { return &m.seat })
	seatConversations(slice.Map(messages, (*Message).Conversation))
}

// message is the only place where a Message is made. Either argument may be nil.
func (l *Lens) message(row *model.Message, own *model.Membership) *Message {
	if row == nil || own == nil || !privacy.ReadsMessage(own.FirstSeq, row.Seq) {
		return nil
	}
	return &Message{row: row, in: Conversation{row: own, lens: l}}
}

// Message returns nil unless the viewer may read the message.
func (l *Lens) Message(ctx context.Context, target id.ID) (*Message, error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	return only(l.messages(ctx, []id.ID{target}))
}

// messages reads the memberships last, so that none is older than its message.
func (l *Lens) messages(ctx context.Context, ids []id.ID) ([]*Message, error) {
	chats := l.gate.features.Chats
	rows, err := chats.MessagesWithinBudget(ctx, slices.DeleteFunc(slices.Clone(ids), func(wanted id.ID) bool { return wanted == 0 }))
	if err != nil {
		return nil, err
	}
	conversations := slice.Map(slices.Collect(maps.Values(rows)), func(row *model.Message) id.ID { return row.Conversation })
	own, err := chats.Memberships(ctx, l.viewer.ID, slices.Compact(slices.Sorted(slices.Values(conversations))))
	return slice.Map(ids, func(wanted id.ID) *Message {
		if rows[wanted] == nil {
			return nil
		}
		return l.message(rows[wanted], own[rows[wanted].Conversation])
	}), err
}

// Senders returns who sent each message.
func Senders(ctx context.Context, messages []*Message) ([]*User, error) {
	return messages[0].in.lens.participants(ctx, slice.Map(messages, func(m *Message) participant { return m.in.naming(m.row.Sender) }))
}

// LastMessages returns the last message of each conversation, if the viewer may read it.
func LastMessages(ctx context.Context, all []*Conversation) ([]*Message, error) {
	messages, err := all[0].lens.messages(ctx, slice.Map(all, func(c *Conversation) id.ID { return c.row.LastMessage }))
	seatMessages(present(messages))
	return messages, err
}

func (l *Lens) messageList(kind cursor.Kind, scan func(context.Context, []model.Range) ([]model.Run, error)) list[Message] {
	return list[Message]{kind: kind, ascending: true, scan: scan, admit: byItem(l.messages), seat: seatMessages, whole: true}
}

// Recalls returns a page of each conversation's recalled messages.
func Recalls(ctx context.Context, all []*Conversation, paging Paging) ([]*MessageConnection, error) {
	l, byID := all[0].lens, byConversationID(all)
	return l.messageList(cursor.Recalls, func(ctx context.Context, ranges []model.Range) (runs []model.Run, err error) {
		for n := 0; n < len(ranges) && err == nil; n++ {
			run := []model.Run{{}}
			if own := byID[ranges[n].Owner].row; id.ID(own.Head.Recall) > ranges[n].Above {
				run, err = l.gate.features.Chats.ScanRecalls(ctx, own.FirstSeq, ranges[n:n+1])
			}
			runs = append(runs, run...)
		}
		return runs, err
	}).pages(ctx, l, slice.Map(all, conversationID), paging)
}

// SentMessages returns a page of the viewer's messages that they may still read.
func (v *Viewer) SentMessages(ctx context.Context, paging Paging) (*MessageConnection, error) {
	l := v.user.lens
	return l.messageList(cursor.Own, single(l.gate.features.Chats.ScanSent)).page(ctx, l, l.viewer.ID, paging)
}
