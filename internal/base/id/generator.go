package id

import (
	"sync"
	"time"
)

// Generator creates the ids of one node number. Within a slot its ids always increase. When the clock
// steps back, or a millisecond's sequence numbers are used up, it dates ids ahead of the clock.
type Generator struct {
	node int

	mu     sync.Mutex
	latest int64
	slots  [Slots]struct {
		millis   int64
		sequence int
	}
}

// NewGenerator returns the generator of a node number below ServerNodes.
func NewGenerator(node int) *Generator { return &Generator{node: node} }

// Next returns a new id in the slot, dated now or later.
func (g *Generator) Next(now time.Time, slot Slot) ID {
	g.mu.Lock()
	defer g.mu.Unlock()
	last := &g.slots[slot]
	switch millis := now.UnixMilli(); {
	case millis > last.millis:
		last.millis, last.sequence = millis, 0
	case last.sequence == 1<<sequenceBits-1:
		last.millis, last.sequence = last.millis+1, 0
	default:
		last.sequence++
	}
	g.latest = max(g.latest, last.millis)
	return compose(last.millis, slot, g.node<<sequenceBits|last.sequence)
}

// Latest returns the date of the latest id made so far.
func (g *Generator) Latest() time.Time {
	g.mu.Lock()
	defer g.mu.Unlock()
	return time.UnixMilli(g.latest)
}
