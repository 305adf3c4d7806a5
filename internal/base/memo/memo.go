// Package memo gives a bounded in-process cache an interface type.
//
// A struct with a field of otter's own generic type makes every package that imports it compile
// otter again, which takes seconds each time. A field of this interface type does not.
package memo

import "github.com/maypok86/otter/v2"

// Cache is the part of otter.Cache that Kith uses.
type Cache[Key comparable, Value any] interface {
	GetIfPresent(Key) (Value, bool)
	Set(Key, Value) (Value, bool)
	Compute(Key, func(old Value, found bool) (Value, otter.ComputeOp)) (Value, bool)
	ComputeIfAbsent(Key, func() (value Value, cancel bool)) (Value, bool)
	Invalidate(Key) (Value, bool)
	InvalidateAll()
	WeightedSize() uint64
	StopAllGoroutines() bool
}

// Options bound a cache.
type Options[Key comparable, Value any] struct {
	// Capacity is the most that the entries may weigh together.
	Capacity uint64
	// Weigh returns an entry's weight. If it is nil, each weighs one.
	Weigh func(Key, Value) uint32
	// InCaller has evictions run in the caller, so that the cache has no goroutine to stop.
	InCaller bool
}

// New returns an empty cache. It is not inlined, so that otter's types stay out of its callers' export data.
//
//go:noinline
func New[Key comparable, Value any](o Options[Key, Value]) Cache[Key, Value] {
	options := &otter.Options[Key, Value]{MaximumWeight: o.Capacity, Weigher: o.Weigh}
	if o.Weigh == nil {
		options = &otter.Options[Key, Value]{MaximumSize: int(o.Capacity)} //nolint:gosec // It counts entries in memory.
	}
	if o.InCaller {
		options.Executor = func(upkeep func()) { upkeep() }
	}
	return otter.Must(options)
}
