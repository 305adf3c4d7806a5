package redpacket

import (
	"cmp"
	"context"
	"errors"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/packet"
	"github.com/kith/kith/ent/packetclaim"
	"github.com/kith/kith/ent/transfer"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const rowsPerRound = 200

// closed is the event of a packet that was rejected or has expired. Its handler refunds the unclaimed shares.
const closed outbox.Topic[id.ID] = "redpacket.closed"

// debt is the wallet entry that a transfer, a claim or a packet requires.
type debt struct {
	model.WalletEntry
	// paid is whether the row says that the entry has been made.
	paid bool
}

func debitOf(t *ent.Transfer) debt {
	return debt{model.WalletEntry{Owner: t.SenderID, Kind: model.PacketSent, Cause: t.ID, Amount: -t.Total}, true}
}

func creditOf(c *ent.PacketClaim) debt {
	return debt{model.WalletEntry{Owner: c.UserID, Kind: model.PacketWon, Cause: c.ID, Amount: c.Amount}, c.Credited}
}

// refundOf returns a packet's refund. While the packet is open, or if all shares were claimed, the amount is
// zero and no entry is required.
func refundOf(p *ent.Packet) debt {
	refund := debt{model.WalletEntry{Owner: p.SenderID, Kind: model.PacketRefunded, Cause: p.ID}, p.Settled}
	if shares := sharesOf(p); p.Closed {
		refund.Amount = sum(shares[min(p.Taken, len(shares)):])
	}
	return refund
}

// pay makes the wallet entry and then calls markPaid. If the wallet is full, the debt stays unpaid and Finish
// tries it again later.
func (s *Service) pay(ctx context.Context, d debt, markPaid func(context.Context) error) error {
	if d.paid || d.Amount == 0 {
		return nil
	}
	if err := s.wallets.Enter(ctx, d.WalletEntry); fault.Is(err, fault.LimitExceeded) {
		return nil
	} else if err != nil {
		return err
	}
	return markPaid(ctx)
}

// credit pays claims that are all in one slot. If one wallet cannot be reached, the others are still paid.
func (s *Service) credit(ctx context.Context, claims []id.ID) error {
	db := s.shards.For(claims[0].Slot())
	rows, err := db.PacketClaim.Query().Where(shard.Keyed(packetclaim.FieldID, claims...)).All(ctx)
	for _, row := range rows {
		err = errors.Join(err, s.pay(ctx, creditOf(row), db.PacketClaim.Update().Where(shard.Keyed(packetclaim.FieldID, row.ID)).SetCredited(true).Exec))
	}
	return err
}

func (s *Service) refund(ctx context.Context, target id.ID) error {
	db := s.shards.For(target.Slot())
	row, err := db.Packet.Query().Where(shard.Keyed(packet.FieldID, target)).Only(ctx)
	if err != nil {
		return err
	}
	return s.pay(ctx, refundOf(row), db.Packet.Update().Where(shard.Keyed(packet.FieldID, target)).SetSettled(true).Exec)
}

// expire closes a packet. The lock on its row orders this against concurrent grabs.
func (s *Service) expire(ctx context.Context, target id.ID) error {
	return s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Packet.Of(target))
		closed.Emit(tx, target)
		return tx.Packet.Update().Where(shard.Keyed(packet.FieldID, target)).SetClosed(true).Exec(ctx)
	})
}

// Finish refunds expired packets, and runs every delivery, credit and refund that is still pending. It
// returns how many rows it tried.
func (s *Service) Finish(ctx context.Context) (count int, err error) {
	now := s.shards.Now().UnixMilli()
	for _, owed := range []struct {
		table string
		where func() *entsql.Predicate
		step  func(context.Context, id.ID) error
	}{
		{transfer.Table, func() *entsql.Predicate { return entsql.EQ(transfer.FieldArrived, false) }, s.handleDebited},
		{packetclaim.Table, func() *entsql.Predicate { return entsql.EQ(packetclaim.FieldCredited, false) },
			func(ctx context.Context, claim id.ID) error { return s.credit(ctx, []id.ID{claim}) }},
		{packet.Table, func() *entsql.Predicate {
			return entsql.And(entsql.EQ(packet.FieldSettled, false), entsql.Or(entsql.EQ(packet.FieldClosed, true), entsql.LTE(packet.FieldExpiresAt, now)))
		}, s.expire},
	} {
		for _, db := range s.shards.All() {
			for after := id.ID(0); ; {
				rows, readErr := db.IDs(ctx, db.SQL().Select("id").From(entsql.Table(owed.table)).
					Where(entsql.And(owed.where(), entsql.GT("id", after))).OrderBy("id").Limit(rowsPerRound))
				for _, row := range rows {
					err = cmp.Or(err, owed.step(ctx, row))
					after = row
				}
				count, err = count+len(rows), cmp.Or(err, readErr)
				if len(rows) < rowsPerRound {
					break
				}
			}
		}
	}
	return count, err
}

func (s *Service) handleDebited(ctx context.Context, transferID id.ID) error {
	_, err := s.deliver(ctx, transferID)
	return err
}
