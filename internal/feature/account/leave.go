package account

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/claim"
	"github.com/kith/kith/ent/identity"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/ent/phonecode"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Deleted is the event of a deleted account.
const Deleted outbox.Topic[id.ID] = "account.left"

// LastSweepAfter is how long after a deletion the erasure runs one last time. By then, every
// request that began before the deletion has finished.
const LastSweepAfter = 5 * time.Minute

// Delete replaces the account with a tombstone, which frees its handle and its number. The user's
// other rows are erased afterwards, by the consumer of Deleted.
func (s *Service) Delete(ctx context.Context, of id.ID, password *string) error {
	owner, err := s.confirmOwner(ctx, of, "password", password)
	if err != nil {
		return err
	}
	return s.writeAsVerified(ctx, owner, func(ctx context.Context, tx *outbox.Tx) error {
		Deleted.Emit(tx, of)
		tx.Record(model.UserDeleted, of, id.User.Of(of))
		if err := endIdentities(ctx, tx, of); err != nil {
			return err
		}
		if err := tx.Create(ctx, &ent.Erasure{ID: of, DueAt: tx.Began.Add(LastSweepAfter).UnixMilli()}); err != nil {
			return err
		}
		return endLogins(ctx, tx, of, 0, tombstone(updateUser(tx, of)))
	})
}

func tombstone(update *ent.UserUpdate) *ent.UserUpdate {
	return update.SetState(model.Deleted).AddClaimVersion(1).SetHandle("").SetPasswordHash("").SetIsAdmin(false).SetAvatarID(0).
		ClearHandleKey().ClearDisplayName().ClearNameKey().ClearPhone().ClearBio().ClearGender().ClearArea().ClearBirthYear()
}

func endIdentities(ctx context.Context, tx *outbox.Tx, of id.ID) error {
	theirs := shard.Keyed(identity.FieldUserID, of)
	keys, err := tx.Identity.Query().Where(theirs).IDs(ctx)
	if len(keys) == 0 {
		return err
	}
	tx.Stale(cache.Identity.OfEach(keys)...)
	return tx.Identity.Update().Where(theirs).SetUserID(0).SetEndedAt(tx.Began.UnixMilli()).Exec(ctx)
}

// Erase is an erasure step. It deletes the user's claims, because a handle or a number could be
// recovered from its hash by brute force.
func (s *Service) Erase(ctx context.Context, of, _ id.ID) (id.ID, error) {
	_, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]struct{}, error) {
		_, err := db.Claim.Delete().Where(claim.UserID(of)).Exec(ctx)
		return nil, err
	})
	return 0, err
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
