package pushqueue

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/push"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// pushesAtOnce is how many pushes a process has under way for each provider and shard.
	pushesAtOnce = 64
	leaseTerm    = time.Minute
	// tickInterval is how often a process compares the clock with what it knows to be due. That needs no SQL.
	tickInterval = 100 * time.Millisecond
	// idleInterval is how often a line is read without a reason, in case a signal was lost.
	idleInterval = 2 * time.Minute
	// outagePause is the rest after a shard or a provider has failed, and between two polls while the bus is down.
	outagePause = 2 * time.Second
)

// line is one provider's rows in one shard.
type line struct {
	provider model.PushProvider
	db       *shard.DB
}

// lineState says when a process next reads a line.
type lineState struct {
	isSignalled, isBusy atomic.Bool
	// readAt is in Unix milliseconds.
	readAt atomic.Int64
}

// Run sends the providers' pushes until the context ends. It ignores database errors: they mean that a shard is down,
// which the outbox logs.
func (q *Queue) Run(ctx context.Context, hub *pubsub.Hub, providers []model.PushProvider, deliver Deliver) {
	lines := map[line]*lineState{}
	for _, db := range q.shards.All() {
		for _, provider := range providers {
			lines[line{provider, db}] = &lineState{}
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	listener := hub.Listen(ctx, cache.PushQueued.Of(0))
	running.Go(func() { q.watch(ctx, listener, lines) })
	for tick := time.Tick(tickInterval); ctx.Err() == nil; {
		now := q.shards.Now().UnixMilli()
		for l, state := range lines {
			if !state.isBusy.Load() && (state.isSignalled.Swap(false) || state.readAt.Load() <= now) {
				state.isBusy.Store(true)
				running.Go(func() {
					state.readAt.Store(q.drain(ctx, l, deliver).UnixMilli())
					state.isBusy.Store(false)
				})
			}
		}
		select {
		case <-ctx.Done():
		case <-tick:
		}
	}
}

func (q *Queue) watch(ctx context.Context, listener *pubsub.Listener, lines map[line]*lineState) {
	for {
		signals, gap, err := listener.Next(ctx)
		if err != nil {
			return
		}
		for _, signal := range signals {
			if state := lines[q.lineOf(signal)]; state != nil {
				state.isSignalled.Store(true)
			}
		}
		if gap {
			for _, state := range lines {
				state.isSignalled.Store(true)
			}
			pause(ctx)
		}
	}
}

// drain sends a line's pushes until none is due, and returns when to read the line again.
func (q *Queue) drain(ctx context.Context, l line, deliver Deliver) time.Time {
	for {
		now := q.shards.Now()
		due, next, err := l.readDue(ctx, now)
		if err == nil && len(due) == 0 {
			return next
		}
		var rows []*ent.Push
		if err == nil {
			rows, err = l.lease(ctx, due, now)
		}
		if err != nil {
			return now.Add(outagePause)
		}
		var sending sync.WaitGroup
		hasFailed := make([]bool, len(rows))
		for n, row := range rows {
			sending.Go(func() { hasFailed[n] = q.attempt(ctx, row, deliver) })
		}
		sending.Wait()
		// Each attempt reads the database first. The backlog of a provider that fails at once would keep it busy.
		if len(rows) == pushesAtOnce && !slices.Contains(hasFailed, false) {
			q.restUntil(ctx, now.Add(outagePause))
		}
	}
}

func (q *Queue) restUntil(ctx context.Context, end time.Time) {
	for tick := time.Tick(tickInterval); ctx.Err() == nil && q.shards.Now().Before(end); {
		<-tick
	}
}

func pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(outagePause):
	}
}

// readDue returns the first rows that are due. If there are none, next is when to look again.
func (l line) readDue(ctx context.Context, now time.Time) (due []id.ID, next time.Time, err error) {
	var row id.ID
	var dueAt int64
	nextAt := now.Add(idleInterval).UnixMilli()
	err = l.db.Select(ctx, l.db.SQL().Select(push.FieldID, push.FieldDueAt).FromExpr(l.db.ByIndex(push.Table, "push_provider_due_at")).
		Where(entsql.EQ(push.FieldProvider, int(l.provider))).OrderExpr(entsql.Expr(push.FieldDueAt)).Limit(pushesAtOnce), func() {
		if dueAt <= now.UnixMilli() {
			due = append(due, row)
		} else {
			nextAt = min(nextAt, dueAt)
		}
	}, (*int64)(&row), &dueAt)
	// Another process may hold that row's lease. If so, it will also look after the row's retry.
	return due, time.UnixMilli(nextAt), err
}

// lease claims those of the rows that are still due. Unlike shard.DB.Lease it never gives one row to two processes. That
// matters here, because one signal wakes them all at once and a phone would ring twice.
func (l line) lease(ctx context.Context, due []id.ID, now time.Time) ([]*ent.Push, error) {
	mark := rand.Int64() | 1 //nolint:gosec // It only has to differ from those of other processes.
	won, err := l.db.Push.Update().Where(shard.Keyed(push.FieldID, due...), push.DueAtLTE(now.UnixMilli())).
		SetDueAt(now.Add(leaseTerm).UnixMilli()).SetLease(mark).Save(ctx)
	if won == 0 {
		return nil, err
	}
	return l.db.Push.Query().Where(shard.Keyed(push.FieldID, due...), push.Lease(mark)).All(ctx)
}
