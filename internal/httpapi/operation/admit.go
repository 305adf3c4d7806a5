package operation

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/fault"
)

const (
	// shedAfter is the wait from which an operation is answered without its extras.
	shedAfter = 100 * time.Millisecond
	// A burst may wait for longestWait. A line that has not been empty for standingAfter is no
	// burst, and will not be worked off, so from then on waiting longer would only add delay.
	longestWait   = time.Second
	standingAfter = 500 * time.Millisecond
	standingWait  = 2 * shedAfter
	// waitersPerPlace bounds the line's memory.
	waitersPerPlace = 8
	// mutationsPerQuery gives mutations more places, since they spend most of their time waiting for commits.
	mutationsPerQuery = 4
)

// admission lets a fixed number of operations run, and a bounded line wait. Past its
// capacity a server that took on everything would finish nothing in time.
type admission struct {
	// places is nil if there is no limit.
	places  chan struct{}
	waiting atomic.Int64
	// formed is when the line last stopped being empty.
	formed atomic.Pointer[time.Time]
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
	arrived := time.Now()
	patience := a.join(arrived)
	if patience == 0 {
		return false, overloaded()
	}
	defer a.waiting.Add(-1)
	select {
	case a.places <- struct{}{}:
		return time.Since(arrived) >= shedAfter, nil
	case <-time.After(patience):
		return false, overloaded()
	case <-ctx.Done():
		return false, interrupted()
	}
}

// join returns how long to wait in line, or zero if it is full.
func (a *admission) join(now time.Time) time.Duration {
	switch position := a.waiting.Add(1); {
	case position > int64(waitersPerPlace*cap(a.places)):
		a.waiting.Add(-1)
		return 0
	case position == 1:
		a.formed.Store(&now)
	}
	if formed := a.formed.Load(); formed != nil && now.Sub(*formed) > standingAfter {
		return standingWait
	}
	return longestWait
}

func (a *admission) leave() {
	if a.places != nil {
		<-a.places
	}
}

func overloaded() *fault.Error {
	return &fault.Error{Code: fault.Unavailable, RetryAfter: time.Second, Message: "The server is overloaded, and has not run this operation. Try again shortly."}
}
