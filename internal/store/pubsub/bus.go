package pubsub

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/batch"
)

const (
	// pollInterval is how often the hub tries to reconnect while the bus, which carries the cache store's
	// signals, is down. Each attempt reports a gap to the listeners.
	pollInterval = 500 * time.Millisecond
	keysPerTune  = 1024
)

// tunings keeps one connection to the bus tuned to the keys that have a listener. It takes keys that have gained or lost
// one. It runs one batch at a time, and each looks at the listeners anew, so the last word on a key is always right.
type tunings = batch.Group[struct{}, []cache.Key]

// Run listens to the bus until the context ends. It calls started once its first
// attempt to connect has succeeded or failed.
func (h *Hub) Run(ctx context.Context, started func()) {
	started = sync.OnceFunc(started)
	for {
		h.connect(ctx, started)
		started()
		if ctx.Err() == nil {
			h.reportGap()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(pollInterval):
		}
	}
}

// connect returns when the connection has ended.
func (h *Hub) connect(ctx context.Context, connected func()) {
	ctx, disconnect := context.WithCancel(ctx)
	var resuming sync.WaitGroup
	_ = h.cache.Listen(ctx, func(tune cache.Tune) { // cache.Cache.Run logs an outage.
		h.bus.Store(batch.New(keysPerTune, func(_ context.Context, _ struct{}, changed [][]cache.Key) error {
			if err := h.tuneAll(ctx, tune, slices.Concat(changed...)); err != nil {
				disconnect() // Which tells the listeners of a gap.
			}
			return nil
		}))
		resuming.Go(func() {
			h.mu.RLock()
			keys := slices.Collect(maps.Keys(h.listeners))
			h.mu.RUnlock()
			h.retune(keys)
			h.reportGap()
			connected()
		})
	}, h.Dispatch)
	disconnect()
	resuming.Wait()
	h.bus.Store(nil)
}

// retune returns once the bus carries those of the keys that have a listener, or is known to be down.
func (h *Hub) retune(keys []cache.Key) {
	if bus := h.bus.Load(); bus != nil && len(keys) > 0 {
		_ = bus.Do(context.Background(), struct{}{}, keys)
	}
}

func (h *Hub) tuneAll(ctx context.Context, tune cache.Tune, keys []cache.Key) error {
	for chunk := range slices.Chunk(keys, keysPerTune) {
		var add, drop []cache.Key
		h.mu.RLock()
		for _, key := range chunk {
			if len(h.listeners[key]) > 0 {
				add = append(add, key)
			} else {
				drop = append(drop, key)
			}
		}
		h.mu.RUnlock()
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := tune(ctx, add, drop); err != nil {
			return err
		}
	}
	return nil
}
