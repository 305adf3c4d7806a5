package app

import (
	"context"
	"fmt"
	"io"
	"sync"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/archive"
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

func (a *App) find(ctx context.Context, handle string) (*model.User, error) {
	found, err := a.Accounts.Find(ctx, handle)
	if err == nil && found == 0 {
		err = fmt.Errorf("no account has the handle %q", handle)
	}
	return &model.User{ID: found, Handle: handle}, err
}

// PrintTokens writes a line with a handle, a tab and a new token for each handle,
// or for every account if handles is nil. An unknown handle fails them all.
func (a *App) PrintTokens(ctx context.Context, out io.Writer, handles []string) error {
	printFor := func(users []*model.User) error {
		tokens, err := a.Accounts.IssueTokens(ctx, idsOf(users), "kith token")
		for n := 0; n < len(users) && err == nil; n++ {
			_, err = fmt.Fprintf(out, "%s\t%s\n", users[n].Handle, tokens[users[n].ID])
		}
		return err
	}
	if handles == nil {
		return a.Accounts.Each(ctx, printFor)
	}
	users := make([]*model.User, len(handles))
	for n, handle := range handles {
		var err error
		if users[n], err = a.find(ctx, handle); err != nil {
			return err
		}
	}
	return printFor(users)
}

// SetAdmin grants or revokes the admin role, with effect on every running server.
func (a *App) SetAdmin(ctx context.Context, handle string, admin bool) error {
	found, err := a.find(ctx, handle)
	if err != nil {
		return err
	}
	if err := a.Accounts.SetAdmin(ctx, found.ID, admin); err != nil {
		return err
	}
	return a.reachServers(ctx)
}

// reachServers makes running servers see what a command has written, also one that has a cache of its own.
func (a *App) reachServers(ctx context.Context) error {
	if !a.sharesStore() {
		if err := a.Cache.InvalidateAll(ctx); err != nil {
			return err
		}
	}
	return a.Outbox.Settle(ctx)
}

// Export writes a user's archive.
func (a *App) Export(ctx context.Context, out io.Writer, handle string) error {
	found, err := a.find(ctx, handle)
	if err != nil {
		return err
	}
	return archive.Write(ctx, out, a.Gate.LensOf(model.OperatorAs(found.ID)))
}

// SeedDemo creates the demo's data unless it exists, and returns a token for demo.Handle.
func (a *App) SeedDemo(ctx context.Context) (token string, err error) { return demo.Seed(ctx, a.demo) }
