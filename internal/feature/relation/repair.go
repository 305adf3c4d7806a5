package relation

import (
	"cmp"
	"context"
	"fmt"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// copyContent is the part of a copy that is compared with its pair. It is zero for a missing copy,
// and also for the copy of a pair that no action has changed.
type copyContent struct {
	version                                        int
	standing                                       model.Standing
	followingAt, followerAt, friendAt, requesterAt id.ID
}

func describe(c *ent.Relation) copyContent {
	if c == nil {
		return copyContent{}
	}
	return copyContent{c.Version, c.Standing, c.FollowingAt, c.FollowerAt, c.FriendAt, c.RequesterAt}
}

func (c copyContent) String() string {
	if c == (copyContent{}) {
		return "absent"
	}
	return fmt.Sprintf("version %d with standing %d at %d/%d/%d/%d", c.version, c.standing, c.followingAt, c.followerAt, c.friendAt, c.requesterAt)
}

// suspect is a copy that did not match its pair when first read. version is the pair's version at
// that time.
type suspect struct {
	key
	version int

	stored copyContent
	// expected is the copy that the pair calls for, or nil if there is no pair.
	expected *ent.Relation
}

// confirmSuspects separates wrong copies from those that were only waiting for an update. It
// reports the wrong ones, and repairs them if asked to.
//
// It waits for the outbox, and then reads each copy and after it the pair. A correct copy is then
// at least as new as the pair that was first seen, and no newer than the pair just read. If it is
// in that range but older than the pair just read, the pair has simply changed again.
func confirmSuspects(ctx context.Context, a *audit.Audit, suspects []suspect) error {
	if len(suspects) == 0 {
		return nil
	}
	if err := a.Settle(ctx); err != nil {
		return err
	}
	if err := reread(ctx, a.Shards, suspects); err != nil {
		return err
	}
	var wrong []suspect
	for _, s := range suspects {
		expected := describe(s.expected)
		changedAgain := s.version <= s.stored.version && s.stored.version < expected.version
		if s.stored != expected && !changedAgain {
			a.Differs("%s %d %d is %s, and by its pair %s", relation.Table, s.first, s.second, s.stored, expected)
			wrong = append(wrong, s)
		}
	}
	if !a.Repair {
		return nil
	}
	err := bulk.Write(ctx, a.Shards, wrong, suspect.copySlot, repairCopies)
	if err == nil {
		a.Repaired += len(wrong)
	}
	return err
}

func reread(ctx context.Context, shards *shard.Set, suspects []suspect) error {
	keys := slice.Map(suspects, func(s suspect) key { return s.key })
	copies, err := gatherCopies(ctx, shards, keys)
	if err != nil {
		return err
	}
	pairs, err := gatherPairs(ctx, shards, keys)
	for n, k := range keys {
		suspects[n].stored = describe(copies[k])
		if p := pairs[k.pair()]; p != nil {
			suspects[n].expected = p.copyFor(k.first)
		}
	}
	return err
}

// repairCopies rewrites or deletes the wrong copies, except those that have changed since they were
// confirmed. It does not adjust the counts, because it cannot know whether they agree with the
// wrong copy or the right one.
func repairCopies(ctx context.Context, tx *shard.Tx, wrong []suspect) error {
	stored, err := lockCopies(ctx, tx, slice.Map(wrong, func(s suspect) key { return s.key }))
	if err != nil {
		return err
	}
	var expected []*ent.Relation
	var orphans []key
	for _, s := range wrong {
		switch {
		case describe(stored[s.key]) != s.stored:
		case s.expected == nil:
			orphans = append(orphans, s.key)
		default:
			expected = append(expected, withOwnPositions(tx, s.expected, cmp.Or(stored[s.key], &ent.Relation{})))
		}
	}
	err = breakLogs(ctx, tx, slice.Map(wrong, func(s suspect) id.ID { return s.first }))
	if err == nil && len(expected) > 0 {
		_, err = tx.Exec(ctx, shard.Upsert(tx, expected...))
	}
	if err == nil && len(orphans) > 0 {
		_, err = tx.Relation.Delete().Where(func(s *entsql.Selector) {
			s.Where(matchKeys(relation.FieldOwnerID, relation.FieldOtherID, orphans, key.copySlot))
		}).Exec(ctx)
	}
	return err
}
