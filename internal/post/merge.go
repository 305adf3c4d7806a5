package post

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/shard"
)

const (
	// manyAuthors is from how many in one shard a scan looks at the nearest posts first.
	manyAuthors = 100
	// postInterval is a guess at how seldom an author posts. It changes only the speed.
	postInterval = 30 * 24 * time.Hour
	// A reach that falls short grows by reachGrowth, and the last of maxScans has no bound.
	reachGrowth = 8
	maxScans    = 3
)

// ScanMerged answers a range of the authors' timelines taken as one list, from
// the database. It fails if any of their shards does.
func (s *Service) ScanMerged(ctx context.Context, authors []id.ID, r model.Range) (model.Run, error) {
	entries, err := shard.Gather(ctx, s.shards, authors, func(ctx context.Context, db *shard.DB, authors []id.ID) ([]model.Entry, error) {
		return shard.ReadSettled(s.shards, db, r.Below, func(db *shard.DB) ([]model.Entry, error) {
			if len(authors) < manyAuthors {
				return scanSpan(ctx, db, authors, r)
			}
			return scanNearestFirst(ctx, db, authors, r)
		})
	})
	return shard.Cut(r, entries), err
}

// scanNearestFirst keeps a long history from costing anything. A database sorts all
// that the authors wrote in a span, so the span starts just long enough.
func scanNearestFirst(ctx context.Context, db *shard.DB, authors []id.ID, rest model.Range) (found []model.Entry, err error) {
	var start id.ID
	nearest := db.SQL().Select(post.FieldID).From(entsql.Table(post.Table))
	if err := db.Select(ctx, ordered(nearest, rest).Limit(1), func() {}, (*int64)(&start)); err != nil || start == 0 {
		return nil, err
	}
	reach := postInterval / time.Duration(len(authors)) * time.Duration(rest.Limit+1)
	for scans := 1; ; scans, reach = scans+1, reach*reachGrowth {
		span := rest
		if scans < maxScans && rest.Ascending {
			span.Below = min(rest.Below, id.First(start.Time().Add(reach)))
		} else if scans < maxScans {
			span.Above = max(rest.Above, id.First(start.Time().Add(-reach)))
		}
		entries, err := scanSpan(ctx, db, authors, span)
		if found = append(found, entries...); err != nil || len(found) > rest.Limit || span == rest {
			return found, err
		}
		if rest.Ascending {
			rest.Above = span.Below - 1
		} else {
			rest.Below = span.Above + 1
		}
	}
}

func scanSpan(ctx context.Context, db *shard.DB, authors []id.ID, r model.Range) ([]model.Entry, error) {
	query := db.SQL().Select(post.FieldID, post.FieldAuthorID).FromExpr(db.ByIndex(post.Table, "post_author_id_id_slot")).
		Where(shard.KeyedBy(post.FieldAuthorID, authors...))
	return readEntries(ctx, db, ordered(query, r).Limit(r.Limit+1))
}

func ordered(query *entsql.Selector, r model.Range) *entsql.Selector {
	return query.Where(entsql.And(entsql.GT(post.FieldID, r.Above), entsql.LT(post.FieldID, r.Below))).
		OrderExpr(entsql.Expr(post.FieldID + " " + shard.Direction(r)))
}
