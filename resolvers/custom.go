package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph/scalar"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/chatview"
)

// Custom data has two names in the API: custom, which is any JSON, and data, which has the operator's type.

func (r userResolver) Data(ctx context.Context, u *view.User) (*scalar.Typed, error) {
	return scalar.NewTyped(ctx, r.config.Types.Of(custom.User), u.CustomData())
}

func (r postResolver) Data(ctx context.Context, p *view.Post) (*scalar.Typed, error) {
	return scalar.NewTyped(ctx, r.config.Types.Of(custom.Post), p.CustomData())
}

func (r commentResolver) Data(ctx context.Context, c *view.Comment) (*scalar.Typed, error) {
	return scalar.NewTyped(ctx, r.config.Types.Of(custom.Comment), c.CustomData())
}

func (r messageResolver) Data(ctx context.Context, m *chatview.Message) (*scalar.Typed, error) {
	return scalar.NewTyped(ctx, r.config.Types.Of(custom.Message), m.CustomData())
}

func (r communityResolver) Data(ctx context.Context, c *view.Community) (*scalar.Typed, error) {
	return scalar.NewTyped(ctx, r.config.Types.Of(custom.Community), c.CustomData())
}

func errBothNames() error { return fault.BadInput(custom.TypedField, "Give custom or data, not both.") }

// newData returns the custom data of a new holder.
func (r *Root) newData(holder custom.Holder, free, typed *custom.JSON) (custom.Data, error) {
	switch {
	case free != nil && typed != nil:
		return "", errBothNames()
	case free != nil:
		return r.config.Types.New(holder, "custom", free.Value)
	case typed != nil:
		return r.config.Types.New(holder, custom.TypedField, typed.Value)
	}
	return "", nil
}

// patch returns the update of a holder's custom data, or nil if the client asked for none.
func (r *Root) patch(holder custom.Holder, free, typed graphql.Omittable[*custom.JSON]) (*custom.Patch, error) {
	switch {
	case free.IsSet() && typed.IsSet():
		return nil, errBothNames()
	case free.Value() != nil:
		return r.config.Types.Patch(holder, "custom", free.Value().Value)
	case typed.Value() != nil:
		return r.config.Types.Patch(holder, custom.TypedField, typed.Value().Value)
	case free.IsSet() || typed.IsSet():
		return custom.Clear(), nil
	}
	return nil, nil
}
