package outbox

import (
	"context"
	"errors"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/fault"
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

// Finish is Settle for a command, which has no Run. It runs the queued events itself.
func (o *Outbox) Finish(ctx context.Context) error {
	select {
	case j := <-o.queue:
		if err := o.runToEnd(ctx, j); err != nil {
			return err
		}
	default:
	}
	return o.Settle(ctx)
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
