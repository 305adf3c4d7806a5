package interaction

import (
	"context"
	"errors"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	likeLinger = 5 * time.Millisecond
	// mostLikersToShare is the number of likes of one post above which they fill a commit of their own.
	mostLikersToShare = 16
)

var errPostIsGone = errors.New("one of the posts has been erased")

// canShareCommit reports whether likeTogether can count the ballot.
func (b ballot) canShareCommit() bool {
	return b.subject.Comment == 0 && len(b.unlikers) == 0 && len(b.likers) <= mostLikersToShare
}

// likeTogether is countBallot for the likes of several posts, in two statements. It fails if a post is gone or a like
// exists already.
func (s *Service) likeTogether(ctx context.Context, all *shard.Tx, writes []*outbox.Write[ballot]) error {
	added := make(map[id.ID]int, len(writes))
	var rows []*ent.Like
	for _, w := range writes {
		tx, subject, likers := w.Tx, w.Item.subject, w.Item.likers
		added[subject.Post] += len(likers)
		for _, user := range likers {
			rows = append(rows, &ent.Like{Slot: tx.Slot, SubjectID: subject.Post, UserID: user, LikedAt: tx.NewID()})
			tx.Record(model.LikeCreated, user, subject.global())
		}
		tx.StalePart(cache.PostLikes, cache.Post.Of(subject.Post))
		s.staleLikers(tx, likers)
		Liked.Emit(tx, Likes{subject, likers})
	}
	posts, amount := shard.ForEach(post.FieldID, added)
	counted, err := all.Exec(ctx, all.SQL().Update(post.Table).Where(posts).
		Set(post.FieldLikeCount, entsql.Expr(post.FieldLikeCount+" + "+amount)).Add(post.FieldRevision, 1))
	if err == nil && counted < len(added) {
		return errPostIsGone
	}
	all.Queue(shard.Insert(all, rows...))
	return err
}
