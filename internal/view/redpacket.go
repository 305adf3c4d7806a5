package view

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
)

// RedPacket is a packet whose message the viewer may read.
type RedPacket struct {
	row  *model.RedPacket
	lens *Lens
	seat Seat[RedPacket]
}

func (p *RedPacket) ID() id.Global               { return id.Global{Kind: id.RedPacket, ID: p.row.ID} }
func (p *RedPacket) Total() model.Amount         { return p.row.Total }
func (p *RedPacket) ShareCount() int             { return p.row.ShareCount }
func (p *RedPacket) RemainingCount() int         { return p.row.ShareCount - len(p.row.Claims) }
func (p *RedPacket) ExpiresAt() time.Time        { return p.row.ExpiresAt }
func (p *RedPacket) ViewerAmount() *model.Amount { return p.row.WonBy(p.lens.viewer.ID) }
func (p *RedPacket) Seat() Seat[RedPacket]       { return p.seat }

func (p *RedPacket) Greeting() *string {
	if p.row.Greeting == "" {
		return nil
	}
	return &p.row.Greeting
}

func (p *RedPacket) naming(user id.ID) participant {
	return participant{user, p.row.Conversation, p.row.InGroup}
}

func seatPackets(packets []*RedPacket) {
	seatAll(packets, func(p *RedPacket) *Seat[RedPacket] { return &p.seat })
}

// packets needs no SQL while the cache is warm.
func (l *Lens) packets(ctx context.Context, ids []id.ID) ([]*RedPacket, error) {
	rows, err := l.gate.features.Packets.Packets.Get(ctx, l.snapshot, ids)
	packets := make([]*RedPacket, len(ids))
	for n := 0; n < len(ids) && err == nil; n++ {
		if row := rows[n]; row != nil {
			var firstSeq int
			if firstSeq, err = l.firstSeq(ctx, participant{l.viewer.ID, row.Conversation, row.InGroup}); privacy.ReadsMessage(firstSeq, row.Seq) {
				packets[n] = &RedPacket{row: row, lens: l}
			}
		}
	}
	return packets, err
}

// RedPacket returns nil unless the viewer may read the packet's message.
func (l *Lens) RedPacket(ctx context.Context, target id.ID) (*RedPacket, error) {
	keys := []cache.Key{cache.Packet.Of(target)}
	if row := l.gate.features.Packets.Packets.Guess(target); row != nil {
		keys = append(keys, cache.Roster.Of(row.Conversation))
	}
	if err := l.signInWith(ctx, fetching(keys...)); err != nil {
		return nil, err
	}
	return only(l.packets(ctx, []id.ID{target}))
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
func CarriedPackets(ctx context.Context, messages []*Message) ([]*RedPacket, error) {
	packets, err := whereKept(messages, (*Message).HasPacket, func(carriers []*Message) ([]*RedPacket, error) {
		return carriers[0].in.lens.packets(ctx, slice.Map(carriers, func(m *Message) id.ID { return m.row.Packet }))
	})
	seatPackets(present(packets))
	return packets, err
}

// PacketSenders returns who sent each packet.
func PacketSenders(ctx context.Context, packets []*RedPacket) ([]*User, error) {
	return packets[0].lens.participants(ctx, slice.Map(packets, func(p *RedPacket) participant { return p.naming(p.row.Sender) }))
}

// RedPacketClaim is a share that someone has won.
type RedPacketClaim struct {
	User      *User
	Amount    model.Amount
	CreatedAt time.Time
}

// Claims returns a page of each packet's claims.
func Claims(ctx context.Context, packets []*RedPacket, paging Paging) ([]*RedPacketClaimConnection, error) {
	l := packets[0].lens
	lists, claims, winners := map[id.ID]model.Run{}, map[id.ID]model.Claim{}, map[id.ID]participant{}
	for _, p := range packets {
		var run model.Run
		for place, claim := range p.row.Claims {
			run.Entries = append(run.Entries, model.Entry{Position: id.ID(place + 1), Item: claim.ID})
			claims[claim.ID], winners[claim.ID] = claim, p.naming(claim.User)
		}
		lists[p.row.ID] = run
	}
	return list[RedPacketClaim]{kind: cursor.Claims, ascending: true, scan: inMemory(lists),
		seat: func(all []*RedPacketClaim) { seatUsers(pluck(all, func(c *RedPacketClaim) *User { return c.User })) },
		admit: byItem(func(ctx context.Context, ids []id.ID) ([]*RedPacketClaim, error) {
			users, err := l.participants(ctx, slice.Map(ids, func(claim id.ID) participant { return winners[claim] }))
			shown := make([]*RedPacketClaim, len(users))
			for n, user := range users {
				shown[n] = &RedPacketClaim{user, claims[ids[n]].Amount, ids[n].Time()}
			}
			return shown, err
		}),
	}.pages(ctx, l, slice.Map(packets, func(p *RedPacket) id.ID { return p.row.ID }), paging)
}

// RedPacketGrab is how a grab ended.
type RedPacketGrab struct {
	Outcome   model.GrabOutcome
	RedPacket *RedPacket
}

func (g *RedPacketGrab) Amount() *model.Amount { return g.RedPacket.ViewerAmount() }
