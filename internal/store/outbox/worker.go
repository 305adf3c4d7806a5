package outbox

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// workers bounds the size of the batches that events share. Only busyWorkers of them run events of other topics than
	// those of Topic.MostlyWaits, which leaves connections for requests.
	workers       = 64
	busyWorkers   = 16
	sweepInterval = 250 * time.Millisecond
	// fastSweepInterval replaces sweepInterval while events pass from one process to another.
	fastSweepInterval = 50 * time.Millisecond
	sweepSize         = 200
	// dueInBackground is a special due_at. It marks an event whose writer has run the inline consumers,
	// and makes it due at once for a worker.
	dueInBackground = 1
)

// Run works on events until the context ends. What is unfinished then stays in
// the database.
func (o *Outbox) Run(ctx context.Context, hub *pubsub.Hub) {
	o.expectEventsEverywhere()
	var running sync.WaitGroup
	if o.role != API {
		running.Go(func() { o.watchHandOvers(ctx, hub) })
		for range workers {
			running.Go(func() { o.work(ctx) })
		}
	}
	for _, db := range o.shards.All() {
		running.Go(func() { o.sweep(ctx, db) })
		running.Go(func() { o.keepLeases(ctx, db) })
		if o.hasTimers && o.role != API {
			running.Go(func() { o.watchTimers(ctx, db) })
		}
	}
	running.Wait()
}

func (o *Outbox) work(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case j := <-o.queue:
			o.workOn(ctx, j)
		}
	}
}

func (o *Outbox) workOn(ctx context.Context, j *job) {
	if of := o.topics[j.topic]; of == nil || !of.mostlyWaits {
		o.busy <- struct{}{}
		defer func() { <-o.busy }()
	}
	if ctx.Err() == nil && o.mayStart(ctx, j.id) {
		_ = o.run(ctx, j) // The failure is logged, and recorded in the row.
	} else {
		o.release(j.id, unfinished)
	}
}

// sweep periodically updates the rows of one shard's released events, and takes over its due events. An
// error means that the shard is down, so it tries again later.
func (o *Outbox) sweep(ctx context.Context, db *shard.DB) {
	var lookedAt time.Time
	for taken, isDown := 0, false; ; {
		pause := fastSweepInterval
		if o.role == All && taken == 0 {
			pause = sweepInterval
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		round, cancel := context.WithTimeout(ctx, handlerTimeout)
		_ = o.flushReleased(round, db)
		if o.hasBacklog() {
			o.expectEvents(db)
		} else if o.role != API && (o.expectsEvents(db) || time.Since(lookedAt) >= idleInterval) {
			lookedAt = time.Now()
			var err error
			if taken, err = o.takeOver(round, db); taken > 0 {
				o.expectEvents(db)
			}
			if isDown != (err != nil) && ctx.Err() == nil {
				isDown = err != nil
				o.logOutage(db, err)
			}
		}
		cancel()
	}
}

func (o *Outbox) logOutage(db *shard.DB, cause error) {
	if cause != nil {
		o.log.Warn("a shard does not answer; what needs it is unavailable", "database", db.Name(), "cause", cause)
	} else {
		o.log.Info("a shard answers again", "database", db.Name())
	}
}

// hasBacklog reports whether this process should leave due events to others.
func (o *Outbox) hasBacklog() bool {
	waiting := len(o.queue)
	return waiting > queueLength/2 || o.role == Worker && waiting > sweepSize
}

// takeOver queues the events whose lease or backoff has run out.
func (o *Outbox) takeOver(ctx context.Context, db *shard.DB) (taken int, err error) {
	now := o.shards.Now()
	due, err := db.Event.Query().Where(event.Parked(false), event.DueAtLTE(now.UnixMilli())).
		Order(ent.Asc(event.FieldDueAt)).Limit(sweepSize).All(ctx)
	if err != nil {
		return 0, err
	}
	// Hold each event, and drop those that this process is working on already.
	due = slices.DeleteFunc(due, func(row *ent.Event) bool { return !o.hold(row.ID, time.Time{}) })
	wanted := make([]id.ID, len(due))
	for n, row := range due {
		wanted[n] = row.ID
	}
	won, err := db.Lease(ctx, event.Table, wanted, now, leaseTerm)
	o.extend(won, now.Add(leaseTerm))
	for _, row := range due {
		if slices.Contains(won, row.ID) {
			o.renewFor(row.ID, longestInQueue)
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

// flushReleased updates or deletes the rows of released events, many in one commit. If it fails
// they run again when their lease ends.
func (o *Outbox) flushReleased(ctx context.Context, db *shard.DB) error {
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
	if len(events[handedOver]) > 0 {
		o.announceHandOver(ctx, events[handedOver][0])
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
