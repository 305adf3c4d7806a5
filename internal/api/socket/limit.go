package socket

import (
	"context"
	"slices"
	"sync"
)

// connectionLimit caps the connections of each user. It makes room by ending the oldest, which is the most
// likely to be dead, so that a new one always works.
type connectionLimit struct {
	limit int

	mu     sync.Mutex
	byUser map[int64][]connection // oldest first
}

type connection struct {
	ended <-chan struct{}
	evict func()
}

func newConnectionLimit(limit int) *connectionLimit {
	return &connectionLimit{limit: limit, byUser: map[int64][]connection{}}
}

// join counts a connection until ctx ends. It calls evict if the connection must end to make
// room for a newer one.
func (l *connectionLimit) join(ctx context.Context, user int64, evict func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	newest := connection{ended: ctx.Done(), evict: evict}
	open := append(slices.DeleteFunc(l.byUser[user], connection.hasEnded), newest)
	if len(open) > l.limit {
		open[0].evict()
		open = slices.Delete(open, 0, 1)
	}
	l.byUser[user] = open
	context.AfterFunc(ctx, func() { l.removeEnded(user) })
}

func (l *connectionLimit) removeEnded(user int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.byUser[user] = slices.DeleteFunc(l.byUser[user], connection.hasEnded)
	if len(l.byUser[user]) == 0 {
		delete(l.byUser, user)
	}
}

func (c connection) hasEnded() bool {
	select {
	case <-c.ended:
		return true
	default:
		return false
	}
}
