package shard

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/fault"
)

var errStalled = errors.New("the database has stopped answering")

// breaker is a circuit breaker. Without it, a database that hangs would block every worker and request for
// a whole timeout each. It opens when a statement times out and no other statement was answered meanwhile.
// While it is open, all statements fail at once, until a probe gets an answer.
type breaker struct {
	answers atomic.Int64
	open    atomic.Bool
}

// watch is called just before a database call. The function that it returns takes the call's error,
// updates the breaker, and returns the error classified.
func (e *engine) watch() func(error) error {
	start, answers := time.Now(), e.breaker.answers.Load()
	return func(err error) error {
		err = classify(err)
		if !fault.Is(err, fault.Unavailable) {
			e.breaker.answers.Add(1)
			return err
		}
		stalled := time.Since(start) >= e.timeout && e.breaker.answers.Load() == answers
		if !stalled {
			return err
		}
		opened := e.breaker.open.CompareAndSwap(false, true)
		if opened {
			go e.probe()
		}
		return err
	}
}

// probe pings the database until a ping does not time out, and then closes the breaker. A ping that fails
// quickly, as on a closed pool, also closes it: quick failures block nobody.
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
