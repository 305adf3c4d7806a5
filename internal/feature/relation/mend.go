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

// content is what a copy says. An absent one says nothing, as does that of a pair
// which no action has changed.
type content struct {
	version                                        int
	standing                                       model.Standing
	followingAt, followerAt, friendAt, requesterAt id.ID
}

func describe(c *ent.Relation) content {
	if c == nil {
		return content{}
	}
	return content{c.Version, c.Standing, c.FollowingAt, c.FollowerAt, c.FriendAt, c.RequesterAt}
}

func (c content) String() string {
	if c == (content{}) {
		return "absent"
	}
	return fmt.Sprintf("version %d with standing %d at %d/%d/%d/%d", c.version, c.standing, c.followingAt, c.followerAt, c.friendAt, c.requesterAt)
}

// suspect is a copy that did not match its pair, which was at this version.
type suspect struct {
	key
	version int

	stored content
	// due is nil if there is no pair.
	due *ent.Relation
}

// judge tells a wrong copy from one that was only on its way. Once the outbox has
// settled, a copy is at least as new as the pair that was seen; and it is never newer
// than a pair that is read after it. In between, the pair has changed again.
func judge(ctx context.Context, a *audit.Audit, suspects []suspect) error {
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
		due := describe(s.due)
		if overtaken := s.version <= s.stored.version && s.stored.version < due.version; s.stored != due && !overtaken {
			a.Differs("%s %d %d is %s, and by its pair %s", relation.Table, s.first, s.second, s.stored, due)
			wrong = append(wrong, s)
		}
	}
	if !a.Repair {
		return nil
	}
	err := bulk.Write(ctx, a.Shards, wrong, suspect.copySlot, mendCopies)
	if err == nil {
		a.Mended += len(wrong)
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
			suspects[n].due = p.copyFor(k.first)
		}
	}
	return err
}

// mendCopies leaves alone a copy that a newer change has replaced since it was judged.
// It moves no counts, which may have followed the wrong copy or the right one.
func mendCopies(ctx context.Context, tx *shard.Tx, wrong []suspect) error {
	stored, err := lockCopies(ctx, tx, slice.Map(wrong, func(s suspect) key { return s.key }))
	if err != nil {
		return err
	}
	var due []*ent.Relation
	var orphans []key
	for _, s := range wrong {
		switch {
		case describe(stored[s.key]) != s.stored:
		case s.due == nil:
			orphans = append(orphans, s.key)
		default:
			due = append(due, placed(tx, s.due, cmp.Or(stored[s.key], &ent.Relation{})))
		}
	}
	err = breakLogs(ctx, tx, slice.Map(wrong, func(s suspect) id.ID { return s.first }))
	if err == nil && len(due) > 0 {
		_, err = tx.Exec(ctx, shard.Upsert(tx, due...))
	}
	if err == nil && len(orphans) > 0 {
		_, err = tx.Relation.Delete().Where(func(s *entsql.Selector) {
			s.Where(matchKeys(relation.FieldOwnerID, relation.FieldOtherID, orphans, key.copySlot))
		}).Exec(ctx)
	}
	return err
}
