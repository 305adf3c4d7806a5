package socket

import (
	"context"
	"slices"
	"sync"
)

// roster caps the connections of each user. It makes room by ending the oldest,
// which is the likeliest to be dead, so that a new one always works.
type roster struct {
	limit int

	mu    sync.Mutex
	seats map[int64][]seat // oldest first
}

type seat struct {
	ended   <-chan struct{}
	evicted chan struct{}
}

func newRoster(limit int) *roster {
	return &roster{limit: limit, seats: map[int64][]seat{}}
}

// join seats a connection until ctx ends. The channel is closed if it has to
// make room for a newer one.
func (r *roster) join(ctx context.Context, user int64) (evicted <-chan struct{}) {
	r.mu.Lock()
	defer r.mu.Unlock()
	newest := seat{ended: ctx.Done(), evicted: make(chan struct{})}
	seats := append(slices.DeleteFunc(r.seats[user], seat.vacant), newest)
	if len(seats) > r.limit {
		close(seats[0].evicted)
		seats = slices.Delete(seats, 0, 1)
	}
	r.seats[user] = seats
	context.AfterFunc(ctx, func() { r.sweep(user) })
	return newest.evicted
}

func (r *roster) sweep(user int64) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.seats[user] = slices.DeleteFunc(r.seats[user], seat.vacant)
	if len(r.seats[user]) == 0 {
		delete(r.seats, user)
	}
}

func (s seat) vacant() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}
