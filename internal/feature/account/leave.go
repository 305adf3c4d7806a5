package account

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/claim"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/ent/namekey"
	"github.com/kith/kith/ent/phonecode"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Deleted is the event of a deleted account.
const Deleted outbox.Topic[id.ID] = "account.left"

// LastSweepAfter is how long after a deletion the erasure runs one last time. By then, every
// request that began before the deletion has finished.
const LastSweepAfter = 5 * time.Minute

// Delete deletes the account of a user who has asked for that.
func (s *Service) Delete(ctx context.Context, of id.ID, password *string) error {
	owner, err := s.confirmOwner(ctx, of, "password", password)
	if err != nil {
		return err
	}
	if err := s.linkBeforeLeaving(ctx, of); err != nil {
		return err
	}
	return s.writeAsVerified(ctx, owner, func(ctx context.Context, tx *outbox.Tx) error {
		current, err := lockRow(ctx, tx, of)
		if err != nil {
			return err
		}
		return deleteUser(ctx, tx, of, current)
	})
}

// DeleteOther deletes an account for an official. It is safe to repeat.
func (s *Service) DeleteOther(ctx context.Context, order model.Order, of id.ID) error {
	if err := s.linkBeforeLeaving(ctx, of); err != nil {
		return err
	}
	return s.outbox.Write(ctx, of.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		switch current, err := tx.User.Query().Where(shard.Keyed(user.FieldID, of), shard.Locked).Only(ctx); {
		case ent.IsNotFound(err):
			return fault.Missing("user")
		case err != nil:
			return err
		case current.IsAdmin:
			return errAdmin("deleted")
		case current.State == model.Deleted:
			tx.Stale(cache.User.Of(of))
			return nil
		default:
			auditlog.Write(tx.Tx, order, model.Deed{Action: model.DeletedUser, Subject: id.User.Of(of)})
			return deleteUser(ctx, tx, order.By.Admin, current)
		}
	})
}

// deleteUser replaces a locked account with a tombstone, which frees its handle, its number and its external
// id. The user's other rows are erased afterwards, by the consumer of Deleted.
func deleteUser(ctx context.Context, tx *outbox.Tx, actor id.ID, current *ent.User) error {
	of := current.ID
	Deleted.Emit(tx, of)
	tx.Record(model.UserDeleted, actor, id.User.Of(of))
	if current.ExternalID != nil {
		outbox.FormerIDs.Emit(tx, model.FormerID{Of: of, ExternalID: string(current.ExternalID)})
	}
	if err := tx.Create(ctx, &ent.Erasure{ID: of, DueAt: tx.Began.Add(LastSweepAfter).UnixMilli()}); err != nil {
		return err
	}
	replaceNameKeys(tx.Tx, &ent.User{ID: of})
	return endLogins(ctx, tx, of, 0, tombstone(updateUser(tx, of)).AddClaimVersion(1))
}

func tombstone(update *ent.UserUpdate) *ent.UserUpdate {
	return update.SetState(model.Deleted).SetHandle("").SetPasswordHash("").SetIsAdmin(false).SetAvatarID(0).
		ClearHandleKey().ClearDisplayName().ClearNameKey().ClearPhone().ClearBio().ClearGender().ClearArea().ClearBirthYear().
		ClearExternalID().ClearBadges().ClearCustom().ClearNotificationPreferences().ClearSuspensionReason().SetSuspendedUntil(0)
}

// Erase is an erasure step. It deletes the user's claims, because a handle or a number could be recovered
// from its hash by brute force, and unlinks their identities. It also writes the tombstone again, since a server
// of an earlier release leaves the columns that it does not know.
func (s *Service) Erase(ctx context.Context, of, _ id.ID) (id.ID, error) {
	_, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]struct{}, error) {
		_, err := db.Claim.Delete().Where(claim.UserID(of)).Exec(ctx)
		return nil, err
	})
	if err != nil {
		return 0, err
	}
	err = tombstone(s.shards.For(of.Slot()).User.Update()).Where(shard.Keyed(user.FieldID, of), user.State(model.Deleted)).Exec(ctx)
	_, keysErr := s.shards.For(of.Slot()).NameKey.Delete().Where(shard.Keyed(namekey.FieldUserID, of)).Exec(ctx)
	return 0, cmp.Or(err, keysErr, s.endIdentities(ctx, of))
}

// trim deletes the logins that have been idle too long, and the codes that no longer count towards
// a number's daily limit.
func (s *Service) trim(ctx context.Context) error {
	now := s.shards.Now()
	if err := s.shards.Trim(ctx, login.Table, login.FieldLastSeenAt, now.Add(-s.config.LoginIdle).UnixMilli()); err != nil {
		return err
	}
	return s.shards.Trim(ctx, phonecode.Table, phonecode.FieldExpiresAt, now.Add(-day).UnixMilli())
}
