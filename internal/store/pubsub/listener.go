package pubsub

import (
	"context"
	"slices"
	"sync"

	"github.com/kith/kith/cache"
)

// maxPending is how many distinct signals a listener may fall behind by.
const maxPending = 1024

// Listener is one subscription's queue of signals.
type Listener struct {
	wake chan struct{}
	// keys is under the hub's lock, and nil once the listener has ended.
	keys map[cache.Key]struct{}

	mu      sync.Mutex
	pending cache.Change
	gap     bool
}

// Next waits for signals and returns all that have come, with repeats merged.
// gap is true if some may have been lost, because the bus is down or the listener
// fell behind. The error is the context's.
func (l *Listener) Next(ctx context.Context) (signals cache.Change, gap bool, err error) {
	select {
	case <-ctx.Done():
		return nil, false, ctx.Err()
	case <-l.wake:
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	signals, gap = l.pending, l.gap
	l.pending, l.gap = nil, false
	return signals, gap, nil
}

func (l *Listener) add(signal cache.Signal) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.pending) == maxPending {
		l.gap = true
	} else if !slices.Contains(l.pending, signal) {
		l.pending = append(l.pending, signal)
	}
	l.wakeUp()
}

func (l *Listener) markGap() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.gap = true
	l.wakeUp()
}

func (l *Listener) wakeUp() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}
