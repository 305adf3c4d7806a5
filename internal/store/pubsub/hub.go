// Package pubsub passes the signals that any server delivers to this server's subscriptions. A signal
// holds only ids, never content: each subscription loads the content through the gate. A slow listener
// uses a bounded amount of memory and delays nobody.
package pubsub

import (
	"context"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kith/kith/cache"
)

// Hub holds one server's listeners.
type Hub struct {
	cache *cache.Cache
	// bus is nil while it is down.
	bus atomic.Pointer[tunings]
	// signals counts those that were dispatched.
	signals atomic.Int64

	mu        sync.RWMutex
	listeners map[cache.Key]map[*Listener]struct{}
}

// NewHub returns a hub without listeners.
func NewHub(c *cache.Cache) *Hub {
	return &Hub{cache: c, listeners: map[cache.Key]map[*Listener]struct{}{}}
}

// Dispatch passes signals to this server's listeners, and never blocks.
func (h *Hub) Dispatch(change cache.Change) {
	h.signals.Add(int64(len(change)))
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, signal := range change {
		for listener := range h.listeners[signal.Key] {
			listener.add(signal)
		}
	}
}

func (h *Hub) reportGap() {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, listeners := range h.listeners {
		for listener := range listeners {
			listener.markGap()
		}
	}
}

// Signals returns how many signals this server has received.
func (h *Hub) Signals() int64 { return h.signals.Load() }

// Listen collects the keys' signals from its return until the context ends.
func (h *Hub) Listen(ctx context.Context, keys ...cache.Key) *Listener {
	listener := &Listener{wake: make(chan struct{}, 1), keys: map[cache.Key]struct{}{}}
	h.Add(listener, keys...)
	context.AfterFunc(ctx, func() {
		h.mu.Lock()
		abandoned := h.remove(listener, slices.Collect(maps.Keys(listener.keys)))
		listener.keys = nil
		h.mu.Unlock()
		listener.end()
		h.retune(abandoned)
	})
	return listener
}

// Add subscribes a listener to more keys. It reports whether any was new to it, in which case it has taken a round trip to the bus.
func (h *Hub) Add(listener *Listener, keys ...cache.Key) bool {
	var added []cache.Key
	h.mu.Lock()
	for _, key := range keys {
		if _, listens := listener.keys[key]; listens || listener.keys == nil {
			continue
		}
		if h.listeners[key] == nil {
			h.listeners[key] = map[*Listener]struct{}{}
		}
		h.listeners[key][listener], listener.keys[key] = struct{}{}, struct{}{}
		added = append(added, key)
	}
	h.mu.Unlock()
	h.retune(added)
	return len(added) > 0
}

// Remove undoes Add.
func (h *Hub) Remove(listener *Listener, keys ...cache.Key) {
	h.mu.Lock()
	abandoned := h.remove(listener, keys)
	h.mu.Unlock()
	h.retune(abandoned)
}

// Interrupt reports a gap to the key's listeners, which tells them that they have missed signals.
func (h *Hub) Interrupt(key cache.Key) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for listener := range h.listeners[key] {
		listener.markGap()
	}
}

// remove returns the keys that have lost their last listener. The caller holds h.mu.
func (h *Hub) remove(listener *Listener, keys []cache.Key) (abandoned []cache.Key) {
	for _, key := range keys {
		if _, listens := listener.keys[key]; !listens {
			continue
		}
		delete(listener.keys, key)
		if delete(h.listeners[key], listener); len(h.listeners[key]) == 0 {
			delete(h.listeners, key)
			abandoned = append(abandoned, key)
		}
	}
	return abandoned
}
