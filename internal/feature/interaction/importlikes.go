package interaction

import (
	"cmp"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/like"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// ImportedLike is a like from a file, with the result of importing it.
type ImportedLike struct {
	Post, User id.ID
	// Position is the like's position in the list of likers. It must be unique among likes.
	Position id.ID

	Added bool
}

func (l *ImportedLike) slot() id.Slot { return l.Post.Slot() }

// ImportLikes adds those of the likes that are new, without events or invalidation.
// It reorders them, so that a post's row is written once and not once for each like.
func (s *Service) ImportLikes(ctx context.Context, likes []*ImportedLike) error {
	slices.SortFunc(likes, func(a, b *ImportedLike) int {
		return cmp.Or(cmp.Compare(a.Post, b.Post), cmp.Compare(a.Position, b.Position))
	})
	return bulk.Write(ctx, s.shards, likes, (*ImportedLike).slot, insertImportedLikes)
}

func insertImportedLikes(ctx context.Context, tx *shard.Tx, likes []*ImportedLike) error {
	rows := slice.Map(likes, func(l *ImportedLike) *ent.Like {
		return &ent.Like{SubjectID: l.Post, UserID: l.User, LikedAt: l.Position}
	})
	added, err := tx.InsertNew(ctx, shard.Insert(tx, rows...))
	if err == nil {
		err = markAdded(ctx, tx, likes, added)
	}
	if err != nil {
		return err
	}
	counts := bulk.Counts{}
	for _, l := range likes {
		if l.Added {
			counts[l.Post]++
		}
	}
	return counts.Add(ctx, tx, post.Table, post.FieldLikeCount, post.FieldRevision)
}

// markAdded sets Added on the likes that the insert added. It recognises them by their stored
// position, which is unique to each like.
func markAdded(ctx context.Context, tx *shard.Tx, likes []*ImportedLike, added int) error {
	at := make(map[id.ID]*ImportedLike, len(likes))
	posts, lowest, highest := make([]id.ID, len(likes)), id.Max, id.ID(0)
	for n, l := range likes {
		l.Added, at[l.Position] = added == len(likes), l
		posts[n], lowest, highest = l.Post, min(lowest, l.Position), max(highest, l.Position)
	}
	if added == 0 || added == len(likes) {
		return nil
	}
	query := tx.SQL().Select(like.FieldLikedAt).From(entsql.Table(like.Table)).Where(entsql.And(
		shard.KeyedBy(like.FieldSubjectID, slices.Compact(posts)...), entsql.GTE(like.FieldLikedAt, lowest), entsql.LTE(like.FieldLikedAt, highest)))
	var position id.ID
	return tx.Select(ctx, query, func() {
		if l := at[position]; l != nil {
			l.Added = true
		}
	}, (*int64)(&position))
}

// PreviewLikes sets Added on the likes that are not stored, and writes nothing.
func (s *Service) PreviewLikes(ctx context.Context, likes []*ImportedLike) error {
	type likeKey struct{ post, user id.ID }
	stored, err := shard.GatherBy(ctx, s.shards, likes, (*ImportedLike).slot, bulk.MaxRows,
		func(ctx context.Context, db *shard.DB, likes []*ImportedLike) (found []likeKey, err error) {
			query := db.SQL().Select(like.FieldSubjectID, like.FieldUserID).FromExpr(db.ByPrimaryKey(like.Table)).
				Where(shard.AmongPairs(like.FieldSubjectID, like.FieldUserID, likes, func(l *ImportedLike) (id.ID, id.ID, id.Slot) { return l.Post, l.User, l.slot() }))
			var row likeKey
			err = db.Select(ctx, query, func() { found = append(found, row) }, (*int64)(&row.post), (*int64)(&row.user))
			return found, err
		})
	present := make(map[likeKey]bool, len(stored))
	for _, key := range stored {
		present[key] = true
	}
	for _, l := range likes {
		l.Added = !present[likeKey{l.Post, l.User}]
	}
	return err
}
