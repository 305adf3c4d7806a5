// Package wallet owns balances and their ledgers. A balance changes only together with a new ledger entry, in
// one transaction. An entry names its cause, such as a claim on a red packet, and is never made twice for
// that cause. Only an adjustment creates or removes money.
package wallet

import (
	"cmp"
	"context"
	"fmt"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/wallet"
	"github.com/kith/kith/ent/walletentry"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/shard"
)

// Service reads and adjusts wallets.
type Service struct{ shards *shard.Set }

// Gate looks up accounts.
type Gate interface {
	// Account returns a user as stored, or nil.
	Account(context.Context, id.ID) (*model.User, error)
}

// New returns the service.
func New(shards *shard.Set) *Service { return &Service{shards} }

// Enter adds a ledger entry and updates the balance, unless the entry for that cause exists already. It fails
// with INSUFFICIENT_FUNDS if the balance would be negative, and with LIMIT_EXCEEDED if it would be too large.
func Enter(ctx context.Context, tx *shard.Tx, e model.WalletEntry) error {
	_, err := enter(ctx, tx, e)
	return err
}

func enter(ctx context.Context, tx *shard.Tx, e model.WalletEntry) (isNew bool, err error) {
	tx.Queue(shard.OnlyNew(shard.Insert(tx, &ent.Wallet{ID: e.Owner})))
	row, err := tx.Wallet.Query().Where(shard.Keyed(wallet.FieldID, e.Owner), shard.Locked).Only(ctx)
	if err != nil {
		return false, err
	}
	added, err := tx.InsertNew(ctx, shard.Insert(tx, &ent.WalletEntry{ID: tx.NewID(), OwnerID: e.Owner, Kind: e.Kind, CauseID: e.Cause, Amount: e.Amount}))
	switch balance := row.Balance + e.Amount; {
	case added == 0:
		return false, err
	case balance < 0:
		return false, fault.New(fault.InsufficientFunds, fmt.Sprintf("The wallet holds %d, which is less than %d.", row.Balance, -e.Amount))
	case balance > model.MaxAmount:
		return false, fault.TooMuch("amount", int(model.MaxAmount), "A wallet holds at most 10^18.")
	default:
		tx.Queue(tx.SQL().Update(wallet.Table).Set(wallet.FieldBalance, balance).Where(shard.KeyedBy(wallet.FieldID, e.Owner)))
		return true, nil
	}
}

// Enter runs the package's function Enter in a transaction of its own.
func (s *Service) Enter(ctx context.Context, e model.WalletEntry) error {
	return s.shards.Tx(ctx, e.Owner.Slot(), func(ctx context.Context, tx *shard.Tx) error { return Enter(ctx, tx, e) })
}

// Adjust adds money to a wallet or removes it. The order must be an admin's. It first stores the idempotency
// receipt in the admin's slot, so that a retry finishes the same adjustment.
func (s *Service) Adjust(ctx context.Context, gate Gate, order model.Order, owner id.ID, amount model.Amount, idempotencyKey string) error {
	if err := amount.Check("amount"); err != nil {
		return err
	}
	if amount == 0 {
		return fault.BadInput("amount", "amount must not be zero.")
	}
	if user, err := gate.Account(ctx, owner); user == nil || user.State == model.Deleted {
		return cmp.Or[error](err, fault.Missing("user"))
	}
	admin, entry := order.By.Admin, model.WalletEntry{Owner: owner, Kind: model.Adjustment, Amount: amount}
	attempt := idempotency.Attempt{Key: &idempotencyKey, User: admin, Within: idempotency.Adjustments, Input: idempotency.Encode(owner, amount)}
	err := s.shards.Tx(ctx, admin.Slot(), func(ctx context.Context, tx *shard.Tx) (err error) {
		entry.Cause, err = idempotency.Once(ctx, tx, attempt, func(id.ID) error { return nil })
		return err
	})
	if err != nil {
		return err
	}
	return s.shards.Tx(ctx, owner.Slot(), func(ctx context.Context, tx *shard.Tx) error {
		isNew, err := enter(ctx, tx, entry)
		if isNew {
			deed := model.ToAccount(model.AdjustedWallet, owner)
			deed.Detail = fmt.Sprintf("%+d", amount)
			auditlog.Write(tx, order, deed)
		}
		return err
	})
}

// Balance returns zero for a user who has never had money.
func (s *Service) Balance(ctx context.Context, owner id.ID) (model.Amount, error) {
	row, err := s.shards.For(owner.Slot()).Wallet.Query().Where(shard.Keyed(wallet.FieldID, owner)).Only(ctx)
	if err != nil {
		return 0, ent.MaskNotFound(err)
	}
	return row.Balance, nil
}

// Line is a ledger entry with its id.
type Line struct {
	ID id.ID
	model.WalletEntry
}

// Lines runs the query and returns its entries.
func Lines(ctx context.Context, query *ent.WalletEntryQuery) ([]*Line, error) {
	rows, err := query.All(ctx)
	return slice.Map(rows, func(row *ent.WalletEntry) *Line {
		return &Line{row.ID, model.WalletEntry{Owner: row.OwnerID, Kind: row.Kind, Cause: row.CauseID, Amount: row.Amount}}
	}), err
}

// Scan returns up to Limit of the owner's entries below a position, and whether there are more.
func (s *Service) Scan(ctx context.Context, r model.Range) (lines []*Line, more bool, err error) {
	runs, err := s.shards.Scan(ctx, shard.List{
		Table: walletentry.Table, Owner: walletentry.FieldOwnerID, Position: walletentry.FieldID, Item: walletentry.FieldID, Index: "walletentry_owner_id_id",
	}, []model.Range{r})
	if err != nil {
		return nil, false, err
	}
	lines, err = Lines(ctx, s.shards.For(r.Owner.Slot()).WalletEntry.Query().
		Where(shard.Keyed(walletentry.FieldID, model.Items(runs[0].Entries)...)).Order(ent.Desc(walletentry.FieldID)))
	return lines, runs[0].More, err
}

// Invariants returns the consistency checks for stored wallets. An audit of recent rows checks only the
// wallets that have a recent entry.
func Invariants() []audit.Invariant {
	// If they differ, either the balance or the ledger may be wrong, so there is no automatic repair.
	balances := audit.Derived{Manual: true, Table: wallet.Table, Column: wallet.FieldBalance, Truth: fmt.Sprintf(
		"(SELECT COALESCE(SUM(e.amount), 0) FROM %s AS e WHERE e.slot = %s.slot AND e.owner_id = %[2]s.id)", walletentry.Table, wallet.Table)}
	return []audit.Invariant{
		{Name: "ledgers", Check: audit.Owned(walletentry.Table, walletentry.FieldOwnerID, wallet.Table).Check},
		{Name: "balances", Check: func(ctx context.Context, a *audit.Audit) error {
			if a.Since == 0 {
				return balances.Check(ctx, a)
			}
			return a.Walk(ctx, audit.ByID(walletentry.Table), func(ctx context.Context, page audit.Page) error {
				owners, err := page.DB.IDs(ctx, entsql.Expr("SELECT DISTINCT owner_id FROM "+walletentry.Table+" WHERE "+page.Where))
				page.Where, _ = shard.KeyedBy(wallet.FieldID, owners...).Query()
				return cmp.Or(err, balances.CheckPage(ctx, a, page))
			})
		}},
	}
}
