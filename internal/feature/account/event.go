package account

import (
	"context"
	"reflect"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// writeUser is outbox.Write for work that may change a user's row. If changes are being recorded,
// it compares the user before and after the work, and records an event if they differ.
func (s *Service) writeUser(ctx context.Context, actor, of id.ID, work func(context.Context, *outbox.Tx) error) error {
	return s.outbox.Write(ctx, of.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		if !tx.Recording() {
			return work(ctx, tx)
		}
		before, err := lockUser(ctx, tx, of)
		if err != nil {
			return err
		}
		if err := work(ctx, tx); err != nil {
			return err
		}
		after, err := lockUser(ctx, tx, of)
		if err == nil && !reflect.DeepEqual(before, after) {
			tx.Record(eventOf(before.State, after.State), actor, id.User.Of(of))
		}
		return err
	})
}

// lockUser locks and reads a user. A user without a row is returned as deleted.
func lockUser(ctx context.Context, tx *outbox.Tx, of id.ID) (*model.User, error) {
	row, err := tx.User.Query().Where(shard.Keyed(user.FieldID, of), shard.Locked).Only(ctx)
	if err != nil {
		return &model.User{State: model.Deleted}, ent.MaskNotFound(err)
	}
	_, found := toUser(row)
	return found, nil
}

func eventOf(before, after model.State) model.EventType {
	switch {
	case before == after:
		return model.UserUpdated
	case before == model.Deleted: // A registration by phone starts with a blank account in this state.
		return model.UserCreated
	case after == model.Deleted:
		return model.UserDeleted
	case after == model.Suspended:
		return model.UserSuspended
	default:
		return model.UserRestored
	}
}
