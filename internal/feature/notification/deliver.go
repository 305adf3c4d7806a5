package notification

import (
	"context"
	"errors"
	"fmt"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/notification"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// causesPerCommit keeps one INSERT within SQLite's limit on parameters, even when
// each cause is a full batch of likes.
const causesPerCommit = 8

func (s *Service) onLiked(ctx context.Context, likes interaction.Likes) error {
	liked := model.Notification{Kind: model.PostLiked, Post: likes.Subject.Post, Comment: likes.Subject.Comment}
	if liked.Comment != 0 {
		liked.Kind = model.CommentLiked
	}
	return s.notify(ctx, likes.Subject.Author, liked, likes.Users...)
}

func (s *Service) onCommented(ctx context.Context, c interaction.NewComment) error {
	tell := func(kind model.NotificationKind, recipient id.ID) error {
		return s.notify(ctx, recipient, model.Notification{Kind: kind, Post: c.Post, Comment: c.Comment}, c.Author)
	}
	err := tell(model.CommentReplied, c.Answered)
	if c.Answered != c.PostAuthor {
		err = errors.Join(err, tell(model.PostCommented, c.PostAuthor))
	}
	for _, user := range c.Mentioned {
		err = errors.Join(err, tell(model.Mentioned, user))
	}
	return err
}

func (s *Service) onPosted(ctx context.Context, c post.Creation) error {
	return errors.Join(
		s.notify(ctx, c.OriginalAuthor, model.Notification{Kind: model.PostReposted, Post: c.Post}, c.Author),
		s.onPostChanged(ctx, post.Change{Post: c.Post, Author: c.Author, OriginalAuthor: c.OriginalAuthor, Mentioned: c.Mentioned}))
}

func (s *Service) onPostChanged(ctx context.Context, c post.Change) (err error) {
	for _, user := range c.Mentioned {
		if user != c.OriginalAuthor { // The original's author is notified of the repost instead.
			err = errors.Join(err, s.notify(ctx, user, model.Notification{Kind: model.Mentioned, Post: c.Post}, c.Author))
		}
	}
	return err
}

func (s *Service) onRelationChanged(ctx context.Context, change relation.Change) error {
	about := model.Notification{Kind: change.News}
	if change.News == model.FollowRequested {
		return s.notifyAgain(ctx, change.Other, about, change.RequestedAt(), change.Actor)
	}
	return s.notify(ctx, change.Other, about, change.Actor)
}

// notify gives the recipient one notification for each actor other than the recipient. It does
// nothing if recipient is zero.
func (s *Service) notify(ctx context.Context, recipient id.ID, about model.Notification, actors ...id.ID) error {
	var notifications []model.Notification
	for _, actor := range actors {
		if actor != recipient {
			about.Actor = actor
			notifications = append(notifications, about)
		}
	}
	if recipient == 0 || len(notifications) == 0 {
		return nil
	}
	return s.deliveries.Do(ctx, recipient, notifications)
}

// Stored is the event of new notifications.
const Stored outbox.Topic[Delivery] = "notification.stored"

// Delivery names one user's new notifications. A duplicate notification gets an id but no row,
// so some of the ids may name nothing.
type Delivery struct {
	Recipient     id.ID   `json:"recipient"`
	Notifications []id.ID `json:"notifications"`
}

// store inserts notifications. It keeps the recipient's row locked until the commit, so that their
// sequence numbers become visible in order. A duplicate notification uses up a number but adds no
// row.
//
// The numbers never lag behind the clock. So a database that was restored from a backup never
// reuses one, and a cursor from before the restore is still lower than every new number.
func (s *Service) store(ctx context.Context, recipient id.ID, causes [][]model.Notification) error {
	notifications := slices.Concat(causes...)
	err := s.outbox.Write(ctx, recipient.Slot(), func(_ context.Context, tx *outbox.Tx) error {
		taken := fmt.Sprint(shard.AtLeast(user.FieldNotificationSeq, tx.Began.UnixMicro()), " + ", len(notifications))
		tx.Queue(tx.SQL().Update(user.Table).Set(user.FieldNotificationSeq, entsql.Expr(taken)).Where(shard.KeyedBy(user.FieldID, recipient)))
		rows := slice.Map(notifications, func(n model.Notification) *ent.Notification {
			return &ent.Notification{ID: tx.NewID(), RecipientID: recipient, Kind: n.Kind, ActorID: n.Actor, PostID: n.Post, CommentID: n.Comment}
		})
		last := shard.Column(user.Table, user.FieldNotificationSeq, recipient) // A subquery, so that all of it is one round trip.
		insert := shard.InsertComputed(tx.Tx, rows, notification.FieldSeq, func(row int) string { return fmt.Sprint(last, " - ", len(rows)-1-row) })
		tx.Queue(shard.OnlyNew(insert))
		Stored.Emit(tx, Delivery{recipient, slice.Map(rows, func(row *ent.Notification) id.ID { return row.ID })})
		return nil
	})
	if err != nil {
		return err
	}
	// Signal even if nothing was added: this may be the retry of a run that died before this point.
	return s.cache.DeliverSoon(ctx, recipient.Slot(), cache.Change{{Key: cache.Notified.Of(recipient), Subject: recipient}})
}
