// Package resolvers gives the API its shape: GraphQL in, one call, GraphQL out.
// It decides nothing and reaches no store. Reads go to package view; a write goes
// to its feature, and its result is read through a lens made after it.
package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/ratelimit"
	"github.com/kith/kith/internal/view"
)

// Root holds the resolvers. It is also the extension that sets up what they find
// in their context.
type Root struct {
	features view.Features
	gate     *view.Gate
	limiter  *ratelimit.Limiter
}

// New returns the resolvers.
func New(features view.Features, gate *view.Gate, limiter *ratelimit.Limiter) *Root {
	return &Root{features: features, gate: gate, limiter: limiter}
}

type (
	query           struct{ *Root }
	mutation        struct{ *Root }
	subscription    struct{ *Root }
	viewerResolver  struct{}
	userResolver    struct{}
	postResolver    struct{}
	commentResolver struct{}
)

func (r *Root) Query() graph.QueryResolver               { return query{r} }
func (r *Root) Mutation() graph.MutationResolver         { return mutation{r} }
func (r *Root) Subscription() graph.SubscriptionResolver { return subscription{r} }
func (*Root) Viewer() graph.ViewerResolver               { return viewerResolver{} }
func (*Root) User() graph.UserResolver                   { return userResolver{} }
func (*Root) Post() graph.PostResolver                   { return postResolver{} }
func (*Root) Comment() graph.CommentResolver             { return commentResolver{} }

// page reports why some of a page's nodes are null, without failing the rest.
func page[T any](ctx context.Context) func(*view.Connection[T], error) (*view.Connection[T], error) {
	return func(c *view.Connection[T], err error) (*view.Connection[T], error) {
		if c != nil && c.Failure != nil {
			graphql.AddError(ctx, c.Failure)
		}
		return c, err
	}
}

// written explains a mutation's result that has gone out of sight since the write.
func written[T any](result *T, err error) (*T, error) {
	if result == nil && err == nil {
		return nil, fault.New(fault.NotFound, "The change was made, but its result is gone or hidden by now.")
	}
	return result, err
}

func orZero[T any](optional *T) (value T) {
	if optional != nil {
		value = *optional
	}
	return value
}
