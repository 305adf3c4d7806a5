package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/account"
	"github.com/kith/kith/internal/caller"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
)

func (q query) Viewer(ctx context.Context) (*view.Viewer, error) { return q.lens(ctx).Viewer(ctx) }

func (q query) User(ctx context.Context, userID, handle *string) (*view.User, error) {
	switch {
	case (userID == nil) == (handle == nil):
		return nil, fault.BadInput("id", "Give exactly one of id and handle.")
	case handle != nil:
		return q.lens(ctx).UserByHandle(ctx, *handle)
	default:
		return q.lens(ctx).User(ctx, id.User.Parse(*userID))
	}
}

func (m mutation) Register(ctx context.Context, input graph.RegisterInput) (*view.Login, error) {
	from := caller.From(ctx)
	if err := m.limiter.ChargeSignUp(ctx, from.Address); err != nil {
		return nil, err
	}
	token, err := m.features.Accounts.Register(ctx, account.Registration{
		Handle: input.Handle, DisplayName: input.DisplayName, Password: orZero(input.Password), UserAgent: from.UserAgent,
	})
	if err != nil {
		return nil, err
	}
	return m.login(ctx, token), nil
}

func (m mutation) LogIn(ctx context.Context, identifier, password string) (*view.Login, error) {
	from := caller.From(ctx)
	if err := m.limiter.ChargeSignIn(ctx, from.Address, identifier); err != nil {
		return nil, err
	}
	token, err := m.features.Accounts.LogIn(ctx, identifier, password, from.UserAgent)
	if err != nil {
		return nil, err
	}
	return m.login(ctx, token), nil
}

// login hands the token over even if the viewer cannot be read.
func (m mutation) login(ctx context.Context, token string) *view.Login {
	viewer, err := m.gate.Lens(token).Viewer(ctx)
	graphql.AddError(ctx, err)
	return &view.Login{Token: token, Viewer: viewer}
}

func (m mutation) LogOut(ctx context.Context, deviceID *string) (*string, error) {
	viewer, ending, err := m.lens(ctx).LoginID(ctx)
	if err != nil {
		return nil, err
	}
	if deviceID != nil {
		ending = id.Device.Parse(*deviceID)
	}
	return new(id.Global{Kind: id.Device, ID: ending}.String()), m.features.Accounts.LogOut(ctx, viewer, ending)
}

func (m mutation) UpdateProfile(ctx context.Context, input graph.UpdateProfileInput) (*view.User, error) {
	lens := m.lens(ctx)
	viewer, err := lens.ViewerID(ctx)
	if err != nil {
		return nil, err
	}
	err = m.features.Accounts.UpdateProfile(ctx, viewer, account.ProfileChange{
		Handle: change(input.Handle), DisplayName: change(input.DisplayName), Bio: change(input.Bio),
		Gender: change(input.Gender), BirthYear: change(input.BirthYear), Area: change(input.Area),
	})
	if err != nil {
		return nil, err
	}
	return written(lens.Renewed().User(ctx, viewer))
}

func change[T any](field graphql.Omittable[*T]) model.Change[T] {
	return model.Change[T]{Set: field.IsSet(), Value: field.Value()}
}
