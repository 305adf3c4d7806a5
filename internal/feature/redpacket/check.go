package redpacket

import (
	"cmp"
	"context"
	"errors"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/packet"
	"github.com/kith/kith/ent/packetclaim"
	"github.com/kith/kith/ent/transfer"
	"github.com/kith/kith/ent/walletentry"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/shard"
)

// The books must balance: wallets + open packets + transfers under way = all adjustments. A sum over several
// shards is not exact while money moves, so the checks prove the equation in parts, from values that never
// change once written:
//
//   - a balance is the sum of its ledger;
//   - every entry except an adjustment is required by a transfer, a claim or a closed packet;
//   - each of those rows that is marked as paid has its entry, and the others are under way;
//   - a transfer that has arrived has one packet of the same total, whose shares are its claims
//     plus what is unclaimed.

// recentTerm is how far back Reconcile looks. It covers a packet's whole life, and earlier runs have checked
// older rows.
const recentTerm = 2 * lifetime

// invariants returns the consistency checks for all money. The first one finishes pending steps, and the
// others only read.
func (s *Service) invariants() []audit.Invariant {
	finish := audit.Invariant{Name: "money under way", Check: func(ctx context.Context, a *audit.Audit) (err error) {
		a.Rows, err = s.Finish(ctx)
		return err
	}}
	return append([]audit.Invariant{finish}, s.readOnlyChecks()...)
}

func (s *Service) readOnlyChecks() []audit.Invariant {
	return append(wallet.Invariants(), []audit.Invariant{
		{Name: "causes of entries", Check: checkCauses},
		{Name: "entries of causes", Check: checkEntries},
		{Name: "transfers", Check: checkTransfers},
		{Name: "red packets", Check: s.checkPackets},
		{Name: "claims", Check: checkClaims},
	}...)
}

// Reconcile returns the differences among recent rows, and moves no money.
func (s *Service) Reconcile(ctx context.Context) (differences []string, err error) {
	a := &audit.Audit{Shards: s.shards, Since: id.First(s.shards.Now().Add(-recentTerm))}
	for _, invariant := range s.readOnlyChecks() {
		err = errors.Join(err, invariant.Check(ctx, a))
	}
	return a.Examples, err
}

type selection = func(*entsql.Selector)

// cause describes a table whose rows each require a wallet entry of one kind.
type cause struct {
	table string
	kind  model.WalletEntryKind
	read  func(context.Context, *shard.DB, selection) ([]debt, error)
}

func causes() []cause {
	return []cause{
		{transfer.Table, model.PacketSent, func(ctx context.Context, db *shard.DB, where selection) ([]debt, error) {
			rows, err := db.Transfer.Query().Where(where).All(ctx)
			return slice.Map(rows, debitOf), err
		}},
		{packetclaim.Table, model.PacketWon, func(ctx context.Context, db *shard.DB, where selection) ([]debt, error) {
			rows, err := db.PacketClaim.Query().Where(where).All(ctx)
			return slice.Map(rows, creditOf), err
		}},
		{packet.Table, model.PacketRefunded, func(ctx context.Context, db *shard.DB, where selection) ([]debt, error) {
			rows, err := db.Packet.Query().Where(where).All(ctx)
			return slice.Map(rows, refundOf), err
		}},
	}
}

func within(page audit.Page) selection { return func(s *entsql.Selector) { s.Where(page.Predicate()) } }

func setOf[Row any, Key comparable](rows []Row, key func(Row) Key) map[Key]bool {
	set := make(map[Key]bool, len(rows))
	for _, row := range rows {
		set[key(row)] = true
	}
	return set
}

// checkCauses verifies that each wallet entry, except an adjustment, is required by a transfer, a claim or a
// packet.
func checkCauses(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, audit.ByID(walletentry.Table), func(ctx context.Context, page audit.Page) error {
		for _, c := range causes() {
			lines, err := wallet.Lines(ctx, page.DB.WalletEntry.Query().Where(within(page), walletentry.Kind(c.kind)))
			debts, readErr := shard.Gather(ctx, a.Shards, slice.Map(lines, func(l *wallet.Line) id.ID { return l.Cause }),
				func(ctx context.Context, db *shard.DB, ids []id.ID) ([]debt, error) {
					return c.read(ctx, db, shard.Keyed("id", ids...))
				})
			if err = cmp.Or(err, readErr); err != nil {
				return err
			}
			owed := setOf(debts, func(d debt) model.WalletEntry { return d.WalletEntry })
			for _, line := range lines {
				if !owed[line.WalletEntry] {
					a.Differs("wallet %d has an entry of %d that %s %d does not call for", line.Owner, line.Amount, c.table, line.Cause)
				}
			}
		}
		return nil
	})
}

// checkEntries verifies that each row that is marked as paid has its wallet entry.
func checkEntries(ctx context.Context, a *audit.Audit) (err error) {
	for _, c := range causes() {
		err = errors.Join(err, a.Walk(ctx, audit.ByID(c.table), func(ctx context.Context, page audit.Page) error {
			debts, err := c.read(ctx, page.DB, within(page))
			debts = slices.DeleteFunc(debts, func(d debt) bool { return !d.paid || d.Amount == 0 })
			lines, readErr := shard.GatherBy(ctx, a.Shards, debts, func(d debt) id.Slot { return d.Owner.Slot() }, shard.MaxKeys,
				func(ctx context.Context, db *shard.DB, debts []debt) ([]*wallet.Line, error) {
					return wallet.Lines(ctx, db.WalletEntry.Query().Where(walletentry.CauseIDIn(slice.Map(debts, func(d debt) id.ID { return d.Cause })...)))
				})
			if err = cmp.Or(err, readErr); err != nil {
				return err
			}
			made := setOf(lines, func(l *wallet.Line) model.WalletEntry { return l.WalletEntry })
			for _, d := range debts {
				if !made[d.WalletEntry] {
					a.Differs("wallet %d lacks the entry of %d for %s %d", d.Owner, d.Amount, c.table, d.Cause)
				}
			}
			return nil
		}))
	}
	return err
}

// sending holds the values that must be equal in a transfer and its packet.
type sending struct {
	transfer, sender id.ID
	total            model.Amount
}

func sentAs(t *ent.Transfer) sending  { return sending{t.ID, t.SenderID, t.Total} }
func arrivedAs(p *ent.Packet) sending { return sending{p.TransferID, p.SenderID, p.Total} }

func checkTransfers(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, audit.ByID(transfer.Table), func(ctx context.Context, page audit.Page) error {
		arrived, err := page.DB.Transfer.Query().Where(within(page), transfer.Arrived(true)).All(ctx)
		packets, readErr := shard.GatherBy(ctx, a.Shards, arrived, func(t *ent.Transfer) id.Slot { return t.ConversationID.Slot() }, shard.MaxKeys,
			func(ctx context.Context, db *shard.DB, transfers []*ent.Transfer) ([]*ent.Packet, error) {
				return db.Packet.Query().Where(packet.TransferIDIn(slice.Map(transfers, func(t *ent.Transfer) id.ID { return t.ID })...)).All(ctx)
			})
		if err = cmp.Or(err, readErr); err != nil {
			return err
		}
		found := setOf(packets, arrivedAs)
		for _, t := range arrived {
			if !found[sentAs(t)] {
				a.Differs("transfer %d of %d has no packet of that total", t.ID, t.Total)
			}
		}
		return nil
	})
}

func (s *Service) checkPackets(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, audit.ByID(packet.Table), func(ctx context.Context, page audit.Page) error {
		packets, err := page.DB.Packet.Query().Where(within(page)).All(ctx)
		claims, claimErr := s.claimsOn(ctx, packets)
		transfers, transferErr := shard.Gather(ctx, a.Shards, slice.Map(packets, func(p *ent.Packet) id.ID { return p.TransferID }),
			func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Transfer, error) {
				return db.Transfer.Query().Where(shard.Keyed(transfer.FieldID, ids...)).All(ctx)
			})
		if err = cmp.Or(err, claimErr, transferErr); err != nil {
			return err
		}
		paidFor := setOf(transfers, sentAs)
		for _, p := range packets {
			switch shares := sharesOf(p); {
			case !paidFor[arrivedAs(p)]:
				a.Differs("packet %d of %d has no transfer of that total", p.ID, p.Total)
			case sum(shares) != p.Total || len(shares) == 0 || slices.Min(shares) < 1:
				a.Differs("the shares of packet %d do not make its total of %d", p.ID, p.Total)
			case len(claims[p.ID]) < p.Taken || p.Settled && !p.Closed:
				a.Differs("packet %d lacks a claim, or is settled while open", p.ID)
			}
		}
		return nil
	})
}

// checkClaims verifies that each claim is a share that its packet has given out. It reads the claims first
// and the packets second, so that a packet's Taken includes every claim that was read.
func checkClaims(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, audit.ByID(packetclaim.Table), func(ctx context.Context, page audit.Page) error {
		claims, err := page.DB.PacketClaim.Query().Where(within(page)).All(ctx)
		packets, readErr := shard.ByID(a.Shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Packet, error) {
			return db.Packet.Query().Where(shard.Keyed(packet.FieldID, ids...)).All(ctx)
		}, sharesGiven)(ctx, slice.Map(claims, func(c *ent.PacketClaim) id.ID { return c.PacketID }))
		if err = cmp.Or(err, readErr); err != nil {
			return err
		}
		for _, c := range claims {
			if given := packets[c.PacketID]; given == nil || c.Place < 0 || c.Place >= len(*given) || (*given)[c.Place] != c.Amount {
				a.Differs("claim %d of %d is no share that packet %d has given", c.ID, c.Amount, c.PacketID)
			}
		}
		return nil
	})
}

func sharesGiven(p *ent.Packet) (id.ID, *[]model.Amount) {
	shares := sharesOf(p)
	return p.ID, new(shares[:min(p.Taken, len(shares))])
}
