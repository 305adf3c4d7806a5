// Package notification owns notifications. It creates them from other features' events, once for
// each cause. It numbers each recipient's notifications in the order in which they commit, so that
// a client can resume without a gap. Whether the recipient may see one is decided when it is read.
package notification

import (
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/notification"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/store/shard"
)

// Service makes, reads and marks notifications.
type Service struct {
	shards      *shard.Set
	cache       *cache.Cache
	deliveries  *batch.Group[id.ID, []cause]
	mail        *outbox.Shared[*mail]
	latest      func(context.Context, id.ID) (*ent.User, error)
	outbox      *outbox.Outbox
	communities *community.Service
	pushes      *pushqueue.Queue
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox, communities *community.Service) *Service {
	s := &Service{shards: shards, cache: c, outbox: o, communities: communities}
	s.latest = shard.Polling(shards, shard.ByID(shards, readLatest, func(u *ent.User) (id.ID, *ent.User) { return u.ID, u }))
	s.deliveries = batch.New(causesPerCommit, s.store)
	s.mail = outbox.Share(o, outbox.Sharing[*mail]{Alone: insertAlone, Together: insert, CanShare: (*mail).canShareCommit, Linger: mailLinger})
	post.Created.Background(o, "notification", s.onPosted)
	post.Contributed.Background(o, "notification", s.onPosted)
	community.Noticed.Background(o, "notification", s.onCommunityNotices)
	post.Changed.Background(o, "notification", s.onPostChanged)
	interaction.Liked.Background(o, "notification", s.onLiked)
	interaction.Commented.Background(o, "notification", s.onCommented)
	interaction.MentionsAdded.Background(o, "notification", s.onCommented)
	relation.Changed.Background(o, "notification", s.onRelationChanged)
	relation.Befriending.Background(o, "notification", s.onBefriending)
	return s
}

// Kinds is a filter on the kind of notification. nil matches every kind.
type Kinds []model.NotificationKind

// each returns the kinds that the filter matches, without duplicates.
func (k Kinds) each() []model.NotificationKind {
	return slices.DeleteFunc(model.NotificationKinds(), func(kind model.NotificationKind) bool { return k != nil && !slices.Contains(k, kind) })
}

// ShownBy leaves out the kinds that a user has hidden, so that a scan does not have to pass over them.
func (k Kinds) ShownBy(chosen *model.NotificationPreferences) Kinds {
	if chosen == nil || len(chosen.Hidden) == 0 {
		return k
	}
	return slices.DeleteFunc(k.each(), func(kind model.NotificationKind) bool { return !chosen.Shows(kind) })
}

// Latest returns the last number given to one of the recipient's notifications.
func (s *Service) Latest(ctx context.Context, recipient id.ID) (id.ID, error) {
	found, err := s.latest(ctx, recipient)
	if found == nil {
		return 0, err
	}
	return id.ID(found.NotificationSeq), nil
}

func readLatest(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.User, error) {
	return db.User.Query().Where(shard.Keyed(user.FieldID, ids...)).Select(user.FieldNotificationSeq).All(ctx)
}

// MarkRead marks the recipient's notifications of those kinds as read, up to and including a
// sequence number.
func (s *Service) MarkRead(ctx context.Context, recipient, upTo id.ID, kinds Kinds) error {
	marked, err := s.shards.For(recipient.Slot()).Notification.Update().Where(
		shard.Keyed(notification.FieldRecipientID, recipient), notification.IsRead(false), notification.KindIn(kinds.each()...), notification.SeqLTE(int64(upTo)),
	).SetIsRead(true).Save(ctx)
	if marked == 0 {
		return err
	}
	// The signal needs no outbox event. If a crash loses it, the stream's periodic recount finds the change.
	return s.cache.DeliverSoon(context.WithoutCancel(ctx), cache.Change{{Key: cache.FewerUnread.Of(recipient), Subject: recipient}})
}
