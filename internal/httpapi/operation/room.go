package operation

import (
	"sync"
	"sync/atomic"
)

const (
	// freeBytes is how large a response grows before it needs room.
	freeBytes = 256 << 10
	// roomBytes is what all the responses of a server may hold beyond that, from when
	// they are written until they have been sent.
	roomBytes = MaxResponseBytes + MaxResponseBytes/2
)

// claim is one response's part of the room. It never waits: responses that each held
// a part while they waited for more would wait for each other.
type claim struct {
	used *atomic.Int64 // by all the server's responses

	mu      sync.Mutex
	held    int64
	refused bool
}

// grow reports whether the response may have that size. A refusal is final.
func (c *claim) grow(size int64) bool {
	if size <= freeBytes {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if more := size - freeBytes - c.held; more > 0 && !c.refused {
		c.held += more
		if c.refused = c.used.Add(more) > roomBytes; c.refused {
			c.used.Add(-c.held)
			c.held = 0
		}
	}
	return !c.refused
}

// release must not overlap grow.
func (c *claim) release() {
	if c.held > 0 {
		c.used.Add(-c.held)
	}
	c.held, c.refused = 0, false
}
