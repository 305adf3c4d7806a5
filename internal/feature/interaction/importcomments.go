package interaction

import (
	"context"
	"maps"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/comment"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// ImportedComment is a comment from a file. One that is deleted has no content, and is stored so that its
// replies have a parent.
type ImportedComment struct {
	model.Comment
	Key bulk.Key
}

// Check refuses a text that AddComment would refuse.
func (c *ImportedComment) Check() error {
	return text.Characters(commentCharacters).Check("text", c.Text)
}

// Repeats reports whether c is the same comment as one that was imported earlier. If either is deleted,
// the texts are not compared, and a deleted c may lack its author.
func (c *ImportedComment) Repeats(earlier *model.Comment) bool {
	return c.Post == earlier.Post && (c.Author == earlier.Author || c.Author == 0) && (earlier.Deleted || c.Deleted || c.Text == earlier.Text)
}

// StoredComments returns the comments from the database.
func (s *Service) StoredComments(ctx context.Context, ids []id.ID) (map[id.ID]*model.Comment, error) {
	return shard.ByID(s.shards, readComments, toComment)(ctx, ids)
}

// ImportComments stores checked comments with their keys, without events or invalidation. A reply must come
// after the comment that it answers. The caller binds their files afterwards.
func (s *Service) ImportComments(ctx context.Context, comments []*ImportedComment) error {
	if err := s.pipeline.MarkUp(ctx, content.Context{}, slice.Map(comments, func(c *ImportedComment) *model.Content { return &c.Content })...); err != nil {
		return err
	}
	return bulk.Write(ctx, s.shards, comments, func(c *ImportedComment) id.Slot { return c.ID.Slot() }, insertImportedComments)
}

func insertImportedComments(ctx context.Context, tx *shard.Tx, comments []*ImportedComment) error {
	if err := bulk.Keep(ctx, tx, comments, func(c *ImportedComment) (id.ID, bulk.Key) { return c.ID, c.Key }); err != nil {
		return err
	}
	rows, counts := make([]*ent.Comment, len(comments)), bulk.Counts{}
	for n, c := range comments {
		rows[n] = toCommentRow(&c.Comment)
		rows[n].Deleted = c.Deleted
		if !c.Deleted {
			counts[c.Post]++
		}
	}
	if err := bulk.Insert(ctx, tx, rows, shard.Insert); err != nil {
		return err
	}
	return counts.Add(ctx, tx, post.Table, post.FieldCommentCount, post.FieldRevision)
}

// AmendComments gives stored comments the parent, custom data and files that they lack and that their amended
// versions have. If such a version is deleted, so is the comment afterwards. It emits no event and invalidates
// nothing, and the caller binds the files afterwards.
func (s *Service) AmendComments(ctx context.Context, amended map[id.ID]*model.Comment) error {
	return bulk.Write(ctx, s.shards, slices.Sorted(maps.Keys(amended)), id.ID.Slot, func(ctx context.Context, tx *shard.Tx, ids []id.ID) error {
		rows, err := tx.Comment.Query().Where(shard.Keyed(comment.FieldID, ids...), comment.Deleted(false), shard.Locked).All(ctx)
		for n := 0; n < len(rows) && err == nil; n++ {
			err = amendComment(ctx, tx, rows[n], amended[rows[n].ID])
		}
		if err != nil {
			return err
		}
		return bulk.Insert(ctx, tx, rows, shard.Upsert)
	})
}

func amendComment(ctx context.Context, tx *shard.Tx, row *ent.Comment, amended *model.Comment) error {
	if amended.Deleted {
		media.Release(tx, model.MediaIDs(model.Unpack[model.Media](row.Media)), media.AddressLifetime)
		row.Deleted, row.Text, row.Entities, row.Media, row.Custom = true, "", nil, nil, nil
		return countComments(ctx, tx, row.PostID, -1)
	}
	wanted := toCommentRow(amended)
	if row.ReplyToID == 0 {
		row.ReplyToID, row.AnsweredID = wanted.ReplyToID, wanted.AnsweredID
	}
	if len(row.Custom) == 0 {
		row.Custom = wanted.Custom
	}
	if len(row.Media) == 0 {
		row.Media = wanted.Media
	}
	return nil
}
