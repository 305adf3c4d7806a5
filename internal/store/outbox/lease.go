package outbox

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// One process has a lease on an event until the row's due_at. The term is short, so that a dead process's
// events are soon taken over. A live process renews the lease while the event waits in its queue or runs.
// Most events are done before they need a renewal.
const (
	leaseTerm = 3 * time.Second
	// A lease is renewed when less than renewWithin of it is left.
	renewWithin = 2 * time.Second
	// longestInQueue is how long the lease of a queued event is renewed. If this process's workers have
	// not started the event by then, other processes can take it over.
	longestInQueue = time.Minute
)

// lease is this process's lease on an event.
type lease struct {
	ends time.Time
	// renewUntil is the time after which the lease is no longer renewed.
	renewUntil time.Time
}

// hold marks the event as being worked on by this process. It returns false if the event is marked
// already, or is done here and waits for its row to be updated.
func (o *Outbox) hold(event id.ID, leaseEnds time.Time) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if _, released := o.released[event]; released || o.held[event] != nil {
		return false
	}
	o.held[event] = &lease{ends: leaseEnds}
	return true
}

// renewFor lets a held event's lease be renewed for that long from now. It reports whether the lease is
// still valid.
func (o *Outbox) renewFor(event id.ID, longest time.Duration) (valid bool) {
	now := o.shards.Now()
	o.mu.Lock()
	defer o.mu.Unlock()
	held := o.held[event]
	if held != nil {
		held.renewUntil = now.Add(longest)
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
	if why == unfinished {
		o.expectEvents(o.shards.For(event.Slot()))
	} else {
		o.released[event] = why
	}
}

// mayStart reports whether this process may still run an event from its queue. If the lease expired while
// the event waited, mayStart tries to take it again.
func (o *Outbox) mayStart(ctx context.Context, queued id.ID) bool {
	if o.renewFor(queued, handlerTimeout) {
		return true
	}
	now := o.shards.Now()
	won, _ := o.shards.For(queued.Slot()).Lease(ctx, event.Table, []id.ID{queued}, now, leaseTerm) // After an error the row stays due.
	o.extend(won, now.Add(leaseTerm))
	return len(won) > 0
}

// keepLeases renews the leases on one shard's events until the context ends. If a renewal fails, those
// leases expire.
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
			// Skip rows that are already due: they have been handed over to a worker, or any process may
			// take them.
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
		if left := l.ends.Sub(now); left > 0 && left < renewWithin && now.Before(l.renewUntil) && o.shards.For(held.Slot()) == db {
			events = append(events, held)
		}
	}
	return events
}
