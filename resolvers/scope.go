package resolvers

import (
	"context"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/loaders"
)

// operationScope is what the root fields of one operation share.
type operationScope struct {
	// lens is nil in a mutation, where each field needs a new lens to see the writes of the fields before it.
	lens *view.Lens
	// streamErr is why a subscription ended. It is set before the channel closes.
	streamErr atomic.Pointer[error]
}

type operationKey struct{}

func scopeOf(ctx context.Context) *operationScope { return ctx.Value(operationKey{}).(*operationScope) }

// lens returns the lens for a root field.
func (r *Root) lens(ctx context.Context) *view.Lens {
	if shared := scopeOf(ctx).lens; shared != nil {
		return shared
	}
	return r.chargedLens(ctx, 1)
}

// chargedLens returns a lens that charges the caller's rate limit once the token is verified. Charging earlier
// would let a forged token use up someone else's limit.
func (r *Root) chargedLens(ctx context.Context, fields int) *view.Lens {
	from := caller.From(ctx)
	return r.features.Lens(from.Token).ActingAs(from.ActAs).WithShedding(from.Shed).WithCheck(func(ctx context.Context, who model.Principal) error {
		return r.limiter.ChargeCaller(ctx, who, fields)
	})
}

func (*Root) ExtensionName() string                   { return "Scopes" }
func (*Root) Validate(graphql.ExecutableSchema) error { return nil }

// InterceptOperation charges for each root field, so that aliases count.
func (r *Root) InterceptOperation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	fields := max(len(graphql.CollectFields(operation, operation.Operation.SelectionSet, nil)), 1)
	// A backend sends the requests of all its users from one address, so its key's own limit replaces that one.
	if from := caller.From(ctx); !r.features.KeyWasValid(from.Token) {
		if err := r.limiter.ChargeAddress(ctx, from.Address, fields); err != nil {
			return graphql.OneShot(failure(err))
		}
	}
	scope := &operationScope{}
	if operation.Operation.Operation != ast.Mutation {
		scope.lens = r.chargedLens(ctx, fields)
	}
	return next(context.WithValue(ctx, operationKey{}, scope))
}

// InterceptResponse makes loaders for each response, since a subscription has
// many, and lets a subscription end with its error.
func (*Root) InterceptResponse(ctx context.Context, next graphql.ResponseHandler) *graphql.Response {
	response := next(loaders.Attach(ctx))
	if response == nil {
		if err := scopeOf(ctx).streamErr.Swap(nil); err != nil {
			return failure(*err)
		}
	}
	return response
}

func failure(err error) *graphql.Response {
	return &graphql.Response{Errors: gqlerror.List{gqlerror.Wrap(err)}}
}
