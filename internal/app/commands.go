package app

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/check"
	"github.com/kith/kith/internal/ops/demo"
)

// Check compares counts, copies and caches with the rows that they are derived from, and returns how many
// differences remain.
func (a *App) Check(ctx context.Context, options check.Options) (int, error) {
	deps := check.Deps{Shards: a.Shards, Cache: a.Cache, Outbox: a.Outbox, Features: a.Definitions}
	if a.sharesStore() {
		deps.Inboxes = a.checkInboxes
	}
	return check.Run(ctx, deps, options)
}

// sharesStore reports whether this process uses the same cache store as the servers, and not a private one in
// memory.
func (a *App) sharesStore() bool { return a.options.Redis != "" || a.options.ShareStore != nil }

func (a *App) checkInboxes(ctx context.Context, repair bool, report func(string)) error {
	if err := a.Cache.Renew(ctx); err != nil {
		return fmt.Errorf("cannot reach Redis: %w", err)
	}
	leasing, stop := context.WithCancel(ctx)
	var lease sync.WaitGroup
	defer lease.Wait()
	defer stop()
	lease.Go(func() { a.Cache.Run(leasing) })

	return a.Accounts.Each(ctx, func(users []*model.User) error {
		incomplete, err := a.Feeds.Audit(ctx, idsOf(users))
		for _, reader := range incomplete {
			report(fmt.Sprintf("the inbox of %s lacks a post", id.Global{Kind: id.User, ID: reader}))
		}
		if err != nil || !repair {
			return err
		}
		return a.Feeds.Discard(ctx, incomplete)
	})
}

func idsOf(users []*model.User) []id.ID {
	ids := make([]id.ID, len(users))
	for n, u := range users {
		ids[n] = u.ID
	}
	return ids
}

// reachServers makes running servers see what a command has written, also one that has a cache of its own.
func (a *App) reachServers(ctx context.Context) error {
	if !a.sharesStore() {
		if err := a.Cache.InvalidateAll(ctx); err != nil {
			return err
		}
	}
	return a.Outbox.Finish(ctx)
}

// SeedDemo creates the demo's data unless it exists, and returns a token for demo.Handle.
func (a *App) SeedDemo(ctx context.Context) (token string, err error) { return demo.Seed(ctx, a.demo) }

// AsDemoAdmin calls use with a token of the demo's admin, which ends when that returns. The token is "" if there is no such admin.
func (a *App) AsDemoAdmin(ctx context.Context, use func(token string) error) error {
	token, err := demo.SignInAdmin(ctx, a.demo)
	if err != nil {
		return err
	}
	return errors.Join(use(token), demo.SignOut(context.WithoutCancel(ctx), a.demo, token))
}
