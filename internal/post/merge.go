package post

import (
	"context"
	"fmt"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/shard"
)

// ScanMerged answers a range of the authors' timelines taken as one list, from
// the database. It fails if any of their shards does.
func (s *Service) ScanMerged(ctx context.Context, authors []id.ID, r model.Range) (model.Run, error) {
	entries, err := shard.Gather(ctx, s.shards, authors, func(ctx context.Context, db *shard.DB, authors []id.ID) (entries []model.Entry, err error) {
		query := db.SQL().Select(post.FieldID, post.FieldAuthorID).From(entsql.Table(post.Table)).
			Where(entsql.And(shard.KeyedBy(post.FieldAuthorID, authors...), entsql.GT(post.FieldID, r.Above), entsql.LT(post.FieldID, r.Below))).
			OrderExpr(entsql.Expr(fmt.Sprintf("%s %s", post.FieldID, shard.Direction(r)))).Limit(r.Limit + 1)
		var found, author int64
		err = db.Select(ctx, query, func() {
			entries = append(entries, model.Entry{Position: id.ID(found), Item: id.ID(found), Author: id.ID(author)})
		}, &found, &author)
		return entries, err
	})
	return shard.Cut(r, entries), err
}
