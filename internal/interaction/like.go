package interaction

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/comment"
	"github.com/kith/kith/ent/like"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/shard"
)

const votesPerCommit = 500

// Liked is the event of new likes.
const Liked outbox.Topic[Likes] = "interaction.liked"

// Likes are users who like one subject; some may have liked it before.
type Likes struct {
	Subject Subject `json:"subject"`
	Users   []id.ID `json:"users"`
}

// Subject is a post, or a comment on it.
type Subject struct {
	Post    id.ID `json:"post"`
	Comment id.ID `json:"comment,omitempty"`
	Author  id.ID `json:"author"`
}

func (s Subject) id() id.ID { return cmp.Or(s.Comment, s.Post) }

type vote struct {
	user  id.ID
	likes bool
}

// LikePost sets whether the viewer likes a post that they see.
func (s *Service) LikePost(ctx context.Context, gate Gate, target id.ID, likes bool) error {
	seen, err := gate.VisiblePost(ctx, target)
	if err != nil {
		return err
	}
	return s.vote(ctx, gate, Subject{Post: seen.ID, Author: seen.Author}, likes)
}

// LikeComment sets whether the viewer likes a comment that they see.
func (s *Service) LikeComment(ctx context.Context, gate Gate, target id.ID, likes bool) error {
	seen, err := gate.VisibleComment(ctx, target)
	if err != nil {
		return err
	}
	return s.vote(ctx, gate, Subject{Post: seen.Post, Comment: seen.ID, Author: seen.Author}, likes)
}

// vote shares a commit with the other votes on the subject, so that a popular
// post's row is locked once for each batch and not once for each like.
func (s *Service) vote(ctx context.Context, gate Gate, subject Subject, likes bool) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	return s.votes.Do(ctx, subject, vote{viewer, likes})
}

func (s *Service) commitVotes(ctx context.Context, subject Subject, votes []vote) error {
	likers, unlikers := tally(votes)
	return s.outbox.Write(ctx, subject.id().Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		added, err := addLikes(ctx, tx.Tx, subject.id(), likers)
		if err != nil {
			return err
		}
		removed, err := removeLikes(ctx, tx.Tx, subject.id(), unlikers)
		if err != nil {
			return err
		}
		if added > 0 {
			Liked.Emit(tx, Likes{subject, likers})
		}
		tx.Stale(cache.Likes.OfEach(likers)...)
		tx.Stale(cache.Likes.OfEach(unlikers)...)
		if exists, err := countLikes(ctx, tx, subject, added, removed); !exists {
			return cmp.Or[error](err, fault.Missing("post"))
		}
		return nil
	})
}

// tally keeps each user's last vote.
func tally(votes []vote) (likers, unlikers []id.ID) {
	last := make(map[id.ID]int, len(votes))
	for n, v := range votes {
		last[v.user] = n
	}
	for n, v := range votes {
		switch {
		case last[v.user] != n:
		case v.likes:
			likers = append(likers, v.user)
		default:
			unlikers = append(unlikers, v.user)
		}
	}
	return likers, unlikers
}

func addLikes(ctx context.Context, tx *shard.Tx, subject id.ID, users []id.ID) (int, error) {
	if len(users) == 0 {
		return 0, nil
	}
	insert := tx.SQL().Insert(like.Table).Columns(like.FieldSubjectID, like.FieldUserID, like.FieldSlot, like.FieldLikedAt)
	for _, user := range users {
		insert.Values(subject, user, tx.Slot, tx.NewID())
	}
	return tx.InsertNew(ctx, insert)
}

func removeLikes(ctx context.Context, tx *shard.Tx, subject id.ID, users []id.ID) (int, error) {
	if len(users) == 0 {
		return 0, nil
	}
	return tx.Like.Delete().Where(shard.Keyed(like.FieldSubjectID, subject), like.UserIDIn(users...)).Exec(ctx)
}

// countLikes finds out that the subject has been erased since the gate saw it.
func countLikes(ctx context.Context, tx *outbox.Tx, subject Subject, added, removed int) (exists bool, err error) {
	stale, update := cache.Post, tx.SQL().Update(post.Table).Add(post.FieldRevision, 1)
	if subject.Comment != 0 {
		stale, update = cache.Comment, tx.SQL().Update(comment.Table)
	}
	if tx.Stale(stale.Of(subject.id())); added == 0 && removed == 0 {
		return true, nil
	}
	changed, err := tx.Exec(ctx, update.Add(post.FieldLikeCount, added-removed).Where(shard.KeyedBy(post.FieldID, subject.id())))
	// MySQL does not count a row that stays as it was; but then a like was there to remove.
	return err == nil && (changed == 1 || removed > 0), err
}
