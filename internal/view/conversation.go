package view

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// Conversation is a conversation that the viewer is in.
type Conversation struct {
	row  *model.Membership
	lens *Lens
	seat Seat[Conversation]
}

func (c *Conversation) ID() id.Global            { return id.Global{Kind: id.Conversation, ID: c.row.ID} }
func (c *Conversation) Title() *string           { return c.row.Title }
func (c *Conversation) MemberCount() int         { return c.row.MemberCount }
func (c *Conversation) UpdatedAt() time.Time     { return c.row.Updated.Time() }
func (c *Conversation) UnreadCount() int         { return c.row.Head.Seq - c.row.Marks.Read }
func (c *Conversation) FirstReadableSeq() int    { return c.row.FirstSeq }
func (c *Conversation) ViewerReadSeq() int       { return c.row.Marks.Read }
func (c *Conversation) PeerDeliveredSeq() *int   { return c.ifDirect(&c.row.PeerMarks.Delivered) }
func (c *Conversation) PeerReadSeq() *int        { return c.ifDirect(&c.row.PeerMarks.Read) }
func (c *Conversation) Seat() Seat[Conversation] { return c.seat }

func (c *Conversation) Kind() model.ConversationKind {
	if c.row.IsGroup() {
		return model.Group
	}
	return model.Direct
}

func (c *Conversation) ifDirect(mark *int) *int {
	if c.row.IsGroup() {
		return nil
	}
	return mark
}

func conversationID(c *Conversation) id.ID { return c.row.ID }

func seatConversations(all []*Conversation) {
	seatAll(all, func(c *Conversation) *Seat[Conversation] { return &c.seat })
}

// conversation takes one of the viewer's memberships, or nil.
func (l *Lens) conversation(own *model.Membership) *Conversation {
	if own == nil {
		return nil
	}
	return &Conversation{row: own, lens: l}
}

// Conversation returns nil unless the viewer is a member.
func (l *Lens) Conversation(ctx context.Context, target id.ID) (*Conversation, error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	own, err := l.gate.features.Chats.Membership(ctx, target, l.viewer.ID)
	return l.conversation(own), err
}

func (l *Lens) conversations(ctx context.Context, ids []id.ID) ([]*Conversation, error) {
	own, err := l.gate.features.Chats.Memberships(ctx, l.viewer.ID, ids)
	return slice.Map(ids, func(wanted id.ID) *Conversation { return l.conversation(own[wanted]) }), err
}

// Chats returns a page of the viewer's conversations, the one last updated first.
func (v *Viewer) Chats(ctx context.Context, paging Paging) (*ConversationConnection, error) {
	l := v.user.lens
	li := rowList(cursor.Conversations, func(own *model.Membership) id.ID { return own.Updated }, l.gate.features.Chats.Scan, asIs(l.conversation))
	li.seat = seatConversations
	return li.page(ctx, l, l.viewer.ID, paging)
}

// UnreadMessageCount counts what the viewer has not read, in all their conversations.
func (v *Viewer) UnreadMessageCount(ctx context.Context) (int, error) {
	return v.user.lens.gate.features.Chats.Unread(ctx, v.user.row.ID)
}

// Befriends fails with NOT_FOUND unless all the users exist for the viewer, and with FORBIDDEN
// unless all are their friends.
func (l *Lens) Befriends(ctx context.Context, users []id.ID) error {
	if err := l.signIn(ctx); err != nil {
		return err
	}
	switch found, err := l.users(ctx, users, privacy.FindsUser); {
	case err != nil:
		return err
	case slices.Contains(found, nil):
		return fault.Missing("user")
	case slices.ContainsFunc(users, func(user id.ID) bool { return !privacy.MayWriteTo(l.circle[user]) }):
		return fault.New(fault.Forbidden, "You can start a conversation with, or add, only your friends.")
	}
	return nil
}

func (c *Conversation) naming(user id.ID) participant {
	return participant{user, c.row.ID, c.row.IsGroup()}
}

// Owners returns the owner of each group.
func Owners(ctx context.Context, all []*Conversation) ([]*User, error) {
	return all[0].lens.participants(ctx, slice.Map(all, func(c *Conversation) participant { return c.naming(c.row.Owner) }))
}

// Peers returns the other user of each direct conversation.
func Peers(ctx context.Context, all []*Conversation) ([]*User, error) {
	return all[0].lens.participants(ctx, slice.Map(all, func(c *Conversation) participant { return c.naming(c.row.Peer) }))
}

func byConversationID(all []*Conversation) map[id.ID]*Conversation {
	byID := make(map[id.ID]*Conversation, len(all))
	for _, c := range all {
		byID[c.row.ID] = c
	}
	return byID
}

// Members returns a page of each conversation's members.
func Members(ctx context.Context, all []*Conversation, paging Paging) ([]*MemberConnection, error) {
	l, byID := all[0].lens, byConversationID(all)
	named := map[id.ID]participant{} // By position, which is a member's own id.
	return list[User]{kind: cursor.Members, ascending: true, seat: seatUsers,
		scan: func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
			runs, err := l.gate.features.Chats.ScanMembers(ctx, ranges)
			for n, run := range runs {
				for _, entry := range run.Entries {
					named[entry.Position] = byID[ranges[n].Owner].naming(entry.Item)
				}
			}
			return runs, err
		},
		admit: func(ctx context.Context, entries []model.Entry) ([]*User, error) {
			return l.participants(ctx, slice.Map(entries, func(e model.Entry) participant { return named[e.Position] }))
		},
	}.pages(ctx, l, slice.Map(all, conversationID), paging)
}
