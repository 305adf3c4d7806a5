package shard

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/fault"
)

var errStalled = errors.New("the database has stopped answering")

// breaker keeps a database that hangs from holding every worker and request for a whole
// timeout each. Once a statement has timed out with no other answered meanwhile, all fail
// at once until a probe gets through.
type breaker struct {
	answers atomic.Int64
	open    atomic.Bool
}

// watch returns the function that takes the outcome of something that is asked now.
func (e *engine) watch() func(error) error {
	start, answers := time.Now(), e.breaker.answers.Load()
	return func(err error) error {
		err = classify(err)
		if !fault.Is(err, fault.Unavailable) {
			e.breaker.answers.Add(1)
		} else if time.Since(start) >= e.timeout && e.breaker.answers.Load() == answers && e.breaker.open.CompareAndSwap(false, true) {
			go e.probe()
		}
		return err
	}
}

// probe also ends at a prompt failure, which needs no breaker, as when the pool is closed.
func (e *engine) probe() {
	defer e.breaker.open.Store(false)
	for {
		ctx, cancel := context.WithTimeout(context.Background(), e.timeout/2)
		err := e.reader.PingContext(ctx)
		stalled := err != nil && ctx.Err() != nil
		cancel()
		if !stalled {
			return
		}
	}
}
