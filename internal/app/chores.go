package app

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/feature"
)

const (
	choreInterval = 5 * time.Minute
	// choreLease is how long a process has the sole right to run a chore. It is shorter than the interval, so
	// that a process's own lease has expired by its next tick.
	choreLease = choreInterval - 30*time.Second
)

func (a *App) chores() (all []feature.Chore) {
	for _, f := range a.Definitions {
		all = append(all, f.Chores...)
	}
	return all
}

func (a *App) repeatChores(ctx context.Context) {
	for tick := time.Tick(choreInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			a.RunDueChores(ctx)
		}
	}
}

// RunDueChores runs the chores that no process has leased lately, and returns their names. They
// run side by side, so that a slow one delays no other.
func (a *App) RunDueChores(ctx context.Context) (ran []string) {
	ctx, cancel := context.WithTimeout(ctx, choreLease)
	defer cancel()
	report := func(chore feature.Chore, err error) {
		if err != nil && !errors.Is(ctx.Err(), context.Canceled) {
			a.options.Log.Warn("a chore failed and will be tried again", "chore", chore.Name, "cause", err)
		}
	}
	var running sync.WaitGroup
	defer running.Wait()
	for _, chore := range a.chores() {
		leased, err := a.Shards.LeaseChore(ctx, chore.Name, choreLease)
		report(chore, err)
		// While the leases' shard is down, the other shards still need their chores. It is safe to run one twice.
		if leased || fault.Is(err, fault.Unavailable) {
			ran = append(ran, chore.Name)
			running.Go(func() { report(chore, chore.Run(ctx)) })
		}
	}
	return ran
}

// Upkeep runs every chore now, ignoring leases. It returns how many inboxes it had to repair, which should be
// zero.
func (a *App) Upkeep(ctx context.Context) (repaired int, err error) {
	before := a.Feeds.Repairs()
	for _, chore := range a.chores() {
		err = errors.Join(err, chore.Run(ctx))
	}
	return int(a.Feeds.Repairs() - before), err
}
