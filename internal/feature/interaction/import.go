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
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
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

// ImportLikes adds those of the likes that are new, without events or invalidation.
// It reorders them, so that a post's row is written once and not once for each like.
func (s *Service) ImportLikes(ctx context.Context, likes []*ImportedLike) error {
	slices.SortFunc(likes, func(a, b *ImportedLike) int {
		return cmp.Or(cmp.Compare(a.Post, b.Post), cmp.Compare(a.Position, b.Position))
	})
	return bulk.Write(ctx, s.shards, likes, func(l *ImportedLike) id.Slot { return l.Post.Slot() }, insertImportedLikes)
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

// ImportedComment is a comment from a file.
type ImportedComment struct {
	model.Comment
	Key bulk.Key
}

// Check refuses a text that AddComment would refuse.
func (c *ImportedComment) Check() error {
	return text.Characters(commentCharacters).Require("text", c.Text)
}

// Repeats reports whether c is the same comment as one that was imported earlier. If that one has
// been deleted since, the texts are not compared.
func (c *ImportedComment) Repeats(earlier *model.Comment) bool {
	return c.Post == earlier.Post && c.Author == earlier.Author && (earlier.Deleted || c.Text == earlier.Text)
}

// StoredComments returns the comments from the database.
func (s *Service) StoredComments(ctx context.Context, ids []id.ID) (map[id.ID]*model.Comment, error) {
	return shard.ByID(s.shards, readComments, toComment)(ctx, ids)
}

// ImportComments stores checked comments with their keys, without events or
// invalidation. A reply must come after the comment that it answers.
func (s *Service) ImportComments(ctx context.Context, comments []*ImportedComment) error {
	if err := s.pipeline.MarkUp(ctx, nil, slice.Map(comments, func(c *ImportedComment) *model.Content { return &c.Content })...); err != nil {
		return err
	}
	return bulk.Write(ctx, s.shards, comments, func(c *ImportedComment) id.Slot { return c.ID.Slot() }, insertImportedComments)
}

func insertImportedComments(ctx context.Context, tx *shard.Tx, comments []*ImportedComment) error {
	if err := bulk.Keep(ctx, tx, comments, func(c *ImportedComment) (id.ID, bulk.Key) { return c.ID, c.Key }); err != nil {
		return err
	}
	rows := slice.Map(comments, func(c *ImportedComment) *ent.Comment { return toCommentRow(&c.Comment) })
	if err := bulk.Insert(ctx, tx, rows, shard.Insert); err != nil {
		return err
	}
	counts := bulk.Counts{}
	for _, c := range comments {
		counts[c.Post]++
	}
	return counts.Add(ctx, tx, post.Table, post.FieldCommentCount, post.FieldRevision)
}
