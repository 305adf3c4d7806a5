// Package batch lets concurrent callers share one piece of work, such as a
// commit or a round trip. A lone caller runs at once, and those who arrive
// meanwhile form the next batch.
package batch

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"
	"sync"
	"time"
)

// enough is the size from which a batch gains too little by waiting for more.
const enough = 12

// Group runs the batches of each key one after the other. Set its fields before the first call of Do.
type Group[Key comparable, Item any] struct {
	// Linger is how long a batch waits for more callers, unless it has enough. It applies only while callers
	// overlap, so it never delays one who is alone.
	Linger time.Duration
	// Patience, if set, is the longest that a batch waits for the one before it. Then they run side by side, so
	// that one which is stuck holds up nobody else.
	Patience time.Duration

	limit int
	run   func(context.Context, Key, []Item) error

	mu sync.Mutex
	// waiting has an entry, perhaps empty, for each key that is busy.
	waiting map[Key][]*batch[Item]
	// lingering has a channel for each key whose next batch waits for more callers. Closing it ends the wait.
	lingering map[Key]chan struct{}
}

type batch[Item any] struct {
	items []Item
	// overdue is nil without Patience.
	overdue *time.Timer
	done    chan struct{}
	err     error
}

// New returns a group whose batches hold up to limit items. One caller giving up
// must not fail the others, so run's context is never cancelled: run has to set
// its own deadline.
func New[Key comparable, Item any](limit int, run func(context.Context, Key, []Item) error) *Group[Key, Item] {
	return &Group[Key, Item]{limit: limit, run: run, waiting: map[Key][]*batch[Item]{}, lingering: map[Key]chan struct{}{}}
}

// Do returns the result of a batch that holds the item and began after the call.
func (g *Group[Key, Item]) Do(ctx context.Context, key Key, item Item) error {
	joined := g.join(key, item)
	if joined == nil {
		err := g.runSafely(key, []Item{item})
		if !g.freeIfIdle(key) {
			go g.drain(key)
		}
		return err
	}
	select {
	case <-joined.done:
		return joined.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// join adds the item to a waiting batch and returns that batch. If the key is not busy it returns nil, and the
// caller must run the item itself.
func (g *Group[Key, Item]) join(key Key, item Item) *batch[Item] {
	g.mu.Lock()
	defer g.mu.Unlock()
	queue, busy := g.waiting[key]
	if !busy {
		g.waiting[key] = nil
		return nil
	}
	if len(queue) == 0 || len(queue[len(queue)-1].items) == g.limit {
		fresh := &batch[Item]{done: make(chan struct{})}
		if g.Patience > 0 {
			fresh.overdue = time.AfterFunc(g.Patience, func() { g.runOutOfTurn(key, fresh) })
		}
		queue = append(queue, fresh)
		g.waiting[key] = queue
	}
	last := queue[len(queue)-1]
	last.items = append(last.items, item)
	if filled := g.lingering[key]; filled != nil && g.hasEnough(key) {
		close(filled)
		delete(g.lingering, key)
	}
	return last
}

// freeIfIdle ends the key's being busy, unless a batch waits.
func (g *Group[Key, Item]) freeIfIdle(key Key) (freed bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if freed = len(g.waiting[key]) == 0; freed {
		delete(g.waiting, key)
	}
	return freed
}

// drain runs a busy key's batches until none waits.
func (g *Group[Key, Item]) drain(key Key) {
	for {
		if g.Linger > 0 {
			g.linger(key)
		}
		current := g.take(key, func(*batch[Item]) bool { return true })
		if current != nil {
			g.finish(key, current)
		}
		// After a batch of several, more callers are likely to come within the pause.
		expectsMore := g.Linger > 0 && current != nil && len(current.items) > 1
		if !expectsMore && g.freeIfIdle(key) {
			return
		}
	}
}

func (g *Group[Key, Item]) linger(key Key) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.hasEnough(key) {
		return
	}
	filled := make(chan struct{})
	g.lingering[key] = filled
	g.mu.Unlock()
	select {
	case <-filled:
	case <-time.After(g.Linger):
	}
	g.mu.Lock()
	delete(g.lingering, key)
}

// hasEnough is about the key's next batch. The caller holds g.mu.
func (g *Group[Key, Item]) hasEnough(key Key) bool {
	queue := g.waiting[key]
	return len(queue) > 0 && len(queue[0].items) >= min(enough, g.limit)
}

func (g *Group[Key, Item]) runOutOfTurn(key Key, overdue *batch[Item]) {
	if g.take(key, func(b *batch[Item]) bool { return b == overdue }) != nil {
		g.finish(key, overdue)
	}
}

// take removes the first waiting batch that matches, and returns it or nil.
func (g *Group[Key, Item]) take(key Key, matches func(*batch[Item]) bool) *batch[Item] {
	g.mu.Lock()
	defer g.mu.Unlock()
	queue := g.waiting[key]
	at := slices.IndexFunc(queue, matches)
	if at < 0 {
		return nil
	}
	taken := queue[at]
	g.waiting[key] = slices.Delete(queue, at, at+1)
	return taken
}

func (g *Group[Key, Item]) finish(key Key, b *batch[Item]) {
	if b.overdue != nil {
		b.overdue.Stop()
	}
	b.err = g.runSafely(key, b.items)
	close(b.done)
}

// runSafely turns a panic into an error, or the key would stay busy for ever.
func (g *Group[Key, Item]) runSafely(key Key, items []Item) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return g.run(context.Background(), key, items)
}
