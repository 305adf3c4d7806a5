package cache

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/tracing"
)

// A revocation has to hold when its writer cannot reach the store and a reader
// can. So a server trusts the store only under a lease, which it earns by running
// every errand in the journal, and which ends leaseTerm after it asked for them.
// A writer that cannot deliver a change leaves it as an errand and waits as long:
// by then every server has either delivered it or stopped trusting.
const (
	leaseTerm     = time.Second
	renewInterval = leaseTerm / 4
)

type lease struct {
	epoch int64
	ends  time.Time
}

// currentLease returns nil if the store is not to be trusted now.
func (c *Cache) currentLease() *lease {
	if held := c.lease.Load(); held != nil && time.Now().Before(held.ends) {
		return held
	}
	return nil
}

// Run keeps the lease until the context ends.
func (c *Cache) Run(ctx context.Context) {
	tick := time.Tick(renewInterval)
	for healthy := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		switch err := c.Renew(ctx); {
		case err == nil && healthy:
			c.prolongHot(ctx)
		case err != nil && healthy && ctx.Err() == nil:
			c.log.Warn("answering from the database until the cache and every shard can be reached", "cause", err)
			healthy = false
		case err == nil && !healthy:
			c.log.Info("the cache is in use again")
			healthy = true
		}
	}
}

// Renew takes a lease.
func (c *Cache) Renew(ctx context.Context) error {
	asked := time.Now()
	ctx, cancel := context.WithTimeout(ctx, 5*leaseTerm)
	defer cancel()
	// This comes first, since it is how a cluster's client learns where errands have to go.
	unreachable := c.store.Deliver(ctx, nil)
	if unreachable == nil {
		if err := c.retireAfterFailover(ctx); err != nil {
			return err
		}
	}
	epoch, err := c.journal.DeliverInvalidations(ctx, func(ctx context.Context, changes []byte) error {
		return c.store.Deliver(ctx, DecodeChange(changes))
	})
	err = cmp.Or(err, unreachable)
	if err == nil {
		c.lease.Store(&lease{epoch: epoch, ends: asked.Add(leaseTerm)})
	}
	return err
}

// retireAfterFailover is for a server that was late to follow one. It has delivered changes to
// the old primary, which the servers that were on the new one never saw.
func (c *Cache) retireAfterFailover(ctx context.Context) error {
	now := c.store.Incarnation()
	if before := c.incarnation.Load(); before != 0 && before != now {
		if err := c.journal.RaiseEpoch(ctx); err != nil {
			return err
		}
	}
	c.incarnation.Store(now)
	return nil
}

// Deliver makes a committed change known. Once it has returned nil, no request
// that starts on any server reads what the change made stale.
func (c *Cache) Deliver(ctx context.Context, slot id.Slot, change Change) error {
	left, err := c.deliverOrLeave(ctx, slot, change)
	if left && err == nil {
		return outwaitLeases(ctx)
	}
	return err
}

// DeliverSoon is Deliver for background work, on which no answer depends: it
// does not wait.
func (c *Cache) DeliverSoon(ctx context.Context, slot id.Slot, change Change) error {
	_, err := c.deliverOrLeave(ctx, slot, change)
	return err
}

func (c *Cache) deliverOrLeave(ctx context.Context, slot id.Slot, change Change) (left bool, err error) {
	if len(change) == 0 {
		return false, nil
	}
	step := tracing.Start(ctx, "cache deliver")
	err = c.store.Deliver(ctx, change)
	step.End(err)
	if err == nil {
		return false, nil
	}
	return true, c.journal.StoreInvalidation(ctx, slot, change.Encode())
}

// Retire makes everything stale on every server, even one that has its own
// store. It is for commands, which write in bulk or from outside the server.
func (c *Cache) Retire(ctx context.Context) error {
	if err := c.journal.RaiseEpoch(ctx); err != nil {
		return err
	}
	return outwaitLeases(ctx)
}

func outwaitLeases(ctx context.Context) error {
	select {
	case <-time.After(leaseTerm):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
