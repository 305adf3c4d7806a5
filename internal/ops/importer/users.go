package importer

import (
	"context"
	"errors"
	"strings"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/ops/importfile"
)

func userBytes(u importfile.User) int {
	bytes := 3*rowBytes + len(u.Handle) + len(u.DisplayName) + len(u.Bio) + len(u.Phone) + len(u.PasswordHash) + len(u.ExternalID) + 3*len(u.Custom)
	if u.Avatar != "" {
		bytes += fileBytes
	}
	return bytes
}

// importUsers leaves the deleted users for last, since a living one may have taken over the handle of one.
func (r *run) importUsers(ctx context.Context, from records[importfile.User]) error {
	into := r.Accounts.NewImport(account.ImportOptions{DryRun: r.job.DryRun, LinkExisting: r.job.LinkExisting})
	// reused has the folded handle of each deleted user, and says whether a living one has it too.
	reused := map[string]bool{}
	err := inBatches(ctx, r, from, userBytes, func(ctx context.Context, batch []importfile.User) error {
		living := batch[:0]
		for _, row := range batch {
			if row.Deleted {
				reused[strings.Clone(text.Fold(row.Handle))] = false
			} else {
				living = append(living, row)
			}
		}
		return r.loadUsers(ctx, into, living)
	})
	if err != nil || len(reused) == 0 {
		return err
	}
	for row, err := range only(from, func(row importfile.User) bool { return !row.Deleted }) {
		if err != nil {
			return err
		}
		folded := text.Fold(row.Handle)
		if _, listed := reused[folded]; listed {
			reused[strings.Clone(folded)] = true
		}
	}
	deleted := only(from, func(row importfile.User) bool { return row.Deleted })
	return inBatches(ctx, r, deleted, userBytes, func(ctx context.Context, batch []importfile.User) error {
		return r.loadDeletedUsers(ctx, into, batch, reused)
	})
}

// loadDeletedUsers keeps each as a suspended account without a profile. With no account at all, a follows file
// would make a public one for the handle, and a posts file would publish what they wrote.
func (r *run) loadDeletedUsers(ctx context.Context, into *account.Import, batch []importfile.User, reused map[string]bool) error {
	var kept []importfile.User
	for _, row := range batch {
		if reused[text.Fold(row.Handle)] {
			r.skips.add(row.Line, Deleted, quote(row.Handle))
		} else {
			kept = append(kept, importfile.User{Line: row.Line, Handle: row.Handle, ExternalID: row.ExternalID, Suspended: true, Deleted: true})
		}
	}
	return r.loadUsers(ctx, into, kept)
}

func (r *run) loadUsers(ctx context.Context, into *account.Import, batch []importfile.User) error {
	users := slice.Map(batch, r.draftUser)
	if err := into.Load(ctx, users); err != nil {
		return err
	}
	if err := r.loadAvatars(ctx, batch, users); err != nil {
		return err
	}
	for n, user := range users {
		r.countUser(batch[n], user)
	}
	return nil
}

func (r *run) draftUser(row importfile.User) *account.Imported {
	user := &account.Imported{
		Handle: row.Handle, DisplayName: row.DisplayName, Bio: row.Bio, Phone: row.Phone, PasswordHash: row.PasswordHash,
		ExternalID: row.ExternalID, Badges: row.Badges, Private: row.Private, Suspended: row.Suspended,
	}
	var err error
	if user.Custom, err = r.parseCustom(custom.User, row.Custom); err != nil {
		user.Omitted = append(user.Omitted, err)
	}
	if row.BadJoinDate != "" {
		user.Omitted = append(user.Omitted, errors.New(row.BadJoinDate))
	} else if !row.JoinedAt.IsZero() {
		if flaw := r.dateFlaw(row.JoinedAt); flaw != "" {
			user.Omitted = append(user.Omitted, errors.New("created_at "+flaw))
		} else {
			user.JoinedAt = row.JoinedAt
		}
	}
	return user
}

func (r *run) loadAvatars(ctx context.Context, batch []importfile.User, users []*account.Imported) error {
	var wanted []*attachment
	rowOf := map[id.ID]int{}
	for n, user := range users {
		if _, repeated := rowOf[user.User]; batch[n].Avatar != "" && user.Refusal == nil && user.TakesAvatar && !repeated {
			rowOf[user.User] = n
			wanted = append(wanted, &attachment{owner: user.User, named: []importfile.Attachment{{Path: batch[n].Avatar}}, imageOnly: true})
		}
	}
	if err := r.storeFiles(ctx, wanted...); err != nil {
		return err
	}
	var avatars []media.Attached
	for _, a := range wanted {
		if n := rowOf[a.owner]; a.flaw != "" {
			r.skips.add(batch[n].Line, NoAvatar, a.flaw)
		} else {
			users[n].Filled, avatars = true, append(avatars, media.Attached{To: id.User.Of(a.owner), Files: a.stored})
		}
	}
	if r.job.DryRun {
		return nil
	}
	return r.Accounts.ImportAvatars(ctx, avatars)
}

func (r *run) countUser(row importfile.User, user *account.Imported) {
	if user.Refusal != nil {
		r.reportUser(row, user.Refusal, BadValue)
		return
	}
	for _, omitted := range user.Omitted {
		r.reportUser(row, omitted, FieldLeftOut)
	}
	switch {
	case user.Made && row.Deleted:
		r.report.DeletedUsers++
		fallthrough
	case user.Made:
		r.report.AccountsMade++
		return
	case user.Filled:
		r.report.Added++
	case !user.MadePrivate && !user.MadeSuspended:
		r.report.Present++
	}
	if user.MadePrivate {
		r.report.Restricted++
	}
	if user.MadeSuspended {
		r.report.Suspended++
	}
}

// reportUser records why a row, or a part of it, was left out. otherwise is the reason for an invalid field.
func (r *run) reportUser(row importfile.User, cause error, otherwise Reason) {
	reason, detail := otherwise, ": "+cause.Error()
	switch bad, _ := errors.AsType[*fault.Error](cause); {
	case bad != nil && bad.Field == "handle":
		reason = BadHandle
	case errors.Is(cause, account.ErrCut):
		reason = Cut
	case errors.Is(cause, account.ErrHandleKept):
		reason = HandleKept
	case errors.Is(cause, account.ErrHandleTaken):
		reason, detail = HandleTaken, ""
	case errors.Is(cause, account.ErrExternalIDTaken):
		reason, detail = ExternalIDTaken, " with "+quote(row.ExternalID)
	case errors.Is(cause, account.ErrOnlyRestricted):
		reason, detail = OnlyRestricted, " with "+quote(row.ExternalID)
	case errors.Is(cause, account.ErrPhoneTaken):
		reason, detail = PhoneTaken, ""
	case errors.Is(cause, account.ErrInUse):
		reason, detail = AccountInUse, ""
	case errors.Is(cause, account.ErrNotLinked):
		reason, detail = NotLinked, ""
	case errors.Is(cause, account.ErrJoinDateKept):
		reason, detail = JoinDateKept, ""
	}
	r.skips.add(row.Line, reason, quote(row.Handle)+detail)
}
