package account

import (
	"context"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

// Suspension is the event of an account being suspended or restored.
const Suspension outbox.Topic[id.ID] = "account.suspension"

// SetSuspended suspends an account, which hides it and ends its logins, or restores it. It fails
// with NOT_FOUND for a deleted account.
func (s *Service) SetSuspended(ctx context.Context, admin, of id.ID, suspended bool) error {
	return s.writeUser(ctx, admin, of, func(ctx context.Context, tx *outbox.Tx) error {
		switch current, err := lockRow(ctx, tx, of); {
		case err != nil:
			return err
		case suspended && current.IsAdmin && admin == 0:
			return errAdmin("suspended")
		}
		Suspension.Emit(tx, of)
		if suspended {
			return endLogins(ctx, tx, of, 0, updateUser(tx, of).SetState(model.Suspended))
		}
		return updateUser(tx, of).SetState(model.Active).Exec(ctx)
	})
}

// ClearProfile removes a user's display name, bio, gender, area, avatar and custom data. The handle stays.
func (s *Service) ClearProfile(ctx context.Context, admin, of id.ID) error {
	cleared := model.Change[string]{Set: true}
	err := s.applyProfile(ctx, admin, of, nil, ProfileChange{
		DisplayName: cleared, Bio: cleared, Gender: cleared, Area: cleared, Avatar: model.Change[id.ID]{Set: true}, Custom: custom.Clear(),
	})
	if fault.Is(err, fault.NotFound) { // A deleted user has no profile left.
		return nil
	}
	return err
}
