package operation

import (
	"sync"
)

// A response's memory is counted from when it is serialized until it has been sent.
const (
	// The first uncountedBytes of a response are not counted.
	uncountedBytes = 16 << 10
	// maxClientResponseBytes is how much one client's responses may use beyond that.
	maxClientResponseBytes = MaxResponseBytes + MaxResponseBytes/4
	// The first ordinaryBytes of a response count only against its client's limit, so that other clients
	// cannot cause an ordinary response to be refused.
	ordinaryBytes = 256 << 10
	// maxServerResponseBytes is how much all the responses of a server may use beyond that.
	maxServerResponseBytes = 2 * MaxResponseBytes
)

// responseMemory counts the memory that a server's responses use.
type responseMemory struct {
	mu       sync.Mutex
	all      int64
	byClient map[client]int64
}

// resize changes the counted size of one response. If that would exceed a limit, it changes nothing and
// returns false.
func (r *responseMemory) resize(of client, from, to int64) bool {
	past := func(allowance int64) int64 { return max(to-allowance, 0) - max(from-allowance, 0) }
	r.mu.Lock()
	defer r.mu.Unlock()
	all, own := r.all+past(ordinaryBytes), r.byClient[of]+past(uncountedBytes)
	if all > maxServerResponseBytes || own > maxClientResponseBytes {
		return false
	}
	r.all, r.byClient[of] = all, own
	if own == 0 {
		delete(r.byClient, of)
	}
	return true
}

// reservation is one response's part of responseMemory. It never waits for memory: responses that each held
// some while they waited for more would deadlock.
type reservation struct {
	memory *responseMemory
	client client

	mu      sync.Mutex
	size    int64
	refused bool
}

// grow reports whether the response may have that size. A refusal is final.
func (r *reservation) grow(size int64) bool {
	if size <= uncountedBytes {
		return true
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case r.refused || size <= r.size:
	case r.memory.resize(r.client, r.size, size):
		r.size = size
	default:
		r.release()
		r.refused = true
	}
	return !r.refused
}

// release must not overlap another goroutine's grow.
func (r *reservation) release() {
	if r.size > 0 {
		r.memory.resize(r.client, r.size, 0)
	}
	r.size, r.refused = 0, false
}
