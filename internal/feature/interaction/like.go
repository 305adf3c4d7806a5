package interaction

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/comment"
	"github.com/kith/kith/ent/like"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const votesPerCommit = 500

// Liked is the event of new likes.
const Liked outbox.Topic[Likes] = "interaction.liked"

// Likes is the payload of Liked: users who liked one subject. Some may have liked it already.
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

func (s Subject) global() id.Global {
	if s.Comment != 0 {
		return id.Comment.Of(s.Comment)
	}
	return id.Post.Of(s.Post)
}

func (s Subject) table() string {
	if s.Comment != 0 {
		return comment.Table
	}
	return post.Table
}

// vote is one user's request to like a subject, or to remove their like.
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
	if err == nil && likes { // Removing a like needs no permission.
		err = gate.MayInteract(ctx, subject.Post)
	}
	if err != nil {
		return err
	}
	return s.votes.Do(ctx, subject, vote{viewer, likes})
}

// ballot is the votes on one subject that commit together.
type ballot struct {
	subject          Subject
	likers, unlikers []id.ID
}

func (s *Service) commitVotes(ctx context.Context, subject Subject, votes []vote) error {
	b := ballot{subject: subject}
	b.likers, b.unlikers = tally(votes)
	return s.likes.Write(ctx, subject.id().Slot(), b)
}

func (s *Service) countBallot(ctx context.Context, tx *outbox.Tx, b ballot) error {
	subject, likers := b.subject, b.likers
	// Assume that every like is new, as most are, and correct the count below if not. Updating
	// the count first saves a round trip, and locks the subject.
	countLikes(tx, subject, len(likers), 1)
	added, err := addLikes(ctx, tx, subject, likers)
	if err != nil {
		return err
	}
	removed, err := takeBackLikes(ctx, tx, subject, b.unlikers)
	if err != nil {
		return err
	}
	if added > 0 {
		Liked.Emit(tx, Likes{subject, likers})
	}
	if removed > 0 {
		tx.Signal(cache.FewerUnread.Of(subject.Author), subject.id())
	}
	if subject.Comment != 0 && added+removed > 0 {
		tx.Signal(cache.CommentChanged.Of(subject.Post), subject.Comment)
	}
	s.staleLikers(tx, slices.Concat(likers, b.unlikers))
	if added == 0 && removed == 0 {
		countLikes(tx, subject, -len(likers), -1)
	} else if miscounted := len(likers) - added + removed; miscounted != 0 {
		countLikes(tx, subject, -miscounted, 0)
	}
	return nil
}

// staleLikers invalidates what the users have liked on the transaction's shard.
func (s *Service) staleLikers(tx *outbox.Tx, users []id.ID) {
	tx.StalePart(s.likesPart(s.shards.For(tx.Slot)), cache.Likes.OfEach(users)...)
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

// addLikes inserts the likes and returns how many were new. The insert takes the subject's id from
// a subquery on its row, so it fails if the subject has been erased since the gate checked it.
func addLikes(ctx context.Context, tx *outbox.Tx, subject Subject, users []id.ID) (int, error) {
	if len(users) == 0 {
		return 0, nil
	}
	rows := slice.Map(users, func(user id.ID) *ent.Like { return &ent.Like{UserID: user, LikedAt: tx.NewID()} })
	stored := shard.Column(subject.table(), post.FieldID, subject.id())
	added, err := tx.InsertNew(ctx, shard.InsertComputed(tx.Tx, rows, like.FieldSubjectID, func(int) string { return stored }))
	if shard.IsNullViolation(err) {
		return 0, fault.Missing("post")
	}
	tx.Count(model.NewLikes, added)
	if err != nil || added == 0 || !tx.Recording() {
		return added, err
	}
	if added < len(users) { // Only then is a query needed to tell whose likes are new.
		positions := slice.Map(rows, func(row *ent.Like) id.ID { return row.LikedAt })
		users, err = likersWhere(ctx, tx.Tx, subject, users, like.LikedAtIn(positions...))
	}
	for _, user := range users {
		tx.Record(model.LikeCreated, user, subject.global())
	}
	return added, err
}

// takeBackLikes is removeLikes that also records the likes that it removes. The subject must be locked.
func takeBackLikes(ctx context.Context, tx *outbox.Tx, subject Subject, users []id.ID) (removed int, err error) {
	if len(users) > 1 && tx.Recording() { // For one user, the count tells whether they had a like.
		if users, err = likersWhere(ctx, tx.Tx, subject, users); err != nil {
			return 0, err
		}
	}
	removed, err = removeLikes(ctx, tx.Tx, subject.id(), users)
	for n := 0; n < len(users) && removed > 0; n++ {
		tx.Record(model.LikeDeleted, users[n], subject.global())
	}
	return removed, err
}

// likersWhere returns those of the users who have a like of the subject that meets the conditions.
func likersWhere(ctx context.Context, tx *shard.Tx, subject Subject, users []id.ID, conditions ...predicate.Like) ([]id.ID, error) {
	rows, err := tx.Like.Query().Where(shard.Keyed(like.FieldSubjectID, subject.id()), like.UserIDIn(users...)).Where(conditions...).All(ctx)
	return slice.Map(rows, func(row *ent.Like) id.ID { return row.UserID }), err
}

func removeLikes(ctx context.Context, tx *shard.Tx, subject id.ID, users []id.ID) (int, error) {
	if len(users) == 0 {
		return 0, nil
	}
	return tx.Like.Delete().Where(shard.Keyed(like.FieldSubjectID, subject), like.UserIDIn(users...)).Exec(ctx)
}

// countLikes adds to the subject's like count and, for a post, to its revision.
func countLikes(tx *outbox.Tx, subject Subject, likes, revisions int) {
	update := tx.SQL().Update(subject.table()).Add(post.FieldLikeCount, likes).Where(shard.KeyedBy(post.FieldID, subject.id()))
	if subject.Comment != 0 {
		tx.Stale(cache.Comment.Of(subject.Comment))
	} else {
		tx.StalePart(cache.PostLikes, cache.Post.Of(subject.Post))
		update.Add(post.FieldRevision, revisions)
	}
	tx.Queue(update)
}
