package relation

import (
	"cmp"
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// copyPair updates both users' copies of the pair. Their circles are invalidated only afterwards.
// That discards any inbox that was built in between, when new posts may not yet have been pushed to
// it.
func (s *Service) copyPair(ctx context.Context, change Change) error {
	var both errgroup.Group
	for _, side := range change.Pair.Sides {
		both.Go(func() error {
			return s.shards.Tx(ctx, side.User.Slot(), func(ctx context.Context, tx *shard.Tx) error {
				moves, err := storeCopies(ctx, tx, []*ent.Relation{change.Pair.copyFor(side.User)})
				if err != nil {
					return err
				}
				return s.log(ctx, tx, side.User, moves)
			})
		})
	}
	return both.Wait()
}

// storeCopies stores each copy that is newer than the stored one. It updates the owners' counts in
// the same transaction, so that they always match the lists. It returns who joined and left the
// following and followers lists.
func storeCopies(ctx context.Context, tx *shard.Tx, copies []*ent.Relation) (moves []Move, err error) {
	stored, err := lockCopies(ctx, tx, slice.Map(copies, copyKey))
	if err != nil {
		return nil, err
	}
	var newer []*ent.Relation
	following, followers := bulk.Counts{}, bulk.Counts{}
	for _, fresh := range copies {
		old := cmp.Or(stored[copyKey(fresh)], &ent.Relation{})
		if old.Version >= fresh.Version {
			continue
		}
		newer = append(newer, withOwnPositions(tx, fresh, old))
		note := func(list model.RelationList, bit model.Standing, counts bulk.Counts, from, to id.ID) {
			// A user whose position merely changed is logged too. Otherwise a client that is paging
			// down the list would miss them.
			if by := countChange(old, fresh, bit); by != 0 || from != to {
				counts[fresh.OwnerID] += by
				moves = append(moves, Move{owner: fresh.OwnerID, List: list, User: fresh.OtherID, Joined: to != 0})
			}
		}
		note(model.FollowingList, model.Following, following, old.FollowingAt, fresh.FollowingAt)
		note(model.FollowersList, model.FollowedBy, followers, old.FollowerAt, fresh.FollowerAt)
	}
	if len(newer) == 0 {
		return nil, nil
	}
	tx.Queue(shard.Upsert(tx, newer...))
	if err := following.Add(ctx, tx, user.Table, user.FieldFollowingCount); err != nil {
		return nil, err
	}
	return moves, followers.Add(ctx, tx, user.Table, user.FieldFollowerCount)
}

// withOwnPositions sets a copy's positions in the blocked, muted and hidden lists, and keeps those
// that the old copy had. Only the owner has these lists, so the pair stores no positions for them.
func withOwnPositions(tx *shard.Tx, fresh, old *ent.Relation) *ent.Relation {
	place := func(bit model.Standing, earlier id.ID) id.ID {
		switch {
		case !fresh.Standing.Has(bit):
			return 0
		case earlier != 0:
			return earlier
		}
		return tx.NewID()
	}
	fresh.BlockingAt, fresh.MutingAt, fresh.HidingAt = place(model.Blocking, old.BlockingAt), place(model.Muting, old.MutingAt), place(model.Hiding, old.HidingAt)
	return fresh
}

// lockCopies locks the owners' user rows, and reads the copies. It cannot lock the copies
// themselves, because they may not exist yet.
func lockCopies(ctx context.Context, tx *shard.Tx, keys []key) (map[key]*ent.Relation, error) {
	owners := slices.Compact(slice.Map(keys, func(k key) id.ID { return k.first }))
	if _, err := tx.User.Query().Where(shard.Keyed(user.FieldID, owners...), shard.Locked).IDs(ctx); err != nil {
		return nil, err
	}
	rows, err := readCopies(ctx, tx.DB, keys)
	return byKey(rows, copyKey), err
}

// countChange returns 1 if the copy gains the bit, -1 if it loses it, and otherwise 0.
func countChange(from, to *ent.Relation, bit model.Standing) int {
	return (int(to.Standing&bit) - int(from.Standing&bit)) / int(bit)
}
