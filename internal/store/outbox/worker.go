package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

const (
	workers       = 16
	sweepInterval = 250 * time.Millisecond
	// briskInterval is the pace while events pass from one process to another.
	briskInterval = 50 * time.Millisecond
	sweepSize     = 200
	// dueInBackground is the due_at of an event whose writer has done its inline part.
	dueInBackground = 1

	firstBackoff = 250 * time.Millisecond
	// longestBackoff bounds how long after an outage its events are still waiting.
	longestBackoff = 4 * time.Second
	// attemptsToPark is when an event that fails by its own fault is set aside.
	// An outage parks nothing.
	attemptsToPark = 8
	maxErrorBytes  = 2000
	// continuedNote starts the last error of an event whose successor has been stored.
	continuedNote = "its long work goes on in another event; "
)

// Run works on events until the context ends. What is unfinished then stays in
// the database.
func (o *Outbox) Run(ctx context.Context) {
	var running sync.WaitGroup
	for n := 0; n < workers && o.role != API; n++ {
		running.Go(func() { o.work(ctx) })
	}
	for _, db := range o.shards.All() {
		running.Go(func() { o.tend(ctx, db) })
		running.Go(func() { o.keepLeases(ctx, db) })
	}
	running.Wait()
}

func (o *Outbox) work(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case j := <-o.queue:
			if o.mayStart(ctx, j.id) {
				_ = o.run(ctx, j) // The failure is logged, and recorded in the row.
			} else {
				o.release(j.id, unfinished)
			}
		}
	}
}

func (o *Outbox) run(ctx context.Context, j *job) (err error) {
	defer func() { o.release(j.id, outcomeOf(err)) }()
	if err = o.handle(ctx, j); err != nil && ctx.Err() == nil {
		o.postpone(ctx, j, err)
	}
	return err
}

func (o *Outbox) handle(ctx context.Context, j *job) error {
	ctx, cancel := context.WithTimeout(ctx, handlerTimeout)
	defer cancel()
	if j.topic != "" && o.inline[j.topic] == nil && o.background[j.topic] == nil {
		return fmt.Errorf("this version has no handler for %q", j.topic)
	}
	if !j.inlineDone {
		if err := o.runInline(ctx, j, o.cache.DeliverSoon); err != nil {
			return err
		}
	}
	if err := runAll(ctx, o.background[j.topic], j); err != nil {
		return err
	}
	return o.storeNext(ctx, j)
}

// postpone may itself fail, and then the lease runs out instead.
func (o *Outbox) postpone(ctx context.Context, j *job, cause error) {
	outage := fault.Is(cause, fault.Unavailable) || errors.Is(cause, context.DeadlineExceeded)
	park := !outage && j.attempts+1 >= attemptsToPark
	if park {
		o.log.Error("parked an event; run `kith outbox replay` once the cause is fixed", "event", j.id, "topic", j.topic, "cause", cause)
	} else if j.attempts == 0 {
		o.log.Warn("an event failed and will be tried again", "event", j.id, "topic", j.topic, "cause", cause)
	}
	backoff := min(firstBackoff<<min(j.attempts, attemptsToPark), longestBackoff)
	reason := cause.Error()
	if j.continued || j.emitNext != nil {
		reason = continuedNote + reason
	}
	note := func(ctx context.Context, events ent.EventClient) (int, error) {
		return events.Update().Where(shard.Keyed(event.FieldID, j.id), event.Attempts(j.attempts)).
			SetAttempts(j.attempts + 1).SetParked(park).SetDueAt(o.shards.Now().Add(backoff).UnixMilli()).
			SetLastError(strings.ToValidUTF8(reason[:min(len(reason), maxErrorBytes)], "")).Save(ctx)
	}
	ctx, cancel := context.WithTimeout(ctx, leaseTerm)
	defer cancel()
	if j.emitNext == nil || j.continued {
		_, _ = note(ctx, o.shards.For(j.id.Slot()).Event)
		return
	}
	// One handler's long work must not wait for another handler that keeps failing.
	_ = o.Write(ctx, j.id.Slot(), func(ctx context.Context, tx *Tx) error {
		noted, err := note(ctx, tx.Event)
		if noted == 1 {
			j.emitNext(tx)
		}
		return err
	})
}

// tend looks after one shard's rows. Its errors are that shard's outage, which
// the cache's lease reports; the next tick tries again.
func (o *Outbox) tend(ctx context.Context, db *shard.DB) {
	for taken := 0; ; {
		pause := briskInterval
		if o.role == All && taken == 0 {
			pause = sweepInterval
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		round, cancel := context.WithTimeout(ctx, handlerTimeout)
		if _ = o.record(round, db); o.role != API {
			taken, _ = o.takeOver(round, db)
		}
		cancel()
	}
}

// takeOver queues the events whose lease or backoff has run out. A process with a backlog of
// its own leaves them to others.
func (o *Outbox) takeOver(ctx context.Context, db *shard.DB) (taken int, err error) {
	if waiting := len(o.queue); waiting > queueLength/2 || o.role == Worker && waiting > sweepSize {
		return 0, nil
	}
	now := o.shards.Now()
	due, err := db.Event.Query().Where(event.Parked(false), event.DueAtLTE(now.UnixMilli())).
		Order(ent.Asc(event.FieldDueAt)).Limit(sweepSize).All(ctx)
	if err != nil {
		return 0, err
	}
	due = slices.DeleteFunc(due, func(row *ent.Event) bool { return !o.hold(row.ID, time.Time{}) })
	wanted := make([]id.ID, len(due))
	for n, row := range due {
		wanted[n] = row.ID
	}
	won, err := db.Lease(ctx, event.Table, wanted, now, leaseTerm)
	o.extend(won, now.Add(leaseTerm))
	for _, row := range due {
		if slices.Contains(won, row.ID) {
			o.keepAtMost(row.ID, longestInQueue)
			select {
			case o.queue <- jobOf(row):
				continue
			default:
			}
		}
		o.release(row.ID, unfinished)
	}
	return len(won), err
}

func jobOf(row *ent.Event) *job {
	return &job{
		id: row.ID, topic: row.Topic, payload: row.Payload, change: cache.DecodeChange(row.CacheChange),
		attempts: row.Attempts, inlineDone: row.DueAt == dueInBackground,
		continued: row.LastError != nil && strings.HasPrefix(*row.LastError, continuedNote),
	}
}

// record spends one commit on many events. If it fails they run again when their lease ends.
func (o *Outbox) record(ctx context.Context, db *shard.DB) error {
	events := map[outcome][]id.ID{}
	o.mu.Lock()
	for released, why := range o.released {
		if o.shards.For(released.Slot()) == db {
			events[why] = append(events[why], released)
		}
	}
	o.mu.Unlock()
	var errs []error
	for ids := range slices.Chunk(events[handedOver], shard.MaxKeys) {
		errs = append(errs, db.Event.Update().Where(shard.Keyed(event.FieldID, ids...)).SetDueAt(dueInBackground).Exec(ctx))
	}
	for ids := range slices.Chunk(events[finished], shard.MaxKeys) {
		_, err := db.Event.Delete().Where(shard.Keyed(event.FieldID, ids...)).Exec(ctx)
		errs = append(errs, err)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, recorded := range slices.Concat(events[handedOver], events[finished]) {
		delete(o.released, recorded)
	}
	return errors.Join(errs...)
}
