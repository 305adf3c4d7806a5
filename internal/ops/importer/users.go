package importer

import (
	"context"
	"errors"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/ops/importfile"
)

func (r *run) importUsers(ctx context.Context, from records[importfile.User]) error {
	return inBatches(ctx, r, from, func(u importfile.User) int {
		return 2*rowBytes + len(u.Handle) + len(u.DisplayName) + len(u.Bio) + len(u.Phone) + len(u.PasswordHash)
	}, r.loadUsers)
}

func (r *run) loadUsers(ctx context.Context, batch []importfile.User) error {
	users := slice.Map(batch, func(row importfile.User) *account.Imported {
		return &account.Imported{Handle: row.Handle, DisplayName: row.DisplayName, Bio: row.Bio, Phone: row.Phone, PasswordHash: row.PasswordHash}
	})
	if err := r.accounts.Import(ctx, users); err != nil {
		return err
	}
	for n, user := range users {
		if user.Made {
			r.report.AccountsMade++
		}
		if user.Refusal != nil {
			r.skipUser(batch[n], user.Refusal)
		} else if !user.Made {
			r.report.count(user.Filled)
		}
	}
	return nil
}

func (r *run) skipUser(row importfile.User, refusal error) {
	switch bad, invalid := errors.AsType[*fault.Error](refusal); {
	case invalid && bad.Field == "handle":
		r.skips.add(row.Line, BadHandle, quote(row.Handle)+": "+bad.Message)
	case invalid:
		r.skips.add(row.Line, BadValue, quote(row.Handle)+": "+bad.Message)
	case errors.Is(refusal, account.ErrPhoneTaken):
		r.skips.add(row.Line, PhoneTaken, quote(row.Handle))
	default:
		r.skips.add(row.Line, AccountInUse, quote(row.Handle))
	}
}
