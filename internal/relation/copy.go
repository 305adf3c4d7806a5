package relation

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"
	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/shard"
)

// copyPair brings both users' copies up to the pair. Their circles are made stale
// only afterwards, so an inbox built in between, when posts may not yet be pushed
// to it, does not survive.
func (s *Service) copyPair(ctx context.Context, change Change) error {
	var both errgroup.Group
	for _, side := range change.Pair.Sides {
		both.Go(func() error {
			return s.shards.Tx(ctx, side.User.Slot(), func(ctx context.Context, tx *shard.Tx) error {
				return storeCopy(ctx, tx, change.Pair.copyFor(side.User))
			})
		})
	}
	return both.Wait()
}

// storeCopy ignores a copy that is not newer than the stored one, and moves the
// owner's counts in the same transaction, so that they always equal the lists.
func storeCopy(ctx context.Context, tx *shard.Tx, fresh *ent.Relation) error {
	owner := shard.Keyed(user.FieldID, fresh.OwnerID)
	// The owner's row is the lock, because the copy may not exist yet.
	if _, err := tx.User.Query().Where(owner, shard.Locked).IDs(ctx); err != nil {
		return err
	}
	stored, err := tx.Relation.Query().Where(shard.Keyed(relation.FieldOwnerID, fresh.OwnerID), relation.OtherID(fresh.OtherID)).Only(ctx)
	if ent.IsNotFound(err) {
		stored, err = &ent.Relation{}, nil
	}
	if err != nil || stored.Version >= fresh.Version {
		return err
	}
	if _, err := tx.Exec(ctx, upsertCopies(tx, fresh)); err != nil {
		return err
	}
	following, followers := moved(stored, fresh, model.Following), moved(stored, fresh, model.FollowedBy)
	if following == 0 && followers == 0 {
		return nil
	}
	return tx.User.Update().Where(owner).AddFollowingCount(following).AddFollowerCount(followers).Exec(ctx)
}

func upsertCopies(tx *shard.Tx, copies ...*ent.Relation) *entsql.InsertBuilder {
	insert := tx.SQL().Insert(relation.Table).Columns(relation.Columns...)
	for _, c := range copies {
		insert.Values(c.OwnerID, c.OtherID, c.Slot, c.Version, c.Standing, c.FollowingAt, c.FollowerAt, c.FriendAt)
	}
	return insert.OnConflict(entsql.ConflictColumns(relation.FieldOwnerID, relation.FieldOtherID), entsql.ResolveWithNewValues())
}

// moved returns 1 if the copy gains the bit, -1 if it loses it, and otherwise 0.
func moved(from, to *ent.Relation, bit model.Standing) int {
	return (int(to.Standing&bit) - int(from.Standing&bit)) / int(bit)
}
