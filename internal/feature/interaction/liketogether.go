package interaction

import (
	"context"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/like"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	likeLinger = 5 * time.Millisecond
	// mostLikersToShare is the number of likes of one post above which they fill a commit of their own.
	mostLikersToShare = 16
)

// canShareCommit reports whether likeTogether can count the ballot.
func (b ballot) canShareCommit() bool {
	return b.subject.Comment == 0 && len(b.unlikers) == 0 && len(b.likers) <= mostLikersToShare
}

// likeTogether is countBallot for the likes of several posts, in two statements unless some are repeats. It fails if a
// post has been erased.
func (s *Service) likeTogether(ctx context.Context, all *shard.Tx, writes []*outbox.Write[ballot]) error {
	counts := make(map[id.ID]int, len(writes))
	var rows []*ent.Like
	for _, w := range writes {
		counts[w.Item.subject.Post] = len(w.Item.likers)
		for _, user := range w.Item.likers {
			rows = append(rows, &ent.Like{Slot: w.Tx.Slot, SubjectID: w.Item.subject.Post, UserID: user, LikedAt: w.Tx.NewID()})
		}
	}
	posts, count := shard.ForEach(post.FieldID, counts)
	all.Queue(all.SQL().Update(post.Table).Where(posts).Set(post.FieldLikeCount, entsql.Expr(post.FieldLikeCount+" + "+count)).Add(post.FieldRevision, 1))
	repeats, err := insertLikes(ctx, all, rows)
	if err != nil {
		return err
	}
	for _, w := range writes {
		s.announceLikes(w.Tx, w.Item, repeats)
	}
	return nil
}

// insertLikes returns those of the likes of posts that existed already.
func insertLikes(ctx context.Context, all *shard.Tx, rows []*ent.Like) (repeats []Like, err error) {
	added, err := all.InsertNew(ctx, shard.InsertComputed(all, rows, like.FieldSubjectID, func(n int) string {
		return shard.Column(post.Table, post.FieldID, rows[n].SubjectID)
	}))
	if err != nil || added == len(rows) {
		return nil, err
	}
	return readLikes(ctx, all.DB, selectLikes(all.DB).Where(entsql.And(
		shard.AmongPairs(like.FieldSubjectID, like.FieldUserID, rows, func(row *ent.Like) (id.ID, id.ID, id.Slot) { return row.SubjectID, row.UserID, row.Slot }),
		entsql.Not(shard.Among(like.FieldLikedAt, slice.Map(rows, func(row *ent.Like) id.ID { return row.LikedAt }))),
	)))
}

// announceLikes emits the events of a ballot that was counted as if all its likes were new, and corrects the count.
func (s *Service) announceLikes(tx *outbox.Tx, b ballot, repeats []Like) {
	tx.StalePart(cache.PostLikes, cache.Post.Of(b.subject.Post))
	s.staleLikers(tx, b.likers)
	added := slices.DeleteFunc(slices.Clone(b.likers), func(user id.ID) bool { return slices.Contains(repeats, Like{b.subject.Post, user}) })
	if len(added) == 0 {
		countLikes(tx, b.subject, -len(b.likers), -1)
		return
	}
	if len(added) < len(b.likers) {
		countLikes(tx, b.subject, len(added)-len(b.likers), 0)
	}
	tx.Count(model.NewLikes, len(added))
	for _, user := range added {
		tx.Record(model.LikeCreated, user, b.subject.global())
	}
	Liked.Emit(tx, Likes{b.subject, added})
}
