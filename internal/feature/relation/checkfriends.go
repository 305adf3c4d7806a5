package relation

import (
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/friendrequest"
	"github.com/kith/kith/ent/receivedrequest"
	"github.com/kith/kith/ent/remark"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// friendInvariants returns the checks that `kith check` runs on friend requests and remarks.
func friendInvariants() []audit.Invariant {
	remarks := audit.Rows{Table: audit.Table{Name: remark.Table, Key: []string{remark.FieldOwnerID, remark.FieldOtherID}}, Refs: []audit.Ref{
		{Column: remark.FieldOwnerID, Tables: []string{user.Table}}, {Column: remark.FieldOtherID, Tables: []string{user.Table}},
	}}
	return []audit.Invariant{
		{Name: "friend requests", Check: rowsOfPairs(requestTable()).Check},
		{Name: "lists of friend requests", Check: audit.Owned(receivedrequest.Table, receivedrequest.FieldOwnerID, user.Table).Check},
		{Name: "the list entry of each friend request", Check: checkReceived},
		{Name: "remarks", Check: remarks.Check},
	}
}

func requestTable() audit.Table {
	return audit.Table{Name: friendrequest.Table, Key: []string{friendrequest.FieldLowID, friendrequest.FieldHighID}}
}

// checkReceived checks that each request that awaits an answer is in its recipient's list.
func checkReceived(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, requestTable(), func(ctx context.Context, page audit.Page) error {
		rows, err := selectRequests(ctx, page.DB, page.Predicate())
		if err != nil {
			return err
		}
		var expected []received
		for _, row := range rows {
			p := emptyPair(row.LowID, row.HighID)
			p.request = requestOf(row)
			if entry := p.listEntry(); entry != (received{}) {
				expected = append(expected, entry)
			}
		}
		suspects, err := unlisted(ctx, a.Shards, expected)
		if len(suspects) == 0 || err != nil {
			return err
		}
		return confirmUnlisted(ctx, a, suspects)
	})
}

// confirmUnlisted reports the entries that are still missing once the outbox has drained, and adds them if
// asked to.
func confirmUnlisted(ctx context.Context, a *audit.Audit, suspects []received) error {
	if err := a.Settle(ctx); err != nil {
		return err
	}
	missing, err := unlisted(ctx, a.Shards, suspects)
	if err != nil {
		return err
	}
	for _, entry := range missing {
		if due, err := entry.isDue(ctx, a.Shards); err != nil {
			return err
		} else if !due {
			continue
		}
		a.Differs("the friend request of user %d is not in the list of user %d", entry.Sender, entry.Recipient)
		if a.Repair {
			if err := relist(ctx, a.Shards, entry); err != nil {
				return err
			}
			a.Repaired++
		}
	}
	return nil
}

// unlisted returns those of the entries that are not stored.
func unlisted(ctx context.Context, shards *shard.Set, entries []received) ([]received, error) {
	keys := slice.Map(entries, func(r received) key { return key{r.Recipient, r.MadeAt} })
	rows, err := shard.GatherBy(ctx, shards, keys, key.copySlot, bulk.MaxRows, func(ctx context.Context, db *shard.DB, keys []key) ([]*ent.ReceivedRequest, error) {
		return db.ReceivedRequest.Query().Where(func(s *entsql.Selector) {
			s.Where(matchKeys(receivedrequest.FieldOwnerID, receivedrequest.FieldMadeAt, keys, key.copySlot))
		}).All(ctx)
	})
	stored := byKey(rows, func(row *ent.ReceivedRequest) key { return key{row.OwnerID, row.MadeAt} })
	return slices.DeleteFunc(slices.Clone(entries), func(r received) bool { return stored[key{r.Recipient, r.MadeAt}] != nil }), err
}
