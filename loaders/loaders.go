// Package loaders batches the fields that are not loaded together with their page. However many results select
// such a field, it is read once for each view.Batch, which takes one statement for each shard.
//
// A loader's keys are batches, not ids. That makes a load independent of timing,
// so no loader waits for more keys; and since a batch belongs to one lens, what
// was loaded before a write is never served after it.
package loaders

import (
	"context"
	"sync"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/view"
)

type contextKey struct{}

// Attach returns a context with new, empty loaders, for one response.
func Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, contextKey{}, &sync.Map{})
}

// Result is a type of result that embeds view.Batched.
type Result[T any] interface {
	*T
	Batch() (*view.Batch[T], int)
}

// Load returns a field of one result. read loads that field for the result's whole batch, and returns the
// values in the same order. name distinguishes the field from others with the same Go types.
func Load[T, Value any, R Result[T]](ctx context.Context, name string, item R, read func(context.Context, []*T) ([]Value, error)) (Value, error) {
	return LoadWith(ctx, name, item, struct{}{}, func(ctx context.Context, items []*T, _ struct{}) ([]Value, error) { return read(ctx, items) })
}

// LoadWith is Load for a field with arguments.
func LoadWith[T any, Args comparable, Value any, R Result[T]](ctx context.Context, name string, item R, args Args, read fetch[T, Args, Value]) (Value, error) {
	loader := fieldOf(ctx, name, read)
	if batch, index := item.Batch(); batch != nil {
		values, err := loader.Load(ctx, key[T, Args]{batch: batch, args: args})()
		if !fault.Is(err, fault.Unavailable) || len(batch.Members()) == 1 {
			return pick[Value](values, index, err)
		}
		// Try this result alone, because the shard that is down may be needed only by other members of the
		// batch.
	}
	return LoadAlone(ctx, name, item, args, read)
}

// LoadAlone is like LoadWith, but loads the field for this result only. Use it for a read that may be refused
// for one result and allowed for another.
func LoadAlone[T any, Args comparable, Value any](ctx context.Context, name string, item *T, args Args, read fetch[T, Args, Value]) (Value, error) {
	values, err := fieldOf(ctx, name, read).Load(ctx, key[T, Args]{alone: item, args: args})()
	return pick[Value](values, 0, err)
}
