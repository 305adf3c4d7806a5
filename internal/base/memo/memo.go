// Package memo is a bounded in-process cache. It wraps otter to keep builds fast: each instantiation of
// otter's generic type takes over a second to compile, in every package that can reach it.
package memo

import "github.com/maypok86/otter/v2"

// Cache is the part of otter.Cache that most of Kith uses.
type Cache[Key comparable, Value any] interface {
	GetIfPresent(Key) (Value, bool)
	Set(Key, Value) (Value, bool)
	ComputeIfAbsent(Key, func() (value Value, cancel bool)) (Value, bool)
	StopAllGoroutines() bool
}

// Unboxed adds the methods that package cache needs. NewUnboxed returns one.
type Unboxed[Key comparable, Value any] interface {
	Cache[Key, Value]
	Compute(Key, func(old Value, found bool) (Value, otter.ComputeOp)) (Value, bool)
	Invalidate(Key) (Value, bool)
	InvalidateAll()
	WeightedSize() uint64
}

// Options bound a cache.
type Options[Key comparable, Value any] struct {
	// Capacity is the most that the entries may weigh together.
	Capacity uint64
	// Weigh returns an entry's weight. If it is nil, each weighs one.
	Weigh func(Key, Value) uint32
	// InCaller makes evictions run in the calling goroutine, so that the cache has no goroutine to stop.
	InCaller bool
}

// New returns an empty cache. All such caches use the same instantiation of otter's generic type, which
// stores keys and values as interfaces. They share no entries.
func New[Key comparable, Value any](o Options[Key, Value]) Cache[Key, Value] {
	untyped := Options[any, any]{Capacity: o.Capacity, InCaller: o.InCaller}
	if o.Weigh != nil {
		untyped.Weigh = func(key, value any) uint32 { return o.Weigh(key.(Key), value.(Value)) }
	}
	return boxed[Key, Value]{newUntyped(untyped)}
}

//go:noinline
func newUntyped(o Options[any, any]) Unboxed[any, any] { return NewUnboxed(o) }

type boxed[Key comparable, Value any] struct{ entries Unboxed[any, any] }

func (b boxed[Key, Value]) GetIfPresent(key Key) (Value, bool) {
	return unbox[Value](b.entries.GetIfPresent(key))
}

func (b boxed[Key, Value]) Set(key Key, value Value) (Value, bool) {
	return unbox[Value](b.entries.Set(key, value))
}

func (b boxed[Key, Value]) ComputeIfAbsent(key Key, compute func() (Value, bool)) (Value, bool) {
	return unbox[Value](b.entries.ComputeIfAbsent(key, func() (any, bool) { return compute() }))
}

func (b boxed[Key, Value]) StopAllGoroutines() bool { return b.entries.StopAllGoroutines() }

func unbox[Value any](value any, ok bool) (Value, bool) {
	typed, _ := value.(Value) // It is nil for an absent key.
	return typed, ok
}

// NewUnboxed is New with a separate instantiation of otter's type, which avoids boxing. It is for the code
// that every read runs. It is not inlined, so that otter's types stay out of its callers' export data.
//
//go:noinline
func NewUnboxed[Key comparable, Value any](o Options[Key, Value]) Unboxed[Key, Value] {
	options := &otter.Options[Key, Value]{MaximumWeight: o.Capacity, Weigher: o.Weigh}
	if o.Weigh == nil {
		options = &otter.Options[Key, Value]{MaximumSize: int(o.Capacity)} //nolint:gosec // It counts entries in memory.
	}
	if o.InCaller {
		options.Executor = func(upkeep func()) { upkeep() }
	}
	return otter.Must(options)
}
