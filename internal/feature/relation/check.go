package relation

import (
	"context"
	"fmt"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pair"
	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/ent/relationchange"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

func pairTable() audit.Table {
	return audit.Table{Name: pair.Table, Key: []string{pair.FieldLowID, pair.FieldHighID}}
}

func copyTable() audit.Table {
	return audit.Table{Name: relation.Table, Key: []string{relation.FieldOwnerID, relation.FieldOtherID}}
}

// rowsOfPairs describes a table whose key is the two users of a pair.
func rowsOfPairs(table audit.Table) audit.Rows {
	return audit.Rows{
		Table: table, Slot: func(users []id.ID) id.Slot { return key{users[0], users[1]}.pairSlot() },
		Refs: slice.Map(table.Key, func(column string) audit.Ref { return audit.Ref{Column: column, Tables: []string{user.Table}} }),
	}
}

// invariants returns the checks that `kith check` runs on pairs, copies and counts. Copies derive
// from pairs, and counts from copies, so they must be repaired in this order.
func invariants() []audit.Invariant {
	changes := audit.Rows{Table: audit.ByID(relationchange.Table), Refs: []audit.Ref{
		{Column: relationchange.FieldOwnerID, Tables: []string{user.Table}, SameSlot: true},
	}}
	return []audit.Invariant{
		{Name: "pairs", Check: rowsOfPairs(pairTable()).Check},
		{Name: "relations", Check: audit.Rows{Table: copyTable()}.Check},
		{Name: "both copies of each pair", Check: checkCopies},
		{Name: "the pair of each copy", Check: checkOrphans},
		{Name: "follower counts", Check: listCount(user.FieldFollowerCount, model.FollowedBy).Check},
		{Name: "following counts", Check: listCount(user.FieldFollowingCount, model.Following).Check},
		{Name: "relation changes", Check: changes.Check},
	}
}

func listCount(column string, bit model.Standing) audit.Derived {
	listed := fmt.Sprintf("%s & %d <> 0", relation.FieldStanding, bit)
	return audit.Derived{Table: user.Table, Column: column, Truth: audit.Counted(user.Table, relation.Table, relation.FieldOwnerID, listed)}
}

func checkCopies(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, pairTable(), func(ctx context.Context, page audit.Page) error {
		pairs, err := selectPairs(ctx, page.DB, page.Predicate())
		if err != nil {
			return err
		}
		var expected []*ent.Relation
		for _, p := range pairs {
			expected = append(expected, p.copyFor(p.Sides[0].User), p.copyFor(p.Sides[1].User))
		}
		stored, err := gatherCopies(ctx, a.Shards, slice.Map(expected, copyKey))
		if err != nil {
			return err
		}
		var suspects []suspect
		for _, c := range expected {
			if describe(stored[copyKey(c)]) != describe(c) {
				suspects = append(suspects, suspect{key: copyKey(c), version: c.Version})
			}
		}
		return confirmSuspects(ctx, a, suspects)
	})
}

func checkOrphans(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, copyTable(), func(ctx context.Context, page audit.Page) error {
		copies, err := selectCopies(ctx, page.DB, page.Predicate())
		if err != nil {
			return err
		}
		pairs, err := gatherPairs(ctx, a.Shards, slice.Map(copies, copyKey))
		if err != nil {
			return err
		}
		var suspects []suspect
		for _, c := range copies {
			if pairs[copyKey(c).pair()] == nil {
				suspects = append(suspects, suspect{key: copyKey(c)})
			}
		}
		return confirmSuspects(ctx, a, suspects)
	})
}

func gatherCopies(ctx context.Context, shards *shard.Set, keys []key) (map[key]*ent.Relation, error) {
	rows, err := shard.GatherBy(ctx, shards, keys, key.copySlot, bulk.MaxRows, readCopies)
	return byKey(rows, copyKey), err
}

// gatherPairs takes keys of copies, and returns their pairs by pair key.
func gatherPairs(ctx context.Context, shards *shard.Set, keys []key) (map[key]*Pair, error) {
	rows, err := shard.GatherBy(ctx, shards, slice.Map(keys, key.pair), key.pairSlot, bulk.MaxRows, readPairs)
	return byKey(rows, (*Pair).key), err
}
