package operation

import (
	"sync"
)

// A response takes room from when it is written until it has been sent.
const (
	// Up to uncountedBytes a response needs none.
	uncountedBytes = 16 << 10
	// roomEach is what one client's responses may hold beyond that.
	roomEach = MaxResponseBytes + MaxResponseBytes/4
	// Up to ordinaryBytes a response needs only its client's share, so that others cannot crowd it out.
	ordinaryBytes = 256 << 10
	// roomBytes is what all the responses of a server may hold beyond that.
	roomBytes = 2 * MaxResponseBytes
)

// room is what a server's responses hold.
type room struct {
	mu       sync.Mutex
	all      int64
	byClient map[client]int64
}

// resize changes the size of one response, unless it would grow past a bound.
func (r *room) resize(of client, from, to int64) bool {
	past := func(allowance int64) int64 { return max(to-allowance, 0) - max(from-allowance, 0) }
	r.mu.Lock()
	defer r.mu.Unlock()
	all, own := r.all+past(ordinaryBytes), r.byClient[of]+past(uncountedBytes)
	if all > roomBytes || own > roomEach {
		return false
	}
	r.all, r.byClient[of] = all, own
	if own == 0 {
		delete(r.byClient, of)
	}
	return true
}

// claim is one response's part of the room. It never waits: responses that each held
// a part while they waited for more would wait for each other.
type claim struct {
	room   *room
	client client

	mu      sync.Mutex
	size    int64
	refused bool
}

// grow reports whether the response may have that size. A refusal is final.
func (c *claim) grow(size int64) bool {
	if size <= uncountedBytes {
		return true
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	switch {
	case c.refused || size <= c.size:
	case c.room.resize(c.client, c.size, size):
		c.size = size
	default:
		c.release()
		c.refused = true
	}
	return !c.refused
}

// release must not overlap another goroutine's grow.
func (c *claim) release() {
	if c.size > 0 {
		c.room.resize(c.client, c.size, 0)
	}
	c.size, c.refused = 0, false
}
