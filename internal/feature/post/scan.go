package post

import (
	"context"
	"fmt"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// AnyKind asks for posts of every kind, and for those without one.
const AnyKind = ""

// timelineIndex returns the index that lists an author's posts of a kind, and the condition on its rows.
func timelineIndex(kind string) (index, filter string) {
	if kind == AnyKind {
		return "post_author_id_id_slot", "TRUE"
	}
	return "post_author_id_kind_key_id_slot", fmt.Sprintf("%s = %d", post.FieldKindKey, id.Hash(kind))
}

// ScanPublic returns the newest PUBLIC posts below an id, with their authors. It reads up to limit
// posts from each shard. The result ends where the first shard reaches that limit, so it has no
// gaps.
func (s *Service) ScanPublic(ctx context.Context, below id.ID, limit int) (model.Run, error) {
	heads, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*model.Run, error) {
		entries, err := readEntries(ctx, db, db.SQL().Select(post.FieldID, post.FieldSourceID).FromExpr(db.ByIndex(post.Table, "post_audience_id_author_id")).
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

// ScanTimelines reads ranges of authors' posts of one kind from the database.
func (s *Service) ScanTimelines(ctx context.Context, kind string, ranges []model.Range) ([]model.Run, error) {
	index, filter := timelineIndex(kind)
	runs, err := s.shards.Scan(ctx, shard.List{
		Table: post.Table, Owner: post.FieldSourceID, Position: post.FieldID, Item: post.FieldID, Index: index, Filter: filter, Settled: true,
	}, ranges)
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

// ScanAll returns a range of all posts, deleted ones too.
func (s *Service) ScanAll(ctx context.Context, r model.Range) (model.Run, error) {
	return s.shards.ScanIDs(ctx, post.Table, r, shard.AllRows)
}
