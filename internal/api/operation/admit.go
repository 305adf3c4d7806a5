package operation

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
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
// capacity a server that took on everything would finish nothing in time. One client gets
// half of the places and of the line at most, so that its slow operations keep nobody else out.
type admission struct {
	// places is nil if there is no limit.
	places      *fairshare.Places[client]
	longestLine int64
	claimsEach  int
	waiting     atomic.Int64
	// formed is when the line last stopped being empty.
	formed atomic.Pointer[time.Time]
}

func newAdmission(places int) *admission {
	if places <= 0 {
		return &admission{}
	}
	each := max(places/2, 1)
	return &admission{places: fairshare.New[client](places, each), longestLine: int64(waitersPerPlace * places), claimsEach: each * (1 + waitersPerPlace)}
}

// enter takes a place, in order of arrival, and reports whether that took long. Unless
// it fails, the caller must leave.
func (a *admission) enter(ctx context.Context, who client) (late bool, err error) {
	if a.places == nil || a.places.TryTake(who) {
		return false, nil
	}
	if a.places.Claims(who) >= a.claimsEach {
		return false, overloaded()
	}
	arrived := time.Now()
	patience := a.join(arrived)
	if patience == 0 {
		return false, overloaded()
	}
	defer a.waiting.Add(-1)
	waiting, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	switch {
	case a.places.Take(who, waiting.Done()):
		return time.Since(arrived) >= shedAfter, nil
	case ctx.Err() != nil:
		return false, interrupted()
	}
	return false, overloaded()
}

// join returns how long to wait in line, or zero if it is full.
func (a *admission) join(now time.Time) time.Duration {
	switch position := a.waiting.Add(1); {
	case position > a.longestLine:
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

func (a *admission) leave(who client) {
	if a.places != nil {
		a.places.Release(who)
	}
}

func overloaded() *fault.Error {
	return &fault.Error{Code: fault.Unavailable, RetryAfter: time.Second, Message: "The server is overloaded, and has not run this operation. Try again shortly."}
}
