// Package batch lets concurrent callers share one piece of work, such as a
// commit or a round trip. Nobody waits for a timer: a lone caller runs at once,
// and those who arrive meanwhile form the next batch.
package batch

import (
	"context"
	"fmt"
	"runtime/debug"
	"sync"
)

// Group runs at most one batch at a time for each key.
type Group[Key comparable, Item any] struct {
	limit int
	run   func(context.Context, Key, []Item) error

	mu sync.Mutex
	// waiting has an entry, perhaps empty, for each key whose batch is running.
	waiting map[Key][]*batch[Item]
}

type batch[Item any] struct {
	items []Item
	done  chan struct{}
	err   error
}

// New returns a group whose batches hold up to limit items. One caller giving up
// must not fail the others, so run's context is never cancelled: run has to set
// its own deadline.
func New[Key comparable, Item any](limit int, run func(context.Context, Key, []Item) error) *Group[Key, Item] {
	return &Group[Key, Item]{limit: limit, run: run, waiting: map[Key][]*batch[Item]{}}
}

// Do returns the result of a batch that holds the item and began after the call.
func (g *Group[Key, Item]) Do(ctx context.Context, key Key, item Item) error {
	joined := g.join(key, item)
	if joined == nil {
		err := g.runSafely(key, []Item{item})
		if next := g.next(key); next != nil {
			go g.drain(key, next)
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

// join adds the item to a waiting batch and returns that batch. If no batch is running for the key it
// returns nil, and the caller must run the item itself.
func (g *Group[Key, Item]) join(key Key, item Item) *batch[Item] {
	g.mu.Lock()
	defer g.mu.Unlock()
	queue, running := g.waiting[key]
	if !running {
		g.waiting[key] = nil
		return nil
	}
	if len(queue) == 0 || len(queue[len(queue)-1].items) == g.limit {
		queue = append(queue, &batch[Item]{done: make(chan struct{})})
		g.waiting[key] = queue
	}
	last := queue[len(queue)-1]
	last.items = append(last.items, item)
	return last
}

func (g *Group[Key, Item]) next(key Key) *batch[Item] {
	g.mu.Lock()
	defer g.mu.Unlock()
	queue := g.waiting[key]
	if len(queue) == 0 {
		delete(g.waiting, key)
		return nil
	}
	g.waiting[key] = queue[1:]
	return queue[0]
}

func (g *Group[Key, Item]) drain(key Key, current *batch[Item]) {
	for ; current != nil; current = g.next(key) {
		current.err = g.runSafely(key, current.items)
		close(current.done)
	}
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
