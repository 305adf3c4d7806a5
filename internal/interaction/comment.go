package interaction

import (
	"cmp"
	"context"
	"fmt"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/comment"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/receipt"
	"github.com/kith/kith/internal/shard"
	"github.com/kith/kith/internal/text"
)

const commentCharacters = 512

// Commented is the event of a new comment.
const Commented outbox.Topic[NewComment] = "interaction.commented"

// NewComment names a comment and those whom it concerns.
type NewComment struct {
	Comment    id.ID `json:"comment"`
	Author     id.ID `json:"author"`
	Post       id.ID `json:"post"`
	PostAuthor id.ID `json:"postAuthor"`
	// Answered is the author of the comment replied to, if they saw the post then.
	Answered id.ID `json:"answered,omitempty"`
}

func readComments(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Comment, error) {
	return db.Comment.Query().Where(shard.Keyed(comment.FieldID, ids...)).All(ctx)
}

func toComment(row *ent.Comment) (id.ID, *model.Comment) {
	return row.ID, &model.Comment{
		ID: row.ID, Post: row.PostID, Author: row.AuthorID, ReplyTo: row.ReplyToID,
		Text: row.Text, Deleted: row.Deleted, LikeCount: row.LikeCount,
	}
}

// CommentDraft is a comment to be.
type CommentDraft struct {
	Post           id.ID
	ReplyTo        *id.ID
	Text           string
	IdempotencyKey *string
}

func checkComment(body string) error { return text.Characters(commentCharacters).Require("text", body) }

// AddComment stores the viewer's comment on a post that they see, and returns its id.
func (s *Service) AddComment(ctx context.Context, gate Gate, draft CommentDraft) (created id.ID, err error) {
	author, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, checkComment(draft.Text)); err != nil {
		return 0, err
	}
	on, err := gate.VisiblePost(ctx, draft.Post)
	if err != nil {
		return 0, err
	}
	// This refusal waits for the receipt: a retry gets its first result even if
	// the comment that it answers has gone since.
	answered, refusal := whomAnswered(ctx, gate, on, draft.ReplyTo)
	replyTo := *cmp.Or(draft.ReplyTo, new(id.ID))
	attempt := receipt.Attempt{Key: draft.IdempotencyKey, User: author, Within: on.ID, Input: fmt.Appendf(nil, "%d %s", replyTo, draft.Text)}

	err = s.outbox.Write(ctx, on.ID.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		created, err = receipt.Once(ctx, tx.Tx, attempt, func(fresh id.ID) error {
			if refusal != nil {
				return refusal
			}
			Commented.Emit(tx, NewComment{Comment: fresh, Author: author, Post: on.ID, PostAuthor: on.Author, Answered: answered})
			tx.Signal(cache.PostComment.Of(on.ID), fresh)
			if err := countComments(ctx, tx.Tx, on.ID, 1); err != nil {
				return err
			}
			return insertComment(ctx, tx.Tx, model.Comment{ID: fresh, Post: on.ID, Author: author, ReplyTo: replyTo, Text: draft.Text})
		})
		tx.Stale(cache.Comment.Of(created), cache.Post.Of(on.ID))
		return err
	})
	return created, err
}

// insertComment runs under the post's lock, and so can tell for sure whether the comment
// that it answers has been erased.
func insertComment(ctx context.Context, tx *shard.Tx, c model.Comment) error {
	if c.ReplyTo != 0 {
		if exists, err := tx.Comment.Query().Where(shard.Keyed(comment.FieldID, c.ReplyTo), shard.Locked).Exist(ctx); !exists {
			return cmp.Or[error](err, fault.Missing("comment"))
		}
	}
	tx.Queue(tx.SQL().Insert(comment.Table).
		Columns(comment.FieldID, comment.FieldSlot, comment.FieldPostID, comment.FieldAuthorID, comment.FieldReplyToID, comment.FieldText).
		Values(c.ID, tx.Slot, c.Post, c.Author, c.ReplyTo, c.Text))
	return nil
}

func whomAnswered(ctx context.Context, gate Gate, on *model.Post, replyTo *id.ID) (id.ID, error) {
	if replyTo == nil {
		return 0, nil
	}
	parent, err := gate.VisibleComment(ctx, *replyTo)
	if err != nil {
		return 0, err
	}
	if parent.Post != on.ID {
		return 0, fault.BadInput("replyToId", "replyToId names a comment on another post.")
	}
	if sees, err := gate.ShowsTo(ctx, parent.Author, on); !sees {
		return 0, err
	}
	return parent.Author, nil
}

// countComments fails if the post has been erased since the gate saw it.
func countComments(ctx context.Context, tx *shard.Tx, on id.ID, added int) error {
	changed, err := tx.Post.Update().Where(shard.Keyed(post.FieldID, on)).AddCommentCount(added).AddRevision(1).Save(ctx)
	if err == nil && changed == 0 {
		return fault.Missing("post")
	}
	return err
}

// DeleteComment erases a comment's text and takes it off its post, whose id it
// returns. The comment's author and the post's may do so, and may repeat it.
func (s *Service) DeleteComment(ctx context.Context, gate Gate, target id.ID) (id.ID, error) {
	on, err := s.mayDelete(ctx, gate, target)
	if fault.Is(err, fault.NotFound) {
		return 0, fault.Missing("comment")
	} else if err != nil {
		return 0, err
	}
	return on, s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Comment.Of(target), cache.Post.Of(on))
		deleted, err := tx.Comment.Update().Where(shard.Keyed(comment.FieldID, target), comment.Deleted(false)).SetDeleted(true).SetText("").Save(ctx)
		if deleted == 0 {
			return err
		}
		return countComments(ctx, tx.Tx, on, -1)
	})
}

func (s *Service) mayDelete(ctx context.Context, gate Gate, target id.ID) (on id.ID, err error) {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return 0, err
	}
	rows, err := readComments(ctx, s.shards.For(target.Slot()), []id.ID{target})
	if len(rows) == 0 {
		return 0, cmp.Or[error](err, fault.Missing("comment"))
	}
	seen, err := gate.VisiblePost(ctx, rows[0].PostID)
	if err != nil {
		return 0, err
	}
	entitled := viewer == rows[0].AuthorID || viewer == seen.Author
	if entitled && rows[0].Deleted {
		return seen.ID, nil
	}
	if _, err := gate.VisibleComment(ctx, target); err != nil || entitled {
		return seen.ID, err
	}
	return 0, fault.New(fault.Forbidden, "Only a comment's author or the post's may delete it.")
}
