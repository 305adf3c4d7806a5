package cache

import (
	"context"
	"strings"
	"sync"
	"time"

	"github.com/maypok86/otter/v2"

	"github.com/kith/kith/internal/base/memo"
)

// Memory is an in-process Store, for a deployment with a single server.
type Memory struct {
	values memo.Unboxed[Key, expiring]

	mu        sync.RWMutex
	listeners map[*func(Change)]struct{}
}

type expiring struct {
	value string
	ends  time.Time
}

// NewMemory returns a store that holds about maxBytes.
func NewMemory(maxBytes uint64) *Memory {
	return &Memory{
		listeners: map[*func(Change)]struct{}{},
		values: memo.NewUnboxed(memo.Options[Key, expiring]{
			Capacity: maxBytes,
			Weigh:    func(_ Key, e expiring) uint32 { return uint32(entryOverhead + len(e.value)) }, //nolint:gosec // No value nears 4 GiB.
		}),
	}
}

// update changes a key's value atomically. change receives "" if the key is missing or has expired, and
// returns "" to delete the key.
func (m *Memory) update(key Key, change func(expiring) expiring) string {
	updated, _ := m.values.Compute(key, func(current expiring, _ bool) (expiring, otter.ComputeOp) {
		if time.Now().After(current.ends) {
			current = expiring{}
		}
		current = change(current)
		if current.value == "" {
			return current, otter.InvalidateOp
		}
		return current, otter.WriteOp
	})
	return updated.value
}

// Get implements Store.
func (m *Memory) Get(_ context.Context, keys []Key) ([]string, error) {
	values, now := make([]string, len(keys)), time.Now()
	for n, key := range keys {
		if current, _ := m.values.GetIfPresent(key); now.Before(current.ends) {
			values[n] = current.value
		}
	}
	return values, nil
}

// Mint implements Store.
func (m *Memory) Mint(_ context.Context, keys []Key) ([]string, error) {
	values := make([]string, len(keys))
	for n, key := range keys {
		values[n] = m.update(key, func(current expiring) expiring {
			if current.value != "" {
				return current
			}
			return expiring{newToken(key.Kind), time.Now().Add(jittered(lifetime))}
		})
	}
	return values, nil
}

// Expire implements Store.
func (m *Memory) Expire(_ context.Context, keys []Key, after time.Duration) error {
	for _, key := range keys {
		m.update(key, func(current expiring) expiring { return expiring{current.value, time.Now().Add(after)} })
	}
	return nil
}

// Deliver implements Store.
func (m *Memory) Deliver(_ context.Context, change Change) error {
	if len(change) == 0 {
		return nil
	}
	keys, parts := change.stale()
	for _, key := range keys {
		m.values.Invalidate(key)
	}
	for _, stale := range parts {
		m.update(stale.key, func(current expiring) expiring { return expiring{advance(current.value, stale.part), current.ends} })
	}
	m.mu.RLock()
	defer m.mu.RUnlock()
	for receive := range m.listeners {
		(*receive)(change)
	}
	return nil
}

// Listen implements Store. It passes on every signal.
func (m *Memory) Listen(ctx context.Context, ready func(Tune), receive func(Change)) error {
	m.mu.Lock()
	m.listeners[&receive] = struct{}{}
	m.mu.Unlock()
	ready(func(context.Context, []Key, []Key) error { return nil })
	<-ctx.Done()
	m.mu.Lock()
	defer m.mu.Unlock()
	delete(m.listeners, &receive)
	return ctx.Err()
}

// BeginInbox implements Store.
func (m *Memory) BeginInbox(_ context.Context, key Key, draft string) error {
	m.values.Set(key, expiring{draft, time.Now().Add(draftLifetime)})
	return nil
}

// FinishInbox implements Store.
func (m *Memory) FinishInbox(_ context.Context, key Key, tag, inbox string) error {
	m.update(key, func(draft expiring) expiring {
		if !strings.HasPrefix(draft.value, tag) {
			return draft
		}
		ring := []byte(inbox)
		joinDraft(ring, draft.value)
		return expiring{string(ring), time.Now().Add(jittered(lifetime))}
	})
	return nil
}

// Push implements Store.
func (m *Memory) Push(_ context.Context, keys []Key, entry string) error {
	var ring []byte
	for _, key := range keys {
		m.update(key, func(current expiring) expiring {
			ring = append(ring[:0], current.value...)
			if len(ring) > 0 {
				pushToRing(ring, entry)
			}
			return expiring{string(ring), current.ends}
		})
	}
	return nil
}

// Incarnation implements Store. Memory never goes back to older data.
func (m *Memory) Incarnation() uint64 { return 0 }

// Flush drops every key.
func (m *Memory) Flush() { m.values.InvalidateAll() }

// Close implements Store.
func (m *Memory) Close() error {
	m.values.StopAllGoroutines()
	return nil
}
