package operation

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/fault"
)

const (
	// shedAfter is the wait from which an operation is answered without its extras.
	shedAfter = 25 * time.Millisecond
	// longestWait keeps the server from working for clients that have given up.
	longestWait = time.Second
	// waitersPerPlace bounds the line, and so the time to work it off.
	waitersPerPlace = 2
)

// admission lets a fixed number of operations run, and a bounded line wait. Past its
// capacity a server that took on everything would finish nothing in time.
type admission struct {
	// places is nil if there is no limit.
	places  chan struct{}
	waiting atomic.Int64
}

func newAdmission(places int) *admission {
	if places <= 0 {
		return &admission{}
	}
	return &admission{places: make(chan struct{}, places)}
}

// enter takes a place, in order of arrival, and reports whether that took long. Unless
// it fails, the caller must leave.
func (a *admission) enter(ctx context.Context) (late bool, err error) {
	if a.places == nil {
		return false, nil
	}
	select {
	case a.places <- struct{}{}:
		return false, nil
	default:
	}
	defer a.waiting.Add(-1)
	if a.waiting.Add(1) > int64(waitersPerPlace*cap(a.places)) {
		return false, overloaded()
	}
	arrived := time.Now()
	select {
	case a.places <- struct{}{}:
		return time.Since(arrived) >= shedAfter, nil
	case <-time.After(longestWait):
		return false, overloaded()
	case <-ctx.Done():
		return false, interrupted()
	}
}

func (a *admission) leave() {
	if a.places != nil {
		<-a.places
	}
}

func overloaded() *fault.Error {
	return &fault.Error{Code: fault.Unavailable, RetryAfter: time.Second, Message: "The server is overloaded, and has not run this operation. Try again shortly."}
}
