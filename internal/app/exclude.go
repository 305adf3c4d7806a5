package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/kith/kith/internal/store/shard"
)

// A server whose cache is its own must be the only one: it would not hear of another's
// writes, and would go on serving what was revoked. It holds aloneLock. Among servers
// that share Redis, one holds sharedLock and the others wait to. Servers take turns at
// finding out, or one that is only looking at aloneLock would pass for its holder.
const (
	aloneLock      = "server"
	sharedLock     = "shared"
	turnLock       = "start"
	turnWait       = 2 * time.Minute
	sharedInterval = 2 * time.Second
)

var errReplaced = errors.New("another server took this database over while this one could not reach it; without --redis only one may run")

// excludeOtherCaches calls replaced if this server had to be the only one, and no longer is.
func (a *App) excludeOtherCaches(ctx context.Context, replaced func()) (unlock func(), err error) {
	if a.options.ShareStore != nil {
		return func() {}, nil
	}
	endTurn, err := a.Shards.LockWithin(ctx, turnLock, turnWait)
	if err != nil {
		return nil, err
	}
	defer endTurn()
	unlock, err = a.Shards.LockOrLose(ctx, aloneLock, replaced)
	switch {
	case errors.Is(err, shard.ErrLocked):
		return nil, errors.New("a server without --redis, or `kith copy`, is using this database; stop it, give this one another --data, or give every server the same --redis")
	case err != nil:
		return nil, err
	case a.options.Redis != "":
		defer unlock()
		return a.keepLoneServersOut(ctx), nil
	}
	unlockShared, err := a.Shards.Lock(ctx, sharedLock)
	if errors.Is(err, shard.ErrLocked) {
		err = errors.New("servers with --redis are using this database; give this one the same --redis")
	} else if err == nil {
		unlockShared()
		// A Redis that served this database before will not hear of what happens now.
		err = a.Shards.RaiseEpoch(ctx)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// keepLoneServersOut has made its first attempt when it returns.
func (a *App) keepLoneServersOut(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unlock, err := a.Shards.LockWithin(ctx, sharedLock, 0)
	var waiting sync.WaitGroup
	waiting.Go(func() {
		// Waiting in the database, a server has the lock the moment that its holder ends.
		for ; err != nil; unlock, err = a.Shards.LockWithin(ctx, sharedLock, sharedInterval) {
			if errors.Is(err, shard.ErrLocked) {
				continue
			}
			select {
			case <-ctx.Done():
				return
			case <-time.After(sharedInterval):
			}
		}
		<-ctx.Done()
		unlock()
	})
	return func() { cancel(); waiting.Wait() }
}
