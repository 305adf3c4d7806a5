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
//
// Servers of the first release use earlierLock where these use sharedLock. So it is free once none of them is left.
const (
	aloneLock      = "server"
	sharedLock     = "shared2"
	earlierLock    = "shared"
	startLock      = "start"
	startLockWait  = 2 * time.Minute
	sharedInterval = 2 * time.Second
	// earlierGoneAfter is how long earlierLock has to stay free. A holder that has lost its connection takes it again
	// within two seconds.
	earlierGoneAfter = 30 * time.Second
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
	err = errors.Join(a.testLock(ctx, sharedLock, time.Second), a.testLock(ctx, earlierLock, time.Second))
	if errors.Is(err, shard.ErrLocked) {
		err = errors.New("servers with --redis are using this database; give this one the same --redis")
	} else if err == nil {
		// A Redis that served this database earlier will miss this server's invalidations. Raising the epoch
		// makes its contents stale.
		err = errors.Join(a.Shards.RaiseEpoch(ctx), a.Shards.ForgetEarlierServers(ctx))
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
		a.outliveEarlierServers(ctx)
		<-ctx.Done()
		unlock()
	})
	return func() { cancel(); waiting.Wait() }
}

// outliveEarlierServers waits until no server of the first release is left, and then lets all others know. Only the
// holder of sharedLock does so, or servers would mistake each other's tests for such a server. It goes on watching for one
// that was only cut off.
func (a *App) outliveEarlierServers(ctx context.Context) {
	if !a.Shards.HasEarlierServers() {
		return
	}
	for lastSeen, tick := time.Now(), time.Tick(sharedInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		switch err := a.testLock(ctx, earlierLock, 0); {
		case !a.Shards.HasEarlierServers():
			if errors.Is(err, shard.ErrLocked) {
				a.options.Log.Error("a server of an earlier release is back after the upgrade was completed; stop it now, since its revocations may not hold")
			}
		case err != nil:
			lastSeen = time.Now()
		case time.Since(lastSeen) >= earlierGoneAfter && a.Shards.ForgetEarlierServers(ctx) == nil:
			a.options.Log.Info("the upgrade is complete: no server of an earlier release is left")
		}
	}
}

// testLock fails unless the lock is free.
func (a *App) testLock(ctx context.Context, name string, wait time.Duration) error {
	unlock, err := a.Shards.LockWithin(ctx, name, wait)
	if err == nil {
		unlock()
	}
	return err
}
