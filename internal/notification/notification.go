// Package notification owns notifications. It makes them from other features'
// events, once for each cause, and numbers each recipient's in the order in which
// they commit, so that a client can resume without a gap. Whether one shows is
// decided when it is read.
package notification

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/notification"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/batch"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/interaction"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/post"
	"github.com/kith/kith/internal/relation"
	"github.com/kith/kith/internal/shard"
)

// Service makes, reads and marks notifications.
type Service struct {
	shards     *shard.Set
	cache      *cache.Cache
	deliveries *batch.Group[id.ID, []model.Notification]
	latest     func(context.Context, id.ID) (*ent.User, error)
	onStore    func(*shard.Tx, id.ID, []id.ID) error
}

// New returns the service.
func New(shards *shard.Set, c *cache.Cache, o *outbox.Outbox) *Service {
	s := &Service{shards: shards, cache: c}
	s.latest = shard.Shared(shards, shard.ByID(shards, readLatest, func(u *ent.User) (id.ID, *ent.User) { return u.ID, u }))
	s.deliveries = batch.New(causesPerCommit, s.store)
	post.Created.Background(o, s.onPosted)
	post.Changed.Background(o, s.onPostChanged)
	interaction.Liked.Background(o, s.onLiked)
	interaction.Commented.Background(o, s.onCommented)
	relation.Changed.Background(o, s.onRelationChanged)
	return s
}

// Kinds narrows to some kinds of notification; nil means all of them.
type Kinds []model.NotificationKind

func (s *Service) query(recipient id.ID, kinds Kinds) *ent.NotificationQuery {
	return s.shards.For(recipient.Slot()).Notification.Query().Where(matching(recipient, kinds))
}

func matching(recipient id.ID, kinds Kinds) predicate.Notification {
	theirs := shard.Keyed(notification.FieldRecipientID, recipient)
	if kinds == nil {
		return theirs
	}
	return notification.And(theirs, notification.KindIn(kinds...))
}

func convert(rows []*ent.Notification, err error) ([]*model.Notification, error) {
	converted := make([]*model.Notification, len(rows))
	for n, row := range rows {
		converted[n] = &model.Notification{
			ID: row.ID, Recipient: row.RecipientID, Seq: id.ID(row.Seq), Kind: row.Kind,
			Actor: row.ActorID, Post: row.PostID, Comment: row.CommentID, IsRead: row.IsRead,
		}
	}
	return converted, err
}

// Get returns those of the notifications that are the recipient's.
func (s *Service) Get(ctx context.Context, recipient id.ID, ids []id.ID) (map[id.ID]*model.Notification, error) {
	rows, err := convert(s.query(recipient, nil).Where(notification.IDIn(ids...)).All(ctx))
	found := make(map[id.ID]*model.Notification, len(rows))
	for _, row := range rows {
		found[row.ID] = row
	}
	return found, err
}

// Scan returns up to Limit of the owner's notifications in a range of numbers, and
// whether it holds more.
func (s *Service) Scan(ctx context.Context, r model.Range, kinds Kinds) (rows []*model.Notification, more bool, err error) {
	order := ent.Desc(notification.FieldSeq)
	if r.Ascending {
		order = ent.Asc(notification.FieldSeq)
	}
	rows, err = convert(s.query(r.Owner, kinds).
		Where(notification.SeqGT(int64(r.Above)), notification.SeqLT(int64(r.Below))).Order(order).Limit(r.Limit + 1).All(ctx))
	return rows[:min(len(rows), r.Limit)], len(rows) > r.Limit, err
}

// Unread returns the unread ones among the recipient's newest, latest first.
func (s *Service) Unread(ctx context.Context, recipient id.ID, kinds Kinds, newest int) ([]*model.Notification, error) {
	tooOld, err := s.query(recipient, nil).Order(ent.Desc(notification.FieldSeq)).Offset(newest).Limit(1).Select(notification.FieldSeq).Ints(ctx)
	if err != nil {
		return nil, err
	}
	unread := s.query(recipient, kinds).Where(notification.IsRead(false)).Order(ent.Desc(notification.FieldSeq))
	if len(tooOld) > 0 {
		unread.Where(notification.SeqGT(int64(tooOld[0])))
	}
	return convert(unread.All(ctx))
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

// MarkRead marks the recipient's notifications up to and including a number.
func (s *Service) MarkRead(ctx context.Context, recipient, upTo id.ID, kinds Kinds) error {
	return s.shards.For(recipient.Slot()).Notification.Update().
		Where(matching(recipient, kinds), notification.IsRead(false), notification.SeqLTE(int64(upTo))).SetIsRead(true).Exec(ctx)
}
