package operation

import (
	"context"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/fairshare"
	"github.com/kith/kith/internal/base/fault"
)

const (
	// A response that its budget classes as large may take 100 MB to build. So only a few are built at once:
	// largeAtOnce on the server, and largePerClient for one client.
	largeAtOnce, largePerClient = 4, 1
	// One post may wake all of an account's 2,000 subscriptions, so only this many events are built at once.
	eventsAtOnce, eventsPerClient = 256, 4
	// eventWaitTimeout is how long an event may wait for its turn. After that its subscription is ended.
	eventWaitTimeout = 5 * time.Second
	// sqlQueriesPerClient is how many SQL queries of one client may run or wait for a connection at once.
	sqlQueriesPerClient = 16
)

// queryLine is one client's budget.Line.
type queryLine struct {
	places *fairshare.Places[client]
	client client
}

func (l queryLine) Enter(ctx context.Context) error {
	if !l.places.Take(l.client, ctx.Done()) {
		return ctx.Err()
	}
	return nil
}

func (l queryLine) Leave() { l.places.Release(l.client) }

// work is the state of building one response: its budget, and the places that it holds under the limits above.
type work struct {
	runner *Runner
	client client
	ctx    context.Context
	cancel context.CancelCauseFunc
	// large is set once the work has a place for a large response. The timer cancels the work if it holds the
	// place too long.
	large atomic.Pointer[time.Timer]

	// An event's work is created while its subscription is still idle. So it waits for its turn only when its
	// first field is resolved, and begin makes that happen once.
	begin sync.Once
	// deadline is set once an event has its turn, and missedTurn if it got none.
	deadline   *time.Timer
	missedTurn bool
}

type workKey struct{}

func (r *Runner) newWork(ctx context.Context, of client) *work {
	w := &work{runner: r, client: of}
	w.ctx, w.cancel = budget.With(context.WithValue(ctx, workKey{}, w), w.awaitLargePlace)
	return w
}

func (w *work) awaitLargePlace(ctx context.Context) error {
	if !w.runner.large.Take(w.client, ctx.Done()) {
		return ctx.Err()
	}
	w.large.Store(w.endAfterTimeout()) // An upload's own timeout is too long for holding this place.
	return nil
}

func (w *work) endAfterTimeout() *time.Timer {
	return time.AfterFunc(w.runner.timeout, func() { w.cancel(nil) })
}

// awaitTurn waits for a place to build an event, and then starts the same timeout that a query has.
func (w *work) awaitTurn() {
	waiting, cancel := context.WithTimeout(w.ctx, eventWaitTimeout)
	defer cancel()
	if w.runner.events.Take(w.client, waiting.Done()) {
		w.deadline = w.endAfterTimeout()
		return
	}
	w.missedTurn = true
	w.cancel(fault.New(fault.Unavailable,
		"Too many events are waiting for this account. Open fewer subscriptions or select less in them, then fetch again and subscribe anew."))
}

// refusal returns the response to send instead of the executor's if the work was refused, and otherwise nil.
func (w *work) refusal() *graphql.Response {
	cause := budget.Refusal(w.ctx)
	if cause == nil {
		return nil
	}
	refusal := w.runner.Refuse(cause)
	if !w.missedTurn {
		refusal.Data = []byte("null") // Null and not absent: the operation did run.
	}
	return refusal
}

// end releases the work's places. Call it after the executor has returned, when no field is running.
func (w *work) end() {
	w.cancel(nil)
	if large := w.large.Load(); large != nil {
		large.Stop()
		w.runner.large.Release(w.client)
	}
	if w.deadline != nil {
		w.deadline.Stop()
		w.runner.events.Release(w.client)
	}
}

// takeTurns holds back the fields of an event until it has its turn.
func takeTurns(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		// The root field starts the subscription, and belongs to no event.
		if w, inEvent := ctx.Value(workKey{}).(*work); inEvent {
			w.begin.Do(w.awaitTurn)
		}
		return inner(ctx, next)
	}
}

// countObjects charges each list to the budget before gqlgen starts a goroutine for each of its objects. Lists
// that the compiled writer handles do not pass through here, and have their own limit.
func countObjects(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		value, err := inner(ctx, next)
		if list := reflect.ValueOf(value); err == nil && list.Kind() == reflect.Slice && list.Len() > 0 {
			err = budget.SpendObjects(ctx, list.Len())
		}
		return value, err
	}
}
