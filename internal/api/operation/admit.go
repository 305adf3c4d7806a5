package operation

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
)

const (
	// An operation that waited shedAfter or longer is answered without counts and recommendations.
	shedAfter = 100 * time.Millisecond
	// During a short burst, an operation may wait for longestWait. A queue that has not been empty for
	// congestedAfter means lasting overload. A long wait would then only add delay, so the limit drops to
	// congestedWait.
	longestWait    = time.Second
	congestedAfter = 500 * time.Millisecond
	congestedWait  = 2 * shedAfter
	// waitersPerPlace bounds the length of the queue, and so its memory.
	waitersPerPlace = 8
	// mutationsPerQuery gives mutations more places, since they spend most of their time waiting for commits.
	mutationsPerQuery = 4
)

// admission limits how many operations run at once, and keeps a bounded queue of waiting ones. Each running
// operation holds one place. Without the limit, an overloaded server would start everything and finish nothing
// in time. One client gets at most half of the places and half of the queue, so that its slow operations
// cannot keep others out.
type admission struct {
	// places is nil if there is no limit.
	places       *fairshare.Places[client]
	maxWaiting   int64
	maxPerClient int
	waiting      atomic.Int64
	// nonEmptySince is when an operation last joined an empty queue.
	nonEmptySince atomic.Pointer[time.Time]
}

func newAdmission(places int) *admission {
	if places <= 0 {
		return &admission{}
	}
	each := max(places/2, 1)
	return &admission{places: fairshare.New[client](places, each), maxWaiting: int64(waitersPerPlace * places), maxPerClient: each * (1 + waitersPerPlace)}
}

// enter takes a place, in order of arrival, and reports whether the wait reached shedAfter. If it succeeds,
// the caller must call leave.
func (a *admission) enter(ctx context.Context, who client) (late bool, err error) {
	if a.places == nil || a.places.TryTake(who) {
		return false, nil
	}
	if a.places.Claims(who) >= a.maxPerClient {
		return false, overloaded()
	}
	arrived := time.Now()
	maxWait := a.join(arrived)
	if maxWait == 0 {
		return false, overloaded()
	}
	defer a.waiting.Add(-1)
	waiting, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	admitted := a.places.Take(who, waiting.Done())
	switch {
	case admitted:
		return time.Since(arrived) >= shedAfter, nil
	case ctx.Err() != nil:
		return false, interrupted()
	}
	return false, overloaded()
}

// join adds a waiter to the queue, and returns how long it may wait. It returns zero if the queue is full.
func (a *admission) join(now time.Time) time.Duration {
	position := a.waiting.Add(1)
	switch {
	case position > a.maxWaiting:
		a.waiting.Add(-1)
		return 0
	case position == 1:
		a.nonEmptySince.Store(&now)
	}
	if since := a.nonEmptySince.Load(); since != nil && now.Sub(*since) > congestedAfter {
		return congestedWait
	}
	return longestWait
}

func (a *admission) leave(who client) {
	if a.places != nil {
		a.places.Release(who)
	}
}

func overloaded() *fault.Error {
	return &fault.Error{Code: fault.Unavailable, RetryAfter: time.Second, Message: "The server is overloaded, and has not run this operation. Try again shortly."}
}
