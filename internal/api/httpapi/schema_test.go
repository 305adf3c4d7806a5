package httpapi_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fault"
)

const sdl = `
scalar Even
input Draft { text: String!, likes: Int }
type Query {
  echo(text: String!): String
  half(of: Even!): String
  draft(input: Draft!): String
  filler(bytes: Int!): String
  whoami: String
  fail(how: String!): String
  "Answers when the test lets it."
  slow: String
  self: Query
  page(first: Int): [Query!]
}
type Mutation { bump: String }
type Subscription {
  "What the test publishes: an event, or an error as the last response."
  events: Query
}`

// secret stands for anything that a client must not read.
const secret = "the address of shard 3"

// schema executes the SDL with the same calls into gqlgen that generated code makes.
func (w *world) schema() graphql.ExecutableSchema {
	parsed := gqlparser.MustLoadSchema(&ast.Source{Input: sdl})
	return &graphql.ExecutableSchemaMock{
		SchemaFunc: func() *ast.Schema { return parsed },
		ExecFunc: func(ctx context.Context) graphql.ResponseHandler {
			root := graphql.GetOperationContext(ctx).Operation
			if root.Operation == ast.Subscription {
				return w.subscribe(ctx, root.SelectionSet)
			}
			return func(ctx context.Context) *graphql.Response { return written(w.object(ctx, root.SelectionSet, true)) }
		},
	}
}

func written(tree graphql.Marshaler) *graphql.Response {
	var data bytes.Buffer
	tree.MarshalGQL(&data)
	return &graphql.Response{Data: data.Bytes()}
}

// subscription is the test's end of a subscription that has started.
type subscription struct {
	publish chan error
	stopped <-chan struct{}
}

func (w *world) subscribe(ctx context.Context, selections ast.SelectionSet) graphql.ResponseHandler {
	started := subscription{publish: make(chan error), stopped: ctx.Done()}
	w.subscriptions <- started
	return func(ctx context.Context) *graphql.Response {
		select {
		case err, open := <-started.publish:
			if !open {
				return nil
			}
			if err != nil {
				return &graphql.Response{Errors: gqlerror.List{gqlerror.Wrap(err)}}
			}
			return written(w.object(ctx, selections, false))
		case <-ctx.Done():
			return nil
		}
	}
}

func (w *world) object(ctx context.Context, selections ast.SelectionSet, root bool) graphql.Marshaler {
	state := graphql.GetOperationContext(ctx)
	fields := graphql.CollectFields(state, selections, nil)
	object := graphql.NewFieldSet(fields)
	for i, field := range fields {
		switch {
		case field.IsDeferred():
			object.Values[i] = graphql.Null
		case root:
			object.Values[i] = state.RootResolverMiddleware(ctx, func(ctx context.Context) graphql.Marshaler { return w.field(ctx, field) })
		default:
			object.Values[i] = w.field(ctx, field)
		}
	}
	return object
}

func (w *world) field(ctx context.Context, field graphql.CollectedField) graphql.Marshaler {
	state := graphql.GetOperationContext(ctx)
	args := field.ArgumentMap(state.Variables)
	return graphql.ResolveField(ctx, state, field,
		func(context.Context, graphql.CollectedField) (*graphql.FieldContext, error) {
			return &graphql.FieldContext{Field: field}, nil
		},
		func(ctx context.Context) (any, error) { return w.resolve(ctx, field.Name, args) },
		nil,
		func(ctx context.Context, selections ast.SelectionSet, text string) graphql.Marshaler {
			if len(selections) > 0 {
				return w.object(ctx, selections, false)
			}
			w.texts.Add(1)
			return graphql.WriterFunc(func(out io.Writer) {
				w.textsWritten.Add(1)
				graphql.MarshalString(text).MarshalGQL(out)
			})
		}, true, false)
}

func (w *world) resolve(ctx context.Context, name string, args map[string]any) (string, error) {
	switch name {
	case "echo":
		return args["text"].(string), nil
	case "half":
		return graphql.ProcessArgField(ctx, args, "of", func(ctx context.Context, _ any) (string, error) {
			return "", graphql.ErrorOnPath(ctx, errors.New("it is odd"))
		})
	case "filler":
		return w.filler[:args["bytes"].(int64)], nil
	case "whoami":
		client := caller.From(ctx)
		return fmt.Sprintf("%s|%s|%s", client.Token, client.Address, client.UserAgent), nil
	case "fail":
		return "", failure(args["how"].(string))
	case "slow":
		return "done", w.waitForTest(ctx)
	case "bump":
		return fmt.Sprint(w.bumps.Add(1)), nil
	default:
		return name, nil
	}
}

func (w *world) waitForTest(ctx context.Context) error {
	release := make(chan struct{})
	w.waiting <- release
	select {
	case <-release:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func failure(how string) error {
	switch how {
	case "down":
		return fmt.Errorf("read post: %w", fault.Down(errors.New(secret)))
	case "limit":
		return fault.TooMuch("text", 512, "Too long.")
	case "rate":
		return &fault.Error{Code: fault.RateLimited, Message: "Slow down.", RetryAfter: 1100 * time.Millisecond}
	case "verbose":
		return fault.BadInput("text", "%s", strings.Repeat("界", 10_000))
	case "panic":
		panic(secret)
	default:
		return errors.New(secret)
	}
}
