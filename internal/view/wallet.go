package view

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/model"
)

// Wallet is the viewer's wallet, or one that they have just adjusted as an admin.
type Wallet struct {
	owner   id.ID
	balance model.Amount
	lens    *Lens
}

func (w *Wallet) ID() id.Global         { return id.Global{Kind: id.Wallet, ID: w.owner} }
func (w *Wallet) Balance() model.Amount { return w.balance }

// WalletEntry is a line of the viewer's ledger.
type WalletEntry struct{ line *wallet.Line }

func (e *WalletEntry) ID() id.Global               { return id.Global{Kind: id.WalletEntry, ID: e.line.ID} }
func (e *WalletEntry) Kind() model.WalletEntryKind { return e.line.Kind }
func (e *WalletEntry) Amount() model.Amount        { return e.line.Amount }
func (e *WalletEntry) CreatedAt() time.Time        { return e.line.ID.Time() }

func (l *Lens) wallet(ctx context.Context, owner id.ID) (*Wallet, error) {
	balance, err := l.gate.features.Wallets.Balance(ctx, owner)
	if err != nil {
		return nil, err
	}
	return &Wallet{owner, balance, l}, nil
}

func (v *Viewer) Wallet(ctx context.Context) (*Wallet, error) {
	return v.user.lens.wallet(ctx, v.user.row.ID)
}

// AdjustedWallet returns anyone's wallet, to an admin.
func (l *Lens) AdjustedWallet(ctx context.Context, owner id.ID) (*Wallet, error) {
	if _, err := l.AdminID(ctx); err != nil {
		return nil, err
	}
	return l.wallet(ctx, owner)
}

func (l *Lens) ownWallets(ctx context.Context, owners []id.ID) ([]*Wallet, error) {
	return whereKept(owners, func(owner id.ID) bool { return owner == l.viewer.ID }, func(asked []id.ID) ([]*Wallet, error) {
		own, err := l.wallet(ctx, l.viewer.ID)
		return slices.Repeat([]*Wallet{own}, len(asked)), err
	})
}

// Ledger returns a page of the wallet's entries, to its owner alone.
func (w *Wallet) Ledger(ctx context.Context, paging Paging) (*WalletEntryConnection, error) {
	if w.owner != w.lens.viewer.ID {
		return nil, fault.New(fault.Forbidden, "Only its owner may read a wallet's entries.")
	}
	return rowList(cursor.Ledger, func(line *wallet.Line) id.ID { return line.ID }, w.lens.gate.features.Wallets.Scan,
		asIs(func(line *wallet.Line) *WalletEntry { return &WalletEntry{line} })).page(ctx, w.lens, w.owner, paging)
}
