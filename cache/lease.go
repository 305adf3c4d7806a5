package cache

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/internal/base/tracing"
)

// An invalidation must take effect even when the writer cannot reach the store and a reader can. So a
// server trusts the store only while it holds a lease. It gets one by delivering every pending
// invalidation in the journal, and the lease ends leaseTerm after the server asked the journal for them.
//
// A writer that cannot deliver a change stores it as a pending invalidation, and then waits for leaseTerm.
// By then every server has either delivered the change or lost its lease.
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

// Run renews the lease periodically until the context ends.
func (c *Cache) Run(ctx context.Context) {
	tick := time.Tick(renewInterval)
	for healthy := true; ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		err := c.Renew(ctx)
		switch {
		case err == nil && healthy:
			c.prolongHot(ctx)
		case err != nil && healthy && ctx.Err() == nil:
			c.log.Warn("answering from the database until the cache and its journal in the first shards can be reached", "cause", err)
			healthy = false
		case err == nil && !healthy:
			c.log.Info("the cache is in use again")
			healthy = true
		}
	}
}

// Renew delivers all pending invalidations and, if that succeeds, starts a new lease.
func (c *Cache) Renew(ctx context.Context) error {
	asked := time.Now()
	ctx, cancel := context.WithTimeout(ctx, 5*leaseTerm)
	defer cancel()
	// Test the connection first, because that is how a Redis Cluster client learns which nodes the pending
	// invalidations must go to.
	storeErr := c.store.Deliver(ctx, nil)
	if storeErr == nil {
		if err := c.retireAfterFailover(ctx); err != nil {
			return err
		}
	}
	epoch, err := c.journal.DeliverInvalidations(ctx, func(ctx context.Context, changes []byte) error {
		return c.store.Deliver(ctx, DecodeChange(changes))
	})
	err = cmp.Or(err, storeErr)
	if err == nil {
		c.lease.Store(&lease{epoch: epoch, ends: asked.Add(leaseTerm)})
	}
	return err
}

// retireAfterFailover invalidates the whole cache if the store's incarnation has changed since the last
// renewal. This server may have noticed a failover late and delivered changes to the old primary. Servers
// that already used the new primary never saw those changes.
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

// Deliver applies a committed change's invalidations and publishes its signals. Once it has returned nil,
// no request that starts on any server reads what the change made stale.
func (c *Cache) Deliver(ctx context.Context, change Change) error {
	pending, err := c.deliverOrStore(ctx, change)
	if pending && err == nil {
		return waitForLeasesToEnd(ctx)
	}
	return err
}

// DeliverSoon is Deliver for background work, which no client waits for. If it has to store a pending
// invalidation, it does not wait for the leases to end.
func (c *Cache) DeliverSoon(ctx context.Context, change Change) error {
	_, err := c.deliverOrStore(ctx, change)
	return err
}

// deliverOrStore delivers the change. If that fails, it stores the change as a pending invalidation and
// sets pending.
func (c *Cache) deliverOrStore(ctx context.Context, change Change) (pending bool, err error) {
	if len(change) == 0 {
		return false, nil
	}
	step := tracing.Start(ctx, "cache deliver")
	err = c.store.Deliver(ctx, change)
	step.End(err)
	if err == nil {
		return false, nil
	}
	return true, c.journal.StoreInvalidation(ctx, change.Encode())
}

// InvalidateAll invalidates everything that any server has cached, even a server with a Memory store of its own.
// It is for commands, which write in bulk or from outside the server.
func (c *Cache) InvalidateAll(ctx context.Context) error {
	if err := c.journal.RaiseEpoch(ctx); err != nil {
		return err
	}
	return waitForLeasesToEnd(ctx)
}

func waitForLeasesToEnd(ctx context.Context) error {
	select {
	case <-time.After(leaseTerm):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
