// Package resolvers gives the API its shape: GraphQL in, one call, GraphQL out.
// It decides nothing and reaches no store. Reads go to package view; a write goes
// to its feature, and its result is read through a lens made after it.
package resolvers

import (
	"context"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/api/ratelimit"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

// Root holds the resolvers. It is also the gqlgen extension that puts the lens and the loaders into their
// context.
type Root struct {
	features Features
	limiter  *ratelimit.Limiter
	config   Config
}

// Config holds the operator's settings that shape the API.
type Config struct {
	Types custom.Types
	// SubgraphSDL is set under --federation.
	SubgraphSDL  string
	SignUpClosed bool
}

// New returns the resolvers.
func New(features Features, limiter *ratelimit.Limiter, config Config) *Root {
	return &Root{features, limiter, config}
}

type (
	query        struct{ *Root }
	mutation     struct{ *Root }
	subscription struct{ *Root }
)

func (r *Root) Query() graph.QueryResolver               { return query{r} }
func (r *Root) Mutation() graph.MutationResolver         { return mutation{r} }
func (r *Root) Subscription() graph.SubscriptionResolver { return subscription{r} }

// withNodeErrors returns a function that passes a page through. If some of the page's nodes are null because
// of an error, it adds that error to the response without failing the field.
func withNodeErrors[T any](ctx context.Context) func(*paging.Connection[T], error) (*paging.Connection[T], error) {
	return func(c *paging.Connection[T], err error) (*paging.Connection[T], error) {
		if c != nil && c.Failure != nil {
			graphql.AddError(ctx, c.Failure)
		}
		return c, err
	}
}

// requireResult returns an error if a mutation's result was deleted or hidden between the write and the read.
func requireResult[T any](result *T, err error) (*T, error) {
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

// writeThenRead runs a write through one lens. It then reads the id that the write returns through a new lens,
// which sees the write.
func writeThenRead[T any](ctx context.Context, m mutation, read reader[T], write func(*view.Lens) (id.ID, error)) (*T, error) {
	lens := m.lens(ctx)
	target, err := write(lens)
	if err != nil {
		return nil, err
	}
	return requireResult(read(lens.Renewed(), ctx, target))
}

// reader is a method of view.Lens that finds one thing.
type reader[T any] = func(*view.Lens, context.Context, id.ID) (*T, error)

// readerVia builds a reader from a method of a subpackage's lens, such as chatview.Lens. open returns that
// lens.
func readerVia[Lens, T any](open func(*view.Lens) Lens, read func(Lens, context.Context, id.ID) (*T, error)) reader[T] {
	return func(lens *view.Lens, ctx context.Context, target id.ID) (*T, error) {
		return read(open(lens), ctx, target)
	}
}

// create is writeThenRead for a write that needs only the viewer's id.
func create[T any](ctx context.Context, m mutation, read reader[T], write func(viewer id.ID) (id.ID, error)) (*T, error) {
	return writeThenRead(ctx, m, read, func(lens *view.Lens) (id.ID, error) {
		viewer, err := lens.ViewerID(ctx)
		if err != nil {
			return 0, err
		}
		return write(viewer)
	})
}

// optionalID returns nil if the id was omitted, and a pointer to zero if it is not a valid id of that kind.
func optionalID(kind id.Kind, text *string) *id.ID {
	if text == nil {
		return nil
	}
	return new(kind.Parse(*text))
}
