package notification

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// causesPerCommit keeps one INSERT within SQLite's limit on parameters, even when
	// each cause is a full batch of likes. So does mostToShare, the most notifications of one recipient that share
	// a commit with those of others.
	causesPerCommit = 6
	mostToShare     = 16
	// mailLinger is how long notifications wait for others to be stored with, while there are many.
	mailLinger = 16 * time.Millisecond
)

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
	notifications []cause
	// devices are those that insert has queued pushes for.
	devices []pushqueue.Target
}

func (m *mail) canShareCommit() bool { return len(m.notifications) <= mostToShare }

func (s *Service) store(ctx context.Context, recipient id.ID, causes [][]cause) error {
	m := &mail{recipient: recipient, notifications: slices.Concat(causes...)}
	if err := s.mail.Write(ctx, recipient.Slot(), m); err != nil {
		return err
	}
	s.pushes.Wake(ctx, m.devices)
	// Signal even if nothing was added: this may be the retry of a run that died before this point.
	return s.cache.DeliverSoon(ctx, cache.Change{{Key: cache.Notified.Of(recipient), Subject: recipient}})
}

func insertAlone(ctx context.Context, tx *outbox.Tx, m *mail) error {
	return insert(ctx, tx.Tx, []*outbox.Write[*mail]{{Item: m, Tx: tx}})
}

// insert stores the mail of distinct recipients. A duplicate notification uses up a number but adds no row.
func insert(ctx context.Context, all *shard.Tx, writes []*outbox.Write[*mail]) error {
	counts := make(map[id.ID]int, len(writes))
	for _, w := range writes {
		counts[w.Item.recipient] = len(w.Item.notifications)
	}
	recipients, err := takeNumbers(ctx, all, counts)
	if err != nil {
		return err
	}
	var rows []*ent.Notification
	var groups []*ent.NotificationGroup
	for _, w := range writes {
		to := recipients[w.Item.recipient]
		if to == nil {
			return fmt.Errorf("the recipient %d has no row", w.Item.recipient)
		}
		own, ownGroups := w.Item.rows(w.Tx, to.NotificationSeq)
		Stored.Emit(w.Tx, Delivery{to.ID, slice.Map(own, func(row *ent.Notification) id.ID { return row.ID })})
		w.Item.devices = queuePushes(w.Tx.Tx, to, own)
		rows, groups = append(rows, own...), append(groups, ownGroups...)
	}
	all.Queue(shard.OnlyNew(shard.Insert(all, rows...)))
	storeGroups(all, groups)
	return nil
}

// takeNumbers reserves so many sequence numbers for each recipient. Their rows stay locked until the commit, so that the
// numbers become visible in order. It returns each one's last number and what queuePushes needs. That one read costs less
// than a subquery in each new row, and saves asking the cache for each recipient's devices.
//
// The numbers never lag behind the clock. So a database that was restored from a backup never
// reuses one, and a cursor from before the restore is still lower than every new number.
func takeNumbers(ctx context.Context, tx *shard.Tx, counts map[id.ID]int) (map[id.ID]*ent.User, error) {
	named, count := shard.ForEach(user.FieldID, counts)
	taken := shard.AtLeast(user.FieldNotificationSeq, tx.Began.UnixMicro()) + " + " + count
	tx.Queue(tx.SQL().Update(user.Table).Set(user.FieldNotificationSeq, entsql.Expr(taken)).Where(named))

	recipients := make(map[id.ID]*ent.User, len(counts))
	var row ent.User
	query := tx.SQL().Select(user.FieldID, user.FieldNotificationSeq, user.FieldState, user.FieldPushDevices, user.FieldNotificationPreferences).
		FromExpr(tx.ByPrimaryKey(user.Table)).Where(shard.KeyedBy(user.FieldID, slices.Collect(maps.Keys(counts))...))
	err := tx.Select(ctx, query, func() { recipients[row.ID] = new(row) },
		(*int64)(&row.ID), &row.NotificationSeq, &row.State, &row.PushDevices, &row.NotificationPreferences)
	return recipients, err
}

// rows returns the mail's notifications, numbered up to last, and their groups.
func (m *mail) rows(tx *outbox.Tx, last int64) ([]*ent.Notification, []*ent.NotificationGroup) {
	rows, groups := make([]*ent.Notification, len(m.notifications)), map[id.ID]*ent.NotificationGroup{}
	for at, n := range m.notifications {
		row := &ent.Notification{
			ID: tx.NewID(), Slot: tx.Slot, RecipientID: m.recipient, Seq: last - int64(len(rows)-1-at), Kind: n.Kind, ActorID: n.Actor, PostID: n.Post, CommentID: n.Comment,
		}
		g := groupOf(row, n.Original)
		g.FirstSeq, g.LatestSeq, row.GroupKey = row.Seq, row.Seq, g.GroupKey
		widen(groups, g)
		rows[at] = row
	}
	return rows, slices.Collect(maps.Values(groups))
}
