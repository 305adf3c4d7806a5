package graph

import (
	"context"
	"io"
	"sync"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
)

const (
	// compiledBudget is how many bytes of one response the compiled writer may buffer. A larger response is
	// left to gqlgen, whose output counts against the server's shared memory limit.
	compiledBudget = 512 << 10
	// pooledBytes keeps a rare large buffer from staying in memory.
	pooledBytes = 256 << 10
)

// Compiled is the extension that writes a root field's result with generated code.
//
// gqlgen allocates a context, several closures and often a goroutine for each field. The writer walks the same
// results and calls the same resolvers, in one goroutine and straight into a buffer. It handles only success:
// at any error, or a null in a non-null field, its output is dropped and gqlgen writes the result instead. So
// error handling has one implementation, and both paths read through the gate.
type Compiled struct {
	schema  *executableSchema
	writers sync.Pool

	// Written and Declined count the root fields that were and were not finished here.
	Written, Declined atomic.Int64
}

// ExtensionName implements graphql.HandlerExtension.
func (*Compiled) ExtensionName() string { return "CompiledWriter" }

// Validate implements graphql.HandlerExtension.
func (c *Compiled) Validate(schema graphql.ExecutableSchema) error {
	c.schema = schema.(servedSchema).executableSchema
	return nil
}

// InterceptOperation installs the writer for queries and mutations. Subscriptions are left to gqlgen.
func (c *Compiled) InterceptOperation(ctx context.Context, next graphql.OperationHandler) graphql.ResponseHandler {
	operation := graphql.GetOperationContext(ctx)
	if operation.Operation.Operation == ast.Subscription {
		return next(ctx)
	}
	spent, inner := new(atomic.Int64), operation.ResolverMiddleware
	operation.ResolverMiddleware = func(ctx context.Context, resolve graphql.Resolver) (any, error) {
		result, err := inner(ctx, resolve)
		if field := graphql.GetFieldContext(ctx); err == nil && result != nil && field.Parent.Parent == nil {
			return c.write(ctx, operation, field, result, spent), nil
		}
		return result, err
	}
	return next(ctx)
}

// write returns the result's JSON as a marshaler, or else the result itself.
func (c *Compiled) write(ctx context.Context, operation *graphql.OperationContext, root *graphql.FieldContext, result any, spent *atomic.Int64) (answer any) {
	w, _ := c.writers.Get().(*writer)
	if w == nil {
		w = &writer{}
	}
	*w = writer{out: w.out[:0], ctx: ctx, ec: newExecutionContext(operation, c.schema, nil), spent: spent, pool: &c.writers}
	defer func() {
		// A resolver's panic is dropped too. gqlgen calls the resolver again, and reports the panic then.
		if recover() != nil {
			c.Declined.Add(1)
			answer = result
		}
	}()
	if !w.root(root.Object, &field{CollectedField: root.Field}, result) {
		c.writers.Put(w)
		return result
	}
	w.finish()
	c.Written.Add(1)
	return written{w}
}

// written is finished JSON. Call MarshalGQL only once, because it returns the buffer to the pool.
type written struct{ *writer }

// Len lets a caller measure the JSON without using it up.
func (done written) Len() int { return len(done.out) }

func (done written) MarshalGQL(to io.Writer) {
	_, _ = to.Write(done.out)
	if pool := done.pool; cap(done.out) <= pooledBytes {
		*done.writer = writer{out: done.out}
		pool.Put(done.writer)
	}
}
