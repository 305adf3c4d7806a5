package outbox

import (
	"context"
	"errors"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// Settle waits until the events that this process is working on are done or postponed, and deletes the
// rows of those that are done. Run must be running.
func (o *Outbox) Settle(ctx context.Context) error {
	for o.Busy() {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Millisecond):
		}
	}
	return o.flushAll(ctx)
}

// Busy reports whether this process is working on any event, or has one queued.
func (o *Outbox) Busy() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	return len(o.held) > 0
}

func (o *Outbox) flushAll(ctx context.Context) error {
	var errs []error
	for _, db := range o.shards.All() {
		errs = append(errs, o.flushReleased(ctx, db))
	}
	return errors.Join(errs...)
}

// Drain runs every event that is waiting now, even if another process holds its lease, and the events that
// those emit. It returns how many of the waiting events it ran. An outage stops the drain. An event that
// fails for any other reason stays in the outbox.
func (o *Outbox) Drain(ctx context.Context) (ran int, err error) {
	for _, db := range o.shards.All() {
		waiting, err := db.Event.Query().Where(event.Parked(false)).IDs(ctx)
		if err != nil {
			return ran, err
		}
		for _, next := range waiting {
			row, err := db.Event.Query().Where(shard.Keyed(event.FieldID, next)).Only(ctx)
			if err == nil {
				claimed := o.hold(next, time.Time{})
				if claimed {
					ran++
					err = o.runToEnd(ctx, jobOf(row))
				}
			}
			if ent.MaskNotFound(err) != nil {
				return ran, err
			}
		}
	}
	return ran, o.flushAll(ctx)
}

// runToEnd runs the job, and then the queued jobs until the queue is empty.
func (o *Outbox) runToEnd(ctx context.Context, j *job) error {
	for {
		if err := o.run(ctx, j); fault.Is(err, fault.Unavailable) {
			return err
		}
		select {
		case j = <-o.queue:
		default:
			return ctx.Err()
		}
	}
}

// Failure is an event whose last attempt failed.
type Failure struct {
	Event    id.ID
	Topic    string
	Attempts int
	Parked   bool
	Cause    string
}

// Failures lists the events that are parked or waiting for another attempt.
func (o *Outbox) Failures(ctx context.Context) ([]Failure, error) {
	return shard.Scatter(ctx, o.shards, func(ctx context.Context, db *shard.DB) (failures []Failure, err error) {
		rows, err := db.Event.Query().Where(event.LastErrorNotNil()).Order(ent.Asc(event.FieldID)).All(ctx)
		for _, row := range rows {
			failures = append(failures, Failure{row.ID, row.Topic, row.Attempts, row.Parked, *row.LastError})
		}
		return failures, err
	})
}

// Replay makes the parked events due again, and returns how many there were.
func (o *Outbox) Replay(ctx context.Context) (replayed int, err error) {
	for _, db := range o.shards.All() {
		changed, err := db.Event.Update().Where(event.Parked(true)).
			SetParked(false).SetAttempts(0).SetDueAt(0).ClearLastError().Save(ctx)
		replayed += changed
		if err != nil {
			return replayed, err
		}
	}
	return replayed, nil
}

// Backlog describes the unfinished events of the whole deployment.
type Backlog struct {
	// Lag is the age of the oldest event that is not parked.
	Lag    time.Duration
	Parked int
}

// Backlog measures the backlog on every shard.
func (o *Outbox) Backlog(ctx context.Context) (all Backlog, err error) {
	each, err := shard.Scatter(ctx, o.shards, func(ctx context.Context, db *shard.DB) (_ []Backlog, err error) {
		var own Backlog
		own.Parked, err = db.Event.Query().Where(event.Parked(true)).Count(ctx)
		if err != nil {
			return nil, err
		}
		oldest, err := db.Event.Query().Where(event.Parked(false)).Order(ent.Asc(event.FieldID)).Limit(1).IDs(ctx)
		if len(oldest) > 0 {
			own.Lag = o.shards.Now().Sub(oldest[0].Time())
		}
		return []Backlog{own}, err
	})
	for _, own := range each {
		all = Backlog{max(all.Lag, own.Lag), all.Parked + own.Parked}
	}
	return all, err
}
