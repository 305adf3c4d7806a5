package graph

import (
	"bytes"
	"context"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

// servedSchema is gqlgen's schema, except that a subscription keeps nothing between its events.
// gqlgen's own holds on to a buffer as large as its largest event, for as long as it is open.
type servedSchema struct{ *executableSchema }

// NewSchema returns the schema that a server runs. described comes from Describe.
func NewSchema(described *ast.Schema, resolvers Resolvers) graphql.ExecutableSchema {
	return servedSchema{NewExecutableSchema(Config{Schema: described, Resolvers: resolvers}).(*executableSchema)}
}

func (s servedSchema) Exec(ctx context.Context) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	if operation.Operation.Operation != ast.Subscription {
		return s.executableSchema.Exec(ctx)
	}
	next := newExecutionContext(operation, s.executableSchema, nil)._Subscription(ctx, operation.Operation.SelectionSet)
	return func(ctx context.Context) *graphql.Response {
		event := next(ctx)
		if event == nil {
			return nil
		}
		var data bytes.Buffer
		event.MarshalGQL(&data)
		return &graphql.Response{Data: data.Bytes()}
	}
}
