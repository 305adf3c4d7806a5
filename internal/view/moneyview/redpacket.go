package moneyview

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/chatview"
	"github.com/kith/kith/internal/view/paging"
)

// RedPacket is a packet whose message the viewer may read.
type RedPacket struct {
	row  *model.RedPacket
	lens *Lens
	view.Batched[RedPacket]
}

func (p *RedPacket) ID() id.Global               { return id.Global{Kind: id.RedPacket, ID: p.row.ID} }
func (p *RedPacket) Total() model.Amount         { return p.row.Total }
func (p *RedPacket) ShareCount() int             { return p.row.ShareCount }
func (p *RedPacket) RemainingCount() int         { return p.row.ShareCount - len(p.row.Claims) }
func (p *RedPacket) ExpiresAt() time.Time        { return p.row.ExpiresAt }
func (p *RedPacket) ViewerAmount() *model.Amount { return p.row.WonBy(p.lens.access.Viewer()) }

func (p *RedPacket) Greeting() *string {
	if p.row.Greeting == "" {
		return nil
	}
	return &p.row.Greeting
}

func (p *RedPacket) participant(user id.ID) chatview.Participant {
	return chatview.Participant{User: user, Conversation: p.row.Conversation, InGroup: p.row.InGroup}
}

// packets returns each packet, or nil if the viewer may not read its message. It needs no SQL while the cache
// is warm.
func (l *Lens) packets(ctx context.Context, ids []id.ID) ([]*RedPacket, error) {
	rows, err := l.view.packets.Packets.Get(ctx, l.access.Snapshot(), ids)
	packets := make([]*RedPacket, len(ids))
	for n := 0; n < len(ids) && err == nil; n++ {
		if row := rows[n]; row != nil {
			var firstSeq int
			firstSeq, err = l.view.chat.FirstSeq(ctx, l.access, chatview.Participant{User: l.access.Viewer(), Conversation: row.Conversation, InGroup: row.InGroup})
			if privacy.ReadsMessage(firstSeq, row.Seq) {
				packets[n] = &RedPacket{row: row, lens: l}
			}
		}
	}
	return packets, err
}

// RedPacket returns nil unless the viewer may read the packet's message.
func (l *Lens) RedPacket(ctx context.Context, target id.ID) (*RedPacket, error) {
	keys := []cache.Key{cache.Packet.Of(target)}
	if row := l.view.packets.Packets.Guess(target); row != nil {
		keys = append(keys, cache.Roster.Of(row.Conversation))
	}
	if err := l.access.Authenticate(ctx, keys...); err != nil {
		return nil, err
	}
	return slice.Only(l.packets(ctx, []id.ID{target}))
}

// VisiblePacket fails with NOT_FOUND unless the viewer may read the packet's message.
func (l *Lens) VisiblePacket(ctx context.Context, target id.ID) (*model.RedPacket, error) {
	seen, err := l.RedPacket(ctx, target)
	if seen == nil {
		return nil, cmp.Or[error](err, fault.Missing("red packet"))
	}
	return seen.row, nil
}

// CarriedPackets returns the red packet of each message that has one.
func (v *View) CarriedPackets(ctx context.Context, messages []*chatview.Message) ([]*RedPacket, error) {
	l := v.Lens(messages[0].Lens())
	carried := slice.Map(messages, (*chatview.Message).Packet)
	packets, err := slice.WhereKept(carried, func(packet id.ID) bool { return packet != 0 }, func(ids []id.ID) ([]*RedPacket, error) {
		return l.packets(ctx, ids)
	})
	view.FormBatch(slice.Present(packets))
	return packets, err
}

func (l *Lens) participants(ctx context.Context, named []chatview.Participant) ([]*view.User, error) {
	return l.view.chat.Participants(ctx, l.access, named)
}

// PacketSenders returns who sent each packet.
func PacketSenders(ctx context.Context, packets []*RedPacket) ([]*view.User, error) {
	return packets[0].lens.participants(ctx, slice.Map(packets, func(p *RedPacket) chatview.Participant { return p.participant(p.row.Sender) }))
}

// RedPacketClaim is a share that someone has won.
type RedPacketClaim struct {
	User      *view.User
	Amount    model.Amount
	CreatedAt time.Time
}

// Claims returns a page of each packet's claims.
func Claims(ctx context.Context, packets []*RedPacket, args paging.Args) ([]*RedPacketClaimConnection, error) {
	l := packets[0].lens
	lists, claims, winners := map[id.ID]model.Run{}, map[id.ID]model.Claim{}, map[id.ID]chatview.Participant{}
	for _, p := range packets {
		var run model.Run
		for place, claim := range p.row.Claims {
			run.Entries = append(run.Entries, model.Entry{Position: id.ID(place + 1), Item: claim.ID})
			claims[claim.ID], winners[claim.ID] = claim, p.participant(claim.User)
		}
		lists[p.row.ID] = run
	}
	return paging.List[RedPacketClaim]{Kind: cursor.Claims, Ascending: true, Scan: paging.InMemory(lists),
		Batch: func(all []*RedPacketClaim) {
			view.FormBatch(slice.Pluck(all, func(c *RedPacketClaim) *view.User { return c.User }))
		},
		Admit: paging.ByItem(func(ctx context.Context, ids []id.ID) ([]*RedPacketClaim, error) {
			users, err := l.participants(ctx, slice.Map(ids, func(claim id.ID) chatview.Participant { return winners[claim] }))
			shown := make([]*RedPacketClaim, len(users))
			for n, user := range users {
				shown[n] = &RedPacketClaim{user, claims[ids[n]].Amount, ids[n].Time()}
			}
			return shown, err
		}),
	}.Pages(ctx, l.access, slice.Map(packets, func(p *RedPacket) id.ID { return p.row.ID }), args)
}

// RedPacketGrab is the result of an attempt to grab a share of a red packet.
type RedPacketGrab struct {
	Outcome   model.GrabOutcome
	RedPacket *RedPacket
}

func (g *RedPacketGrab) Amount() *model.Amount { return g.RedPacket.ViewerAmount() }
