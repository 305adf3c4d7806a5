package app

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/archive"
)

// This file has the commands that act on accounts. Each leaves an entry in the audit log.

func (a *App) find(ctx context.Context, handle string) (*model.User, error) {
	found, err := a.Accounts.ByHandle(ctx, handle)
	if err == nil && found == nil {
		err = fmt.Errorf("no account has the handle %q", handle)
	}
	return found, err
}

// PrintTokens writes a line with a handle, a tab and a new token for each handle, or for every active account if
// handles is nil. An unknown or suspended account fails them all.
func (a *App) PrintTokens(ctx context.Context, out io.Writer, handles []string) error {
	printFor := func(users []*model.User) error {
		tokens, err := a.Accounts.IssueTokens(ctx, model.ByCommand(), idsOf(users), "kith token")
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
		found, err := a.find(ctx, handle)
		if err != nil {
			return err
		}
		if found.State == model.Suspended {
			return fmt.Errorf("%q cannot sign in before `kith admin restore`: %q", handle, account.ErrSuspended(found.Suspension).Message)
		}
		users[n] = &model.User{ID: found.ID, Handle: handle} // The line has the handle as it was typed.
	}
	return printFor(users)
}

// SetAdmin grants or revokes the admin role.
func (a *App) SetAdmin(ctx context.Context, handle string, admin bool, reason string) error {
	return a.changeAccount(ctx, handle, reason, func(order model.Order, user id.ID) error { return a.Accounts.SetAdmin(ctx, order, user, admin) })
}

// Suspend suspends an account for the length of time, or without an end if that is zero.
func (a *App) Suspend(ctx context.Context, handle string, length time.Duration, reason string) error {
	var until *time.Time
	if length != 0 {
		until = new(a.Shards.Now().Add(length))
	}
	return a.changeAccount(ctx, handle, reason, func(order model.Order, user id.ID) error {
		_, err := a.Accounts.Suspend(ctx, order, user, until)
		return err
	})
}

// Restore ends a suspension.
func (a *App) Restore(ctx context.Context, handle, reason string) error {
	return a.changeAccount(ctx, handle, reason, func(order model.Order, user id.ID) error { return a.Accounts.Restore(ctx, order, user) })
}

// changeAccount makes a change with effect on every running server.
func (a *App) changeAccount(ctx context.Context, handle, reason string, change func(model.Order, id.ID) error) error {
	order, err := auditlog.NewOrder(model.CommandLine(), &reason)
	if err != nil {
		return err
	}
	found, err := a.find(ctx, handle)
	if err != nil {
		return err
	}
	if err := change(order, found.ID); err != nil {
		return err
	}
	return a.reachServers(ctx)
}

// Export writes a user's archive, even if they are suspended.
func (a *App) Export(ctx context.Context, out io.Writer, handle string) error {
	found, err := a.find(ctx, handle)
	if err != nil {
		return err
	}
	if err := auditlog.Announce(ctx, a.Shards, model.ByCommand(), model.Deed{Action: model.ExportedUser, Subject: id.User.Of(found.ID)}); err != nil {
		return err
	}
	return archive.Write(ctx, out, a.Gate.LensOf(model.ExporterOf(found.ID)))
}
