package adminview

import (
	"context"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// searchCharacters is enough for the longest external id.
const searchCharacters = 255

// Account is a user as an official sees them.
type Account struct {
	row   *model.User
	admin *Admin
}

func (a *Account) ID() id.Global        { return id.User.Of(a.row.ID) }
func (a *Account) Handle() string       { return a.row.Handle }
func (a *Account) DisplayName() string  { return a.row.DisplayName }
func (a *Account) Bio() *string         { return a.row.Bio }
func (a *Account) ExternalID() *string  { return unlessZero(a.row.ExternalID) }
func (a *Account) IsPrivate() bool      { return a.row.IsPrivate }
func (a *Account) IsSuspended() bool    { return a.row.State == model.Suspended }
func (a *Account) IsAdmin() bool        { return a.row.IsAdmin }
func (a *Account) CreatedAt() time.Time { return a.row.ID.Time() }

func (a *Account) SuspendedUntil() *time.Time { return a.suspension().Until }
func (a *Account) SuspensionReason() *string  { return a.suspension().Reason }

func (a *Account) suspension() model.Suspension {
	if a.row.Suspension == nil {
		return model.Suspension{}
	}
	return *a.row.Suspension
}

func (a *Account) Balance(ctx context.Context) (*model.Amount, error) {
	if err := a.admin.refuseKey(ctx); err != nil {
		return nil, err
	}
	balance, err := a.admin.sources.Wallets.Balance(ctx, a.row.ID)
	return &balance, err
}

// HistoryPage returns a page of the entries that gave the user a notice.
func (a *Account) HistoryPage(ctx context.Context, args paging.Args) (*AuditEntryConnection, error) {
	return a.admin.entries(ctx, auditlog.Filter{Owner: a.row.ID}, args)
}

// ReportsPage returns a page of the reports that quote the user.
func (a *Account) ReportsPage(ctx context.Context, args paging.Args) (*view.ReportConnection, error) {
	access := a.admin.access
	return access.ReportList(paging.Single(a.admin.sources.Moderation.ScanByAuthor)).Page(ctx, access, a.row.ID, args)
}

// PublicPostsPage returns a page of the user's posts that any stranger sees.
func (a *Account) PublicPostsPage(ctx context.Context, args paging.Args) (*view.PostConnection, error) {
	return a.admin.access.PublicPosts(ctx, a.row, args)
}

// accounts returns each account, or nil if it is absent or deleted.
func (a *Admin) accounts(ctx context.Context, ids []id.ID) ([]*Account, error) {
	rows, err := slice.WhereKept(ids, func(user id.ID) bool { return user != 0 }, func(ids []id.ID) ([]*model.User, error) {
		return a.sources.Accounts.Users.Get(ctx, a.access.Snapshot(), ids)
	})
	return slice.Map(rows, func(row *model.User) *Account {
		if row == nil || row.State == model.Deleted {
			return nil
		}
		return &Account{row, a}
	}), err
}

// Account returns nil if the account is absent or deleted. It fails unless the caller may moderate.
func (l *Lens) Account(ctx context.Context, user id.ID) (*Account, error) {
	admin, err := l.Admin(ctx)
	if err != nil {
		return nil, err
	}
	return slice.Only(admin.accounts(ctx, []id.ID{user}))
}

// Lookup names an account in exactly one way.
type Lookup struct{ ID, Handle, ExternalID, Phone *string }

// FindAccount returns nil if the account is absent or deleted.
func (a *Admin) FindAccount(ctx context.Context, by Lookup) (_ *Account, err error) {
	var user id.ID
	switch accounts := a.sources.Accounts; {
	case len(slice.Present([]*string{by.ID, by.Handle, by.ExternalID, by.Phone})) != 1:
		err = fault.BadInput("id", "Give exactly one of id, handle, externalId and phone.")
	case by.ID != nil:
		user = id.User.Parse(*by.ID)
	case by.Handle != nil:
		user, err = accounts.Find(ctx, text.AsMeant(*by.Handle))
	case by.Phone != nil:
		user, err = accounts.HolderOfPhone(ctx, *by.Phone)
	default:
		var found map[string]id.ID
		found, err = accounts.FindByExternalIDs(ctx, []string{*by.ExternalID})
		user = found[*by.ExternalID]
	}
	if err != nil {
		return nil, err
	}
	return slice.Only(a.accounts(ctx, []id.ID{user}))
}

// AccountsPage returns a page of the accounts that match the search, which may be empty. suspended may be nil.
func (a *Admin) AccountsPage(ctx context.Context, search string, suspended *bool, args paging.Args) (_ *AccountConnection, err error) {
	if err := text.Characters(searchCharacters).Check("search", search); err != nil {
		return nil, err
	}
	listing := account.Listing{Prefix: text.AsMeant(search)}
	if listing.Prefix != "" {
		if listing.Named, err = a.sources.Accounts.Named(ctx, strings.TrimSpace(search)); err != nil {
			return nil, err
		}
	}
	if suspended != nil {
		listing.State = new(map[bool]model.State{true: model.Suspended, false: model.Active}[*suspended])
	}
	return paging.List[Account]{Kind: cursor.Accounts, Whole: true,
		Scan: paging.Single(func(ctx context.Context, r model.Range) (model.Run, error) {
			return a.sources.Accounts.Scan(ctx, listing, r)
		}),
		Admit: paging.ByItem(func(ctx context.Context, ids []id.ID) ([]*Account, error) {
			found, err := a.accounts(ctx, ids)
			for n, each := range found {
				if each != nil && listing.State != nil && each.row.State != *listing.State {
					found[n] = nil
				}
			}
			return found, err
		}),
	}.Page(ctx, a.access, 0, args)
}
