// Package pubsub passes the signals that any server delivers to this server's subscriptions. A signal
// holds only ids, never content: each subscription loads the content through the gate. A slow listener
// uses a bounded amount of memory and delays nobody.
package pubsub

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
)

// pollInterval is how often the hub tries to reconnect while the bus, the cache store's channel of
// changes, is down. Each attempt reports a gap to the listeners.
const pollInterval = 500 * time.Millisecond

// Hub holds one server's listeners.
type Hub struct {
	cache *cache.Cache

	mu        sync.RWMutex
	listeners map[cache.Key]map[*Listener]struct{}
}

// NewHub returns a hub without listeners.
func NewHub(c *cache.Cache) *Hub {
	return &Hub{cache: c, listeners: map[cache.Key]map[*Listener]struct{}{}}
}

// Run listens to the bus until the context ends. It calls started once its first
// attempt to connect has succeeded or failed.
func (h *Hub) Run(ctx context.Context, started func()) {
	started = sync.OnceFunc(started)
	for {
		_ = h.cache.Listen(ctx, func() { h.reportGap(); started() }, h.Dispatch) // cache.Cache.Run logs an outage.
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

// Dispatch passes signals to this server's listeners, and never blocks.
func (h *Hub) Dispatch(change cache.Change) {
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

// Listening returns the ids whose key of this kind has a listener.
func (h *Hub) Listening(kind cache.Kind) []id.ID {
	h.mu.RLock()
	defer h.mu.RUnlock()
	var ids []id.ID
	for key := range h.listeners {
		if key.Kind == kind {
			ids = append(ids, key.ID)
		}
	}
	return ids
}

// Listen collects the keys' signals from now until the context ends.
func (h *Hub) Listen(ctx context.Context, keys ...cache.Key) *Listener {
	listener := &Listener{wake: make(chan struct{}, 1)}
	h.Add(listener, keys...)
	context.AfterFunc(ctx, func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, key := range listener.keys {
			h.remove(listener, key)
		}
		listener.keys, listener.ended = nil, true
	})
	return listener
}

// Add subscribes a listener to more keys.
func (h *Hub) Add(listener *Listener, keys ...cache.Key) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, key := range keys {
		if _, listens := h.listeners[key][listener]; listens || listener.ended {
			continue
		}
		if h.listeners[key] == nil {
			h.listeners[key] = map[*Listener]struct{}{}
		}
		h.listeners[key][listener] = struct{}{}
		listener.keys = append(listener.keys, key)
	}
}

// Remove undoes Add.
func (h *Hub) Remove(listener *Listener, key cache.Key) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.remove(listener, key)
	listener.keys = slices.DeleteFunc(listener.keys, func(listened cache.Key) bool { return listened == key })
}

// Interrupt reports a gap to the key's listeners, which tells them that they have missed signals.
func (h *Hub) Interrupt(key cache.Key) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for listener := range h.listeners[key] {
		listener.markGap()
	}
}

func (h *Hub) remove(listener *Listener, key cache.Key) {
	delete(h.listeners[key], listener)
	if len(h.listeners[key]) == 0 {
		delete(h.listeners, key)
	}
}
