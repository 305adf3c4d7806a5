// Package redpacket owns red packets, which are the only way that money moves between wallets. Each step
// commits in one slot, records what the next step has to do, and is idempotent:
//
//	debit and transfer (sender) -> packet or rejection (conversation) -> claim -> credit (winner)
//	                                                                   -> closure -> refund (sender)
//
// Money goes back only after a recorded rejection or closure, never after a timeout.
package redpacket

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/packet"
	"github.com/kith/kith/ent/packetclaim"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const lifetime = 24 * time.Hour

// Service sends, grabs and settles red packets.
type Service struct {
	shards  *shard.Set
	outbox  *outbox.Outbox
	chats   *chat.Service
	wallets *wallet.Service
	grabs   *batch.Group[id.ID, *grab]

	// Packets caches the packets with their claims. It leaves out rejected packets, which have no message.
	Packets *cache.Table[model.RedPacket]
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, chats *chat.Service, wallets *wallet.Service) *Service {
	s := &Service{shards: shards, outbox: o, chats: chats, wallets: wallets}
	s.grabs = batch.New(grabsPerCommit, s.commitGrabs)
	s.Packets = cache.NewTable(c, cache.Packet, s.readPackets, func(p *model.RedPacket) int { return 160 + len(p.Greeting) + 24*cap(p.Claims) })
	debited.Inline(o, s.handleDebited)
	won.Background(o, "redpacket", s.credit)
	closed.Inline(o, s.refund)
	return s
}

func (s *Service) readPackets(ctx context.Context, ids []id.ID) (map[id.ID]*model.RedPacket, error) {
	rows, err := shard.Gather(ctx, s.shards, ids, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Packet, error) {
		return db.Packet.Query().Where(shard.Keyed(packet.FieldID, ids...), packet.Rejection("")).All(ctx)
	})
	// The claims are read after the packets, so a packet that was read as closed has all its claims.
	claims, claimErr := s.claimsOn(ctx, rows)
	messages, messageErr := s.chats.Messages(ctx, slice.Map(rows, func(row *ent.Packet) id.ID { return row.MessageID }))
	if err = cmp.Or(err, claimErr, messageErr); err != nil {
		return nil, err
	}
	packets := make(map[id.ID]*model.RedPacket, len(rows))
	for _, row := range rows {
		packets[row.ID] = toPacket(row, claims[row.ID])
		packets[row.ID].Seq, packets[row.ID].Greeting = messages[row.MessageID].Seq, messages[row.MessageID].Text
	}
	return packets, nil
}

func toPacket(row *ent.Packet, claims []*ent.PacketClaim) *model.RedPacket {
	return &model.RedPacket{
		ID: row.ID, Conversation: row.ConversationID, Sender: row.SenderID, Total: row.Total, ShareCount: len(sharesOf(row)),
		ExpiresAt: time.UnixMilli(row.ExpiresAt), Closed: row.Closed, InGroup: row.InGroup,
		Claims: slice.Map(claims, func(c *ent.PacketClaim) model.Claim { return model.Claim{ID: c.ID, User: c.UserID, Amount: c.Amount} }),
	}
}

// claimsOn returns each packet's claims, earliest first.
func (s *Service) claimsOn(ctx context.Context, packets []*ent.Packet) (map[id.ID][]*ent.PacketClaim, error) {
	rows, err := shard.Gather(ctx, s.shards, slice.Map(packets, func(p *ent.Packet) id.ID { return p.ID }), readClaims)
	claims := map[id.ID][]*ent.PacketClaim{}
	for _, row := range rows {
		claims[row.PacketID] = append(claims[row.PacketID], row)
	}
	return claims, err
}

func readClaims(ctx context.Context, db *shard.DB, packets []id.ID) ([]*ent.PacketClaim, error) {
	return db.PacketClaim.Query().Where(shard.Keyed(packetclaim.FieldPacketID, packets...)).Order(ent.Asc(packetclaim.FieldPlace)).All(ctx)
}

func sharesOf(p *ent.Packet) []model.Amount { return model.Unpack[model.Amount](p.Shares) }

func sum(shares []model.Amount) (total model.Amount) {
	for _, share := range shares {
		total += share
	}
	return total
}
