package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/kith/kith/internal/store/shard"
)

// A server without Redis has a private cache, so it must be the only server. It would not learn of another
// server's writes, and would go on serving what was revoked. Such a server holds aloneLock. Among servers that
// share Redis, one holds sharedLock and the others wait to take it over. A starting server holds startLock
// while it tests those two locks. Otherwise, a server that took aloneLock only to test it would be mistaken
// for a running server without Redis.
const (
	aloneLock      = "server"
	sharedLock     = "shared"
	startLock      = "start"
	startLockWait  = 2 * time.Minute
	sharedInterval = 2 * time.Second
)

var errReplaced = errors.New("another server took this database over while this one could not reach it; without --redis only one may run")

// excludeOtherCaches takes the locks that keep out servers with a different cache, and fails if one is already
// running. It calls replaced if this server has no Redis and later loses its lock to another.
func (a *App) excludeOtherCaches(ctx context.Context, replaced func()) (unlock func(), err error) {
	if a.options.ShareStore != nil {
		return func() {}, nil
	}
	unlockStart, err := a.Shards.LockWithin(ctx, startLock, startLockWait)
	if err != nil {
		return nil, err
	}
	defer unlockStart()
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
		// A Redis that served this database earlier will miss this server's invalidations. Raising the epoch
		// makes its contents stale.
		err = a.Shards.RaiseEpoch(ctx)
	}
	if err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// keepLoneServersOut holds sharedLock, or waits for it in the background, until stop is called. It makes its
// first attempt before it returns.
func (a *App) keepLoneServersOut(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	unlock, err := a.Shards.LockWithin(ctx, sharedLock, 0)
	var waiting sync.WaitGroup
	waiting.Go(func() {
		// The wait happens inside the database, so this server gets the lock as soon as its holder exits.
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
