// Package pushqueue holds the pushes that are owed. It has one row for each device and subject, however much news the
// subject gets, so a flood adds no rows. A row holds only ids: what to say is decided when it is sent.
//
// Each provider has its own senders, apart from the outbox's workers, so one that is slow or down delays nothing else.
package pushqueue

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/push"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const (
	rowsPerCommit = 200
	// addSpacing spreads the pushes of one Add over time. Otherwise those of a message to 10,000 members would all stand
	// before the next push to anyone else.
	addSpacing = 2 * time.Millisecond
)

// News says that a subject has new items. The items of a subject are numbered in rising order.
type News struct {
	Subject     id.Global
	First, Last int64
}

// Target is one device of one user. In the queue of model.FanOut, User and Registration are zero.
type Target struct {
	User id.ID
	model.PushDevice
}

// Job is the news that one device has yet to be told.
type Job struct {
	Target
	News
}

// Queue stores and sends pushes.
type Queue struct {
	shards *shard.Set
	cache  *cache.Cache
	log    *slog.Logger
	// addTotals is told of the pushes that are sent and dropped.
	addTotals func(time.Time, model.Totals)
	counts    map[model.PushProvider]*counts
}

// New returns the queue.
func New(shards *shard.Set, c *cache.Cache, log *slog.Logger, addTotals func(time.Time, model.Totals)) *Queue {
	q := &Queue{shards: shards, cache: c, log: log, addTotals: addTotals, counts: map[model.PushProvider]*counts{}}
	for _, provider := range model.PushProviders() {
		q.counts[provider] = &counts{}
	}
	return q
}

func rowOf(to Target, news News, now, due time.Time) *ent.Push {
	slot := cmp.Or(to.User, news.Subject.ID).Slot()
	return &ent.Push{
		ID: id.Hash(fmt.Sprint(int64(to.Registration), " ", news.Subject.String())).InSlot(slot), Slot: slot,
		UserID: to.User, RegistrationID: to.Registration, Provider: to.Provider, SubjectKind: string(news.Subject.Kind), SubjectID: news.Subject.ID,
		FirstItem: news.First, LastItem: news.Last, QueuedAt: now.UnixMilli(), DueAt: due.UnixMilli(),
	}
}

func jobOf(row *ent.Push) Job {
	return Job{
		Target{row.UserID, model.PushDevice{Registration: row.RegistrationID, Provider: row.Provider}},
		News{id.Kind(row.SubjectKind).Of(row.SubjectID), row.FirstItem, row.LastItem},
	}
}

// store adds rows that have the same items. A row that exists is widened to hold them, in both directions because news
// can come out of order, and stays due when it was.
func store(tx *shard.Tx, rows []*ent.Push) {
	slices.SortFunc(rows, func(a, b *ent.Push) int { return cmp.Compare(a.ID, b.ID) }) // One order of locks causes no deadlock.
	first, last := entsql.Expr(shard.AtMost(push.FieldFirstItem, rows[0].FirstItem)), entsql.Expr(shard.AtLeast(push.FieldLastItem, rows[0].LastItem))
	tx.Queue(shard.Insert(tx, rows...).OnConflict(entsql.ConflictColumns(push.FieldID),
		entsql.ResolveWith(func(row *entsql.UpdateSet) { row.Set(push.FieldFirstItem, first).Set(push.FieldLastItem, last) })))
}

// TargetsOf returns the devices of a user, who may be nil. An account that is not active has none.
func TargetsOf(u *model.User) (targets []Target) {
	if u != nil && u.State == model.Active {
		for _, d := range u.PushDevices {
			targets = append(targets, Target{User: u.ID, PushDevice: d})
		}
	}
	return targets
}

// AddIn queues news for one user's devices, in a transaction of that user's slot. It is due at once. Call Wake after
// the commit.
func AddIn(tx *shard.Tx, to []Target, news News) {
	store(tx, slice.Map(to, func(target Target) *ent.Push { return rowOf(target, news, tx.Began, tx.Began) }))
}

// Add queues news for any number of devices, and wakes the senders. It is safe to repeat.
func (q *Queue) Add(ctx context.Context, to []Target, news News, due time.Time) error {
	now, byLane := q.shards.Now(), map[shard.Lane][]*ent.Push{}
	var signals cache.Change
	for n, target := range to {
		row := rowOf(target, news, now, due.Add(time.Duration(n)*addSpacing))
		lane := q.shards.Lane(row.Slot)
		byLane[lane] = append(byLane[lane], row)
		signals = q.withSignal(signals, row.Provider, row.Slot)
	}
	for _, inLane := range byLane {
		for rows := range slices.Chunk(inLane, rowsPerCommit) {
			slots := slices.Compact(slices.Sorted(slices.Values(slice.Map(rows, func(row *ent.Push) id.Slot { return row.Slot }))))
			err := q.shards.WideTx(ctx, slots, func(_ context.Context, tx *shard.Tx) error {
				store(tx, rows)
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	q.announce(ctx, signals)
	return nil
}

// Wake tells the senders that the devices have new rows.
func (q *Queue) Wake(ctx context.Context, to []Target) {
	var signals cache.Change
	for _, target := range to {
		signals = q.withSignal(signals, target.Provider, target.User.Slot())
	}
	q.announce(ctx, signals)
}

// withSignal adds the signal for a provider's senders on the slot's shard, unless it is there. Its subject is the
// provider's number, moved into the slot.
func (q *Queue) withSignal(signals cache.Change, provider model.PushProvider, slot id.Slot) cache.Change {
	if slices.ContainsFunc(signals, func(s cache.Signal) bool { return q.lineOf(s) == line{provider, q.shards.For(slot)} }) {
		return signals
	}
	return append(signals, cache.Signal{Key: cache.PushQueued.Of(0), Subject: id.ID(provider).InSlot(slot)})
}

func (q *Queue) lineOf(s cache.Signal) line {
	return line{model.PushProvider(s.Subject.InSlot(0)), q.shards.For(s.Subject.Slot())}
}

// announce ignores a failure. Senders poll while the bus is down, and now and then in any case.
func (q *Queue) announce(ctx context.Context, signals cache.Change) {
	if len(signals) > 0 {
		_ = q.cache.Announce(ctx, signals)
	}
}
