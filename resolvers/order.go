package resolvers

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/feature/moderation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/adminview"
)

// This file has the mutations of officials. Their writes take an order, and only the gate can name an order's official.

type officialWrites interface {
	EndLogins(ctx context.Context, order model.Order, of id.ID) error
	Restore(ctx context.Context, order model.Order, of id.ID) error
	SetAdmin(ctx context.Context, order model.Order, of id.ID, admin bool) error
	Suspend(ctx context.Context, order model.Order, of id.ID, until *time.Time) (changed bool, err error)
}

type keyWrites interface {
	Revoke(ctx context.Context, order model.Order, name string) (id.ID, error)
}

type jobWrites interface {
	ReplayEvents(ctx context.Context, order model.Order, only *id.ID) (int, error)
	RetryWebhooks(ctx context.Context, order model.Order, only *id.ID) (int, error)
}

// authority names the caller as an official, or fails with FORBIDDEN.
type authority = func(*view.Lens, context.Context) (model.Official, error)

func adminOr(scope model.Scopes) authority {
	return func(lens *view.Lens, ctx context.Context) (model.Official, error) { return lens.AdminOr(ctx, scope) }
}

func orderOf(ctx context.Context, lens *view.Lens, needed authority, reason *string) (model.Order, error) {
	official, err := needed(lens, ctx)
	if err != nil {
		return model.Order{}, err
	}
	return auditlog.NewOrder(official, reason)
}

// orderThenRead is writeThenRead for a write that takes an order.
func orderThenRead[T any](ctx context.Context, m mutation, needed authority, reason *string, read reader[T], target id.ID, write func(model.Order) error) (*T, error) {
	return writeThenRead(ctx, m, read, func(lens *view.Lens) (id.ID, error) {
		order, err := orderOf(ctx, lens, needed, reason)
		if err != nil {
			return 0, err
		}
		return target, write(order)
	})
}

func (m mutation) accountReader() reader[adminview.Account] {
	return readerVia(m.features.AdminView.Lens, (*adminview.Lens).Account)
}

func (m mutation) ResolveReport(ctx context.Context, reportID string, action model.ReportAction, reason *string, until *time.Time, includeEarlier bool) (*view.Report, error) {
	decided := moderation.Resolution{Report: id.Report.Parse(reportID), Action: action, Until: until, IncludeEarlier: includeEarlier}
	return orderThenRead(ctx, m, adminOr(model.Moderate), reason, (*view.Lens).Report, decided.Report, func(order model.Order) error {
		return m.features.Moderation.Resolve(ctx, order, decided)
	})
}

func (m mutation) RemoveContent(ctx context.Context, contentID, reason string) (*string, error) {
	order, err := orderOf(ctx, m.lens(ctx), adminOr(model.Moderate), &reason)
	if err != nil {
		return nil, err
	}
	return &contentID, m.features.Moderation.RemoveContent(ctx, order, id.Parse(contentID))
}

func (m mutation) SetSuspended(ctx context.Context, userID string, suspended bool, reason *string, until *time.Time) (*view.User, error) {
	user := id.User.Parse(userID)
	return orderThenRead(ctx, m, adminOr(model.Moderate), reason, (*view.Lens).UserDespiteBlock, user, func(order model.Order) (err error) {
		switch {
		case suspended:
			_, err = m.features.Accounts.Suspend(ctx, order, user, until)
			return err
		case until != nil:
			return fault.BadInput("until", "until goes only with suspended: true.")
		}
		return m.features.Accounts.Restore(ctx, order, user)
	})
}

func (m mutation) EndLogins(ctx context.Context, userID string, reason *string) (*adminview.Account, error) {
	user := id.User.Parse(userID)
	return orderThenRead(ctx, m, adminOr(model.Moderate), reason, m.accountReader(), user, func(order model.Order) error {
		return m.features.Accounts.EndLogins(ctx, order, user)
	})
}

func (m mutation) SetAdmin(ctx context.Context, userID string, isAdmin bool, reason *string) (*adminview.Account, error) {
	user := id.User.Parse(userID)
	return orderThenRead(ctx, m, (*view.Lens).Admin, reason, m.accountReader(), user, func(order model.Order) error {
		return m.features.Accounts.SetAdmin(ctx, order, user, isAdmin)
	})
}

func (m mutation) RevokeKey(ctx context.Context, name string, reason *string) (*string, error) {
	order, err := orderOf(ctx, m.lens(ctx), (*view.Lens).Admin, reason)
	if err != nil {
		return nil, err
	}
	revoked, err := m.features.Keys.Revoke(ctx, order, name)
	return new(id.Key.Of(revoked).String()), err
}

func (m mutation) ReplayEvents(ctx context.Context, jobID *string) (*int, error) {
	return m.requeue(ctx, jobID, m.features.Jobs.ReplayEvents)
}

func (m mutation) RetryWebhooks(ctx context.Context, jobID *string) (*int, error) {
	return m.requeue(ctx, jobID, m.features.Jobs.RetryWebhooks)
}

func (m mutation) requeue(ctx context.Context, jobID *string, write func(context.Context, model.Order, *id.ID) (int, error)) (*int, error) {
	order, err := orderOf(ctx, m.lens(ctx), adminOr(model.Moderate), nil)
	if err != nil {
		return nil, err
	}
	count, err := write(ctx, order, optionalID(id.Job, jobID))
	return &count, err
}
