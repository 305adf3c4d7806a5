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

// ScanPublic returns the newest PUBLIC posts below an id, with their authors: up to limit of each
// shard's, down to where one of those has more.
func (s *Service) ScanPublic(ctx context.Context, below id.ID, limit int) (model.Run, error) {
	heads, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*model.Run, error) {
		entries, err := readEntries(ctx, db, db.SQL().Select(post.FieldID, post.FieldAuthorID).FromExpr(db.ByIndex(post.Table, "post_audience_id_author_id")).
			Where(entsql.And(entsql.EQ(post.FieldAudience, model.AudiencePublic), entsql.LT(post.FieldID, below))).OrderBy(entsql.Desc(post.FieldID)).Limit(limit))
		return []*model.Run{{Entries: entries, More: len(entries) == limit}}, err
	})
	if err != nil {
		return model.Run{}, err
	}
	return model.Merge(heads), nil
}

func readEntries(ctx context.Context, db *shard.DB, query *entsql.Selector) (entries []model.Entry, err error) {
	var found, author id.ID
	err = db.Select(ctx, query, func() { entries = append(entries, model.Entry{Position: found, Item: found, Author: author}) }, (*int64)(&found), (*int64)(&author))
	return entries, err
}

func (s *Service) scanTimelines(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
	runs, err := s.shards.Scan(ctx, shard.List{Table: post.Table, Owner: post.FieldAuthorID, Position: post.FieldID, Item: post.FieldID, Settled: true}, ranges)
	if err != nil {
		return nil, err
	}
	for n, r := range ranges {
		for e := range runs[n].Entries {
			runs[n].Entries[e].Author = r.Owner
		}
	}
	return runs, nil
}
