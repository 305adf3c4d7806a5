package account

import (
	"cmp"
	"context"

	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Suspension is the event of an account being suspended or restored.
const Suspension outbox.Topic[id.ID] = "account.suspension"

// SetSuspended suspends an account, which hides it and ends its logins, or restores it. It fails
// with NOT_FOUND for a deleted account.
func (s *Service) SetSuspended(ctx context.Context, admin, of id.ID, suspended bool) error {
	return s.writeUser(ctx, admin, of, func(ctx context.Context, tx *outbox.Tx) error {
		exists, err := tx.User.Query().Where(shard.Keyed(user.FieldID, of), user.StateNEQ(model.Deleted), shard.Locked).Exist(ctx)
		if !exists {
			return cmp.Or[error](err, fault.Missing("user"))
		}
		Suspension.Emit(tx, of)
		if suspended {
			return endLogins(ctx, tx, of, 0, updateUser(tx, of).SetState(model.Suspended))
		}
		return updateUser(tx, of).SetState(model.Active).Exec(ctx)
	})
}

// ClearProfile removes a user's display name, bio, gender, area and avatar. The handle stays.
func (s *Service) ClearProfile(ctx context.Context, admin, of id.ID) error {
	cleared := model.Change[string]{Set: true}
	return s.writeUser(ctx, admin, of, func(ctx context.Context, tx *outbox.Tx) error {
		update := ProfileChange{DisplayName: cleared, Bio: cleared, Gender: cleared, Area: cleared}.applyTo(updateUser(tx, of))
		if err := changeAvatar(ctx, tx, of, nil, update); err != nil {
			return err
		}
		return update.Exec(ctx)
	})
}
