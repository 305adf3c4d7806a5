package pubsub

import (
	"context"
	"slices"
	"sync"
	"time"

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
	// awaited runs the function that Await was given last.
	awaited *time.Timer
	ended   bool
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
	signals, gap = l.take()
	return signals, gap, nil
}

// Await is Next for a caller who should not hold a goroutine meanwhile, and who needs no more than to know that a signal
// came. It calls then once: at the next signal or gap, or else after the longest wait. It does not once the listener has ended.
func (l *Listener) Await(longest time.Duration, then func(gap bool)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return
	}
	if len(l.pending) > 0 || l.gap {
		longest = 0
	}
	l.awaited = time.AfterFunc(longest, func() {
		_, gap := l.take()
		then(gap)
	})
}

func (l *Listener) take() (signals cache.Change, gap bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	signals, gap = l.pending, l.gap
	l.pending, l.gap = nil, false
	return signals, gap
}

func (l *Listener) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.ended = true
	if l.awaited != nil {
		l.awaited.Stop()
	}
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
	if l.awaited != nil && l.awaited.Stop() {
		l.awaited.Reset(0)
	}
	select {
	case l.wake <- struct{}{}:
	default:
	}
}
