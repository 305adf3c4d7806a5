package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/eventview"
)

// This file has the fields for the operator's own backend, which calls them with a key.

func (q query) Events(ctx context.Context, after *string, first *int, types []string) (*eventview.EventPage, error) {
	return q.features.EventView.Events(ctx, q.lens(ctx), after, first, types)
}

func (m mutation) UpsertUsers(ctx context.Context, inputs []*graph.UpsertUserInput) ([]*view.User, error) {
	lens := m.lens(ctx)
	if err := lens.RequireScope(ctx, model.ManageUsers); err != nil {
		return nil, err
	}
	if len(inputs) > account.MaxUpserts {
		return nil, fault.TooMuch("users", account.MaxUpserts, "upsertUsers takes at most %d users. Split the list.", account.MaxUpserts)
	}
	upserts := slice.Map(inputs, m.upsertOf)
	m.features.Accounts.Upsert(ctx, upserts)
	stored := make([]id.ID, len(upserts))
	for n, u := range upserts {
		if u.Err != nil {
			addItemError(ctx, n, u.Err)
		} else {
			stored[n] = u.User
		}
	}
	return lens.Renewed().UsersDespiteBlock(ctx, stored)
}

func (m mutation) upsertOf(input *graph.UpsertUserInput) *account.Upsert {
	u := &account.Upsert{
		ExternalID: input.ExternalID, Account: optionalID(id.User, input.ID), IsPrivate: input.IsPrivate,
		Badges: model.Change[[]string]{Set: input.Badges.IsSet(), Value: new(input.Badges.Value())},
		Profile: account.ProfileChange{
			Handle: model.Change[string]{Set: input.Handle != nil, Value: input.Handle}, DisplayName: change(input.DisplayName), Bio: change(input.Bio),
		},
	}
	u.Profile.Custom, u.Err = m.patch(custom.User, input.Custom, input.Data)
	return u
}

// addItemError adds the error of one item of the list that is being resolved.
func addItemError(ctx context.Context, index int, err error) {
	graphql.AddError(graphql.WithFieldContext(ctx, &graphql.FieldContext{Index: &index}), err)
}

func (m mutation) CreateLogin(ctx context.Context, userID string) (*view.Login, error) {
	lens := m.lens(ctx)
	if err := lens.RequireScope(ctx, model.ManageUsers); err != nil {
		return nil, err
	}
	order, err := orderOf(ctx, lens, adminOr(model.ManageUsers), nil)
	if err != nil {
		return nil, err
	}
	token, err := m.features.Accounts.CreateLogin(ctx, order, id.User.Parse(userID), caller.From(ctx).UserAgent)
	if err != nil {
		return nil, err
	}
	return m.loginOf(ctx, token), nil
}

func (m mutation) DeleteUser(ctx context.Context, userID string, reason *string) (*string, error) {
	order, err := orderOf(ctx, m.lens(ctx), adminOr(model.ManageUsers), reason)
	if err != nil {
		return nil, err
	}
	return &userID, m.features.Accounts.DeleteOther(ctx, order, id.User.Parse(userID))
}
