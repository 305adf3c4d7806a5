package notification

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"golang.org/x/sync/errgroup"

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

const (
	// causesPerCommit keeps one INSERT within SQLite's limit on parameters, even when
	// each cause is a full batch of likes. So does mostToShare, the most notifications of one recipient that share
	// a commit with those of others.
	causesPerCommit = 8
	mostToShare     = 16
	// mailLinger is how long notifications wait for others to be stored with, while there are many.
	mailLinger       = 16 * time.Millisecond
	recipientsAtOnce = 8
)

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
	return errors.Join(err, notifyEach(c.Mentioned, func(user id.ID) error { return tell(model.Mentioned, user) }))
}

func (s *Service) onPosted(ctx context.Context, c post.Creation) error {
	return errors.Join(
		s.notify(ctx, c.OriginalAuthor, model.Notification{Kind: model.PostReposted, Post: c.Post}, c.Author),
		s.onPostChanged(ctx, post.Change{Post: c.Post, Author: c.Author, OriginalAuthor: c.OriginalAuthor, Mentioned: c.Mentioned}))
}

func (s *Service) onPostChanged(ctx context.Context, c post.Change) error {
	return notifyEach(c.Mentioned, func(user id.ID) error {
		if user == c.OriginalAuthor { // The original's author is notified of the repost instead.
			return nil
		}
		return s.notify(ctx, user, model.Notification{Kind: model.Mentioned, Post: c.Post}, c.Author)
	})
}

// notifyEach notifies several recipients at a time, since each call may wait for a shared commit. A failure does not
// stop the other calls.
func notifyEach[Recipient any](recipients []Recipient, notify func(Recipient) error) error {
	var calls errgroup.Group
	calls.SetLimit(recipientsAtOnce)
	for _, recipient := range recipients {
		calls.Go(func() error { return notify(recipient) })
	}
	return calls.Wait()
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

// mail is the new notifications of one recipient.
type mail struct {
	recipient     id.ID
	notifications []model.Notification
}

func (m mail) canShareCommit() bool { return len(m.notifications) <= mostToShare }

func (s *Service) store(ctx context.Context, recipient id.ID, causes [][]model.Notification) error {
	if err := s.mail.Write(ctx, recipient.Slot(), mail{recipient, slices.Concat(causes...)}); err != nil {
		return err
	}
	// Signal even if nothing was added: this may be the retry of a run that died before this point.
	return s.cache.DeliverSoon(ctx, cache.Change{{Key: cache.Notified.Of(recipient), Subject: recipient}})
}

func insertAlone(ctx context.Context, tx *outbox.Tx, m mail) error {
	return insert(ctx, tx.Tx, []*outbox.Write[mail]{{Item: m, Tx: tx}})
}

// insert stores the mail of distinct recipients. It keeps a recipient's row locked until the commit, so that their
// sequence numbers become visible in order. A duplicate notification uses up a number but adds no
// row.
//
// The numbers never lag behind the clock. So a database that was restored from a backup never
// reuses one, and a cursor from before the restore is still lower than every new number.
func insert(_ context.Context, all *shard.Tx, writes []*outbox.Write[mail]) error {
	counts := make(map[id.ID]int, len(writes))
	var rows []*ent.Notification
	var numbers []string
	for _, w := range writes {
		recipient, count := w.Item.recipient, len(w.Item.notifications)
		last := shard.Column(user.Table, user.FieldNotificationSeq, recipient) // A subquery, so that all of it is one round trip.
		for at, n := range w.Item.notifications {
			rows = append(rows, &ent.Notification{ID: w.Tx.NewID(), Slot: w.Tx.Slot, RecipientID: recipient, Kind: n.Kind, ActorID: n.Actor, PostID: n.Post, CommentID: n.Comment})
			numbers = append(numbers, fmt.Sprint(last, " - ", count-1-at))
		}
		counts[recipient] = count
		Stored.Emit(w.Tx, Delivery{recipient, slice.Map(rows[len(rows)-count:], func(row *ent.Notification) id.ID { return row.ID })})
	}
	recipients, count := shard.ForEach(user.FieldID, counts)
	taken := shard.AtLeast(user.FieldNotificationSeq, all.Began.UnixMicro()) + " + " + count
	all.Queue(all.SQL().Update(user.Table).Set(user.FieldNotificationSeq, entsql.Expr(taken)).Where(recipients))
	all.Queue(shard.OnlyNew(shard.InsertComputed(all, rows, notification.FieldSeq, func(row int) string { return numbers[row] })))
	return nil
}
