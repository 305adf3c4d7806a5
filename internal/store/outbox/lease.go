package outbox

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// An event is left to one process until its row's due_at. The term is short, so that a dead
// process's events are soon taken over, and a live one renews it while an event waits in its
// queue or runs. Most events are done before they need that.
const (
	leaseTerm = 3 * time.Second
	// renewWithin is how near its end a lease is renewed.
	renewWithin = 2 * time.Second
	// longestInQueue is when a process whose workers hardly move leaves an event to others.
	longestInQueue = time.Minute
)

// lease is this process's hold on an event.
type lease struct {
	ends time.Time
	// giveUp is from when it is not renewed any more.
	giveUp time.Time
}

// hold reports whether the event was not in this process's hands already.
func (o *Outbox) hold(event id.ID, leaseEnds time.Time) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, released := o.released[event]; released || o.held[event] != nil {
		return false
	}
	o.held[event] = &lease{ends: leaseEnds}
	return true
}

// keepAtMost has a held event's lease renewed for that long from now, and reports whether it still runs.
func (o *Outbox) keepAtMost(event id.ID, longest time.Duration) (running bool) {
	now := o.shards.Now()
	o.mu.Lock()
	defer o.mu.Unlock()
	held := o.held[event]
	if held != nil {
		held.giveUp = now.Add(longest)
	}
	return held != nil && now.Before(held.ends)
}

func (o *Outbox) extend(events []id.ID, until time.Time) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for _, extended := range events {
		if held := o.held[extended]; held != nil {
			held.ends = until
		}
	}
}

func (o *Outbox) release(event id.ID, why outcome) {
	o.mu.Lock()
	defer o.mu.Unlock()
	delete(o.held, event)
	if why != unfinished {
		o.released[event] = why
	}
}

// mayStart reports whether an event from the queue is still this process's to run. One whose
// lease ran out while it waited has to be won again.
func (o *Outbox) mayStart(ctx context.Context, queued id.ID) bool {
	if o.keepAtMost(queued, handlerTimeout) {
		return true
	}
	now := o.shards.Now()
	won, _ := o.shards.For(queued.Slot()).Lease(ctx, event.Table, []id.ID{queued}, now, leaseTerm) // After an error the row stays due.
	o.extend(won, now.Add(leaseTerm))
	return len(won) > 0
}

// keepLeases renews one shard's leases until the context ends. If that fails they run out.
func (o *Outbox) keepLeases(ctx context.Context, db *shard.DB) {
	for tick := time.Tick(sweepInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		now := o.shards.Now()
		until := now.Add(leaseTerm)
		for events := range slices.Chunk(o.endingSoon(db, now), shard.MaxKeys) {
			// A row that is due by now has been handed over, or is anybody's.
			err := db.Event.Update().Where(shard.Keyed(event.FieldID, events...), event.DueAtGT(now.UnixMilli())).SetDueAt(until.UnixMilli()).Exec(ctx)
			if err == nil {
				o.extend(events, until)
			}
		}
	}
}

func (o *Outbox) endingSoon(db *shard.DB, now time.Time) (events []id.ID) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for held, l := range o.held {
		if left := l.ends.Sub(now); left > 0 && left < renewWithin && now.Before(l.giveUp) && o.shards.For(held.Slot()) == db {
			events = append(events, held)
		}
	}
	return events
}
