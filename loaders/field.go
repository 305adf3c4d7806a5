package loaders

import (
	"context"
	"sync"

	"github.com/graph-gophers/dataloader/v7"

	"github.com/kith/kith/internal/view"
)

// fetch reads one field of many results, and returns the values in the same order.
type fetch[T any, Args comparable, Value any] = func(context.Context, []*T, Args) ([]Value, error)

// key is a dataloader key: a field's arguments, and either a batch or a single result.
type key[T any, Args comparable] struct {
	batch *view.Batch[T]
	alone *T
	args  Args
}

func (k key[T, Args]) members() []*T {
	if k.batch == nil {
		return []*T{k.alone}
	}
	return k.batch.Members()
}

// fieldName identifies a field among a response's loaders, by its types and its name.
type fieldName[T any, Args comparable, Value any] string

// fieldOf returns a field's dataloader, which is made when it is first needed. Its keys and values are
// untyped, or the library would be compiled again for each field.
func fieldOf[T any, Args comparable, Value any](ctx context.Context, name string, read fetch[T, Args, Value]) *dataloader.Loader[any, any] {
	fields, field := ctx.Value(contextKey{}).(*sync.Map), fieldName[T, Args, Value](name)
	loader, found := fields.Load(field)
	if !found {
		loader, _ = fields.LoadOrStore(field, dataloader.NewBatchedLoader(batching(read), dataloader.WithBatchCapacity[any, any](1)))
	}
	return loader.(*dataloader.Loader[any, any])
}

func batching[T any, Args comparable, Value any](read fetch[T, Args, Value]) dataloader.BatchFunc[any, any] {
	return func(ctx context.Context, keys []any) []*dataloader.Result[any] {
		results := make([]*dataloader.Result[any], len(keys))
		for n := range keys {
			k := keys[n].(key[T, Args])
			values, err := read(ctx, k.members(), k.args)
			results[n] = &dataloader.Result[any]{Data: values, Error: err}
		}
		return results
	}
}

func pick[Value any](values any, index int, err error) (value Value, _ error) {
	if err != nil {
		return value, err
	}
	return values.([]Value)[index], nil
}
