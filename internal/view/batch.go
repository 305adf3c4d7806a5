package view

import (
	"context"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
)

// The gate works on batches, in which each result stands at the index of its key
// and nil means hidden.

// pluck returns what part gives for each item, leaving out what is nil.
func pluck[T, Part any](items []*T, part func(*T) *Part) []*Part {
	parts := make([]*Part, 0, len(items))
	for _, item := range items {
		if item == nil {
			continue
		}
		if p := part(item); p != nil {
			parts = append(parts, p)
		}
	}
	return parts
}

func present[T any](items []*T) []*T { return pluck(items, func(item *T) *T { return item }) }

func isGiven(named id.ID) bool { return named != 0 }

// only unpacks the answer to a batch of one.
func only[T any](results []*T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return results[0], nil
}

// isolating admits the keys as a batch. If a store is down it admits them one by
// one, so that the outage costs only those that need that store: they are nil, and
// have an error in failures. A nil failures means that nothing failed.
func isolating[Key, T any](ctx context.Context, keys []Key, admit func(context.Context, []Key) ([]*T, error)) (items []*T, failures []error, err error) {
	if items, err = admit(ctx, keys); !fault.Is(err, fault.Unavailable) || ctx.Err() != nil {
		return items, nil, err
	}
	items, failures = make([]*T, len(keys)), make([]error, len(keys))
	for n := range keys { // A shard that is down fails fast by now.
		if items[n], failures[n] = only(admit(ctx, keys[n:n+1])); ctx.Err() != nil {
			return nil, nil, err
		}
	}
	return items, failures, nil
}

// whereKept loads the keys that keep accepts, and gives the others a zero result.
func whereKept[Key, Result any](keys []Key, keep func(Key) bool, load func([]Key) ([]Result, error)) ([]Result, error) {
	kept := make([]Key, 0, len(keys))
	for _, key := range keys {
		if keep(key) {
			kept = append(kept, key)
		}
	}
	if len(kept) == 0 {
		return make([]Result, len(keys)), nil
	}
	loaded, err := load(kept)
	if err != nil || len(kept) == len(keys) {
		return loaded, err
	}
	results := make([]Result, len(keys))
	for n, key := range keys {
		if keep(key) {
			results[n], loaded = loaded[0], loaded[1:]
		}
	}
	return results, nil
}
