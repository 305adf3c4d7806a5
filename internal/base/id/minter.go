package id

import (
	"sync"
	"time"
)

// Minter makes the ids of one node number. Within a slot they only rise: when
// the clock steps back, or a millisecond is used up, it runs ahead of the clock.
type Minter struct {
	node int

	mu     sync.Mutex
	latest int64
	slots  [Slots]struct {
		millis   int64
		sequence int
	}
}

// NewMinter returns the minter of a node number below ServerNodes.
func NewMinter(node int) *Minter { return &Minter{node: node} }

// Next returns a new id in the slot, dated now or later.
func (m *Minter) Next(now time.Time, slot Slot) ID {
	m.mu.Lock()
	defer m.mu.Unlock()
	last := &m.slots[slot]
	switch millis := now.UnixMilli(); {
	case millis > last.millis:
		last.millis, last.sequence = millis, 0
	case last.sequence == 1<<sequenceBits-1:
		last.millis, last.sequence = last.millis+1, 0
	default:
		last.sequence++
	}
	m.latest = max(m.latest, last.millis)
	return compose(last.millis, slot, m.node<<sequenceBits|last.sequence)
}

// Latest returns the date of the latest id made so far.
func (m *Minter) Latest() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.UnixMilli(m.latest)
}
