package moneyview

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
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
	balance, err := l.view.wallets.Balance(ctx, owner)
	if err != nil {
		return nil, err
	}
	return &Wallet{owner, balance, l}, nil
}

// Wallet returns the viewer's wallet.
func (l *Lens) Wallet(ctx context.Context) (*Wallet, error) {
	if err := l.access.Authenticate(ctx); err != nil {
		return nil, err
	}
	return l.wallet(ctx, l.access.Viewer())
}

// AdjustedWallet returns any user's wallet, as the result of adjustWallet. It fails unless the viewer is an
// admin.
func (l *Lens) AdjustedWallet(ctx context.Context, owner id.ID) (*Wallet, error) {
	if _, err := l.access.Lens().Admin(ctx); err != nil {
		return nil, err
	}
	return l.wallet(ctx, owner)
}

func (l *Lens) ownWallets(ctx context.Context, owners []id.ID) ([]*Wallet, error) {
	return slice.WhereKept(owners, func(owner id.ID) bool { return owner == l.access.Viewer() }, func(asked []id.ID) ([]*Wallet, error) {
		own, err := l.wallet(ctx, l.access.Viewer())
		return slices.Repeat([]*Wallet{own}, len(asked)), err
	})
}

// Ledger returns a page of the wallet's entries. It fails with FORBIDDEN unless the viewer owns the wallet.
func (w *Wallet) Ledger(ctx context.Context, args paging.Args) (*WalletEntryConnection, error) {
	if w.owner != w.lens.access.Viewer() {
		return nil, fault.New(fault.Forbidden, "Only its owner may read a wallet's entries.")
	}
	return w.lens.ledger(ctx, args)
}

func (l *Lens) ledger(ctx context.Context, args paging.Args) (*WalletEntryConnection, error) {
	li := paging.RowList(cursor.Ledger, func(line *wallet.Line) id.ID { return line.ID }, l.view.wallets.Scan,
		paging.Unchecked(func(line *wallet.Line) *WalletEntry { return &WalletEntry{line} }))
	return li.Page(ctx, l.access, l.access.Viewer(), args)
}

func entryRecord(e *WalletEntry) view.Record {
	return view.Record{"kind": e.Kind(), "amount": fmt.Sprint(e.Amount()), "createdAt": e.CreatedAt()}
}
