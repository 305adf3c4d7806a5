package loaders

import (
	"context"
	"sync"

	"github.com/graph-gophers/dataloader/v7"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/view"
)

// fetch reads one field of many results, and answers in their order.
type fetch[T any, Args comparable, Value any] = func(context.Context, []*T, Args) ([]Value, error)

type noArgs struct{}

func withoutArgs[T, Value any](read func(context.Context, []*T) ([]Value, error)) fetch[T, noArgs, Value] {
	return func(ctx context.Context, items []*T, _ noArgs) ([]Value, error) { return read(ctx, items) }
}

// key is a field's arguments with a cohort, or with a result that stands alone.
type key[T any, Args comparable] struct {
	cohort *view.Cohort[T]
	alone  *T
	args   Args
}

func (k key[T, Args]) members() []*T {
	if k.cohort == nil {
		return []*T{k.alone}
	}
	return k.cohort.Members()
}

// field is one field's dataloader, which is made when it is first needed.
type field[T any, Args comparable, Value any] struct {
	once   sync.Once
	loader *dataloader.Loader[key[T, Args], []Value]
}

func (f *field[T, Args, Value]) load(ctx context.Context, read fetch[T, Args, Value], item *T, seat view.Seat[T], args Args) (Value, error) {
	f.once.Do(func() {
		f.loader = dataloader.NewBatchedLoader(batching(read), dataloader.WithBatchCapacity[key[T, Args], []Value](1))
	})
	if seat.Cohort != nil {
		values, err := f.loader.Load(ctx, key[T, Args]{cohort: seat.Cohort, args: args})()
		if !fault.Is(err, fault.Unavailable) || len(seat.Cohort.Members()) == 1 {
			return pick(values, seat.Index, err)
		}
		// The shard that is down may be one that only other members need.
	}
	values, err := f.loader.Load(ctx, key[T, Args]{alone: item, args: args})()
	return pick(values, 0, err)
}

func batching[T any, Args comparable, Value any](read fetch[T, Args, Value]) dataloader.BatchFunc[key[T, Args], []Value] {
	return func(ctx context.Context, keys []key[T, Args]) []*dataloader.Result[[]Value] {
		results := make([]*dataloader.Result[[]Value], len(keys))
		for n, k := range keys {
			values, err := read(ctx, k.members(), k.args)
			results[n] = &dataloader.Result[[]Value]{Data: values, Error: err}
		}
		return results
	}
}

func pick[Value any](values []Value, index int, err error) (value Value, _ error) {
	if err != nil {
		return value, err
	}
	return values[index], nil
}
