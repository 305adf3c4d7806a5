package account

import (
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

// This file has what officials do to an account, apart from suspending and deleting it.

// changeOther runs work on a locked account that is not deleted. It refuses the official's own, so that no admin locks
// themselves out, and refuses an admin's to a key.
func (s *Service) changeOther(ctx context.Context, order model.Order, of id.ID, work func(context.Context, *outbox.Tx, *ent.User) error) error {
	if of != 0 && of == order.By.Admin {
		return fault.New(fault.Forbidden, "An admin cannot do this to their own account.")
	}
	return s.changeLocked(ctx, order, of, func(ctx context.Context, tx *outbox.Tx, current *ent.User) error {
		if current.IsAdmin && order.By.Kind == model.KeyOfficial {
			return errAdmin("suspended, restored or signed out")
		}
		return work(ctx, tx, current)
	})
}

func (s *Service) changeLocked(ctx context.Context, order model.Order, of id.ID, work func(context.Context, *outbox.Tx, *ent.User) error) error {
	return s.writeUser(ctx, order.By.Admin, of, func(ctx context.Context, tx *outbox.Tx) error {
		current, err := lockRow(ctx, tx, of)
		if err != nil {
			return err
		}
		return work(ctx, tx, current)
	})
}

// SetAdmin grants or revokes the admin role. A grant ends the logins that keys have made, or whoever holds such a
// key would become an admin too.
func (s *Service) SetAdmin(ctx context.Context, order model.Order, of id.ID, admin bool) error {
	return s.changeOther(ctx, order, of, func(ctx context.Context, tx *outbox.Tx, current *ent.User) error {
		switch {
		case admin && !current.IsAdmin:
			auditlog.Write(tx.Tx, order, model.ToAccount(model.GrantedAdmin, of))
			if err := deleteLogins(ctx, tx, of, login.ByKey(true)); err != nil {
				return err
			}
		case current.IsAdmin && !admin:
			auditlog.Write(tx.Tx, order, model.ToAccount(model.RevokedAdmin, of))
		}
		return updateUser(tx, of).SetIsAdmin(admin).Exec(ctx)
	})
}

// EndLogins signs a user out on every device.
func (s *Service) EndLogins(ctx context.Context, order model.Order, of id.ID) error {
	return s.changeOther(ctx, order, of, func(ctx context.Context, tx *outbox.Tx, _ *ent.User) error {
		auditlog.Write(tx.Tx, order, model.ToAccount(model.EndedLogins, of))
		return endLogins(ctx, tx, of, 0, updateUser(tx, of))
	})
}

// ClearProfile removes a user's display name, bio, gender, area, avatar and custom data. The handle stays. It reports
// whether there was anything to remove.
func (s *Service) ClearProfile(ctx context.Context, order model.Order, of id.ID) (changed bool, err error) {
	cleared := model.Change[string]{Set: true}
	change := ProfileChange{DisplayName: cleared, Bio: cleared, Gender: cleared, Area: cleared, Avatar: model.Change[id.ID]{Set: true}, Custom: custom.Clear()}
	err = s.changeLocked(ctx, order, of, func(ctx context.Context, tx *outbox.Tx, current *ent.User) error {
		changed = current.DisplayName != nil || current.Bio != nil || current.Gender != nil || current.Area != nil || current.AvatarID != 0 || len(current.Custom) > 0
		if changed {
			auditlog.Write(tx.Tx, order, model.ToAccount(model.ClearedProfile, of))
		}
		update := updateUser(tx, of)
		if err := change.applyLocked(ctx, tx, current, update); err != nil {
			return err
		}
		return update.Exec(ctx)
	})
	return changed, err
}
