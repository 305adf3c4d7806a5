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
	// Large work may take 100 MB, so a server does little of it at a time.
	largeAtOnce, largeEach = 4, 1
	// One post may wake all of an account's 2,000 subscriptions, so their events take turns.
	eventsAtOnce, eventsEach = 256, 4
	// eventPatience is how long an event waits for its turn, before its subscription is ended.
	eventPatience = 5 * time.Second
	// queriesEach is how many SQL queries of one client run or wait for a connection.
	queriesEach = 16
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

// work is the making of one response, with its budget and the places that it holds.
type work struct {
	runner *Runner
	client client
	ctx    context.Context
	cancel context.CancelCauseFunc
	// large is set once the work has a place for large work, and ends it if it keeps that for too long.
	large atomic.Pointer[time.Timer]

	// An event's work exists while its subscription is idle, and begins at its first field.
	begin sync.Once
	// deadline is set once an event has its turn, and missedTurn if it got none.
	deadline   *time.Timer
	missedTurn bool
}

type workKey struct{}

func (r *Runner) newWork(ctx context.Context, of client) *work {
	w := &work{runner: r, client: of}
	w.ctx, w.cancel = budget.With(context.WithValue(ctx, workKey{}, w), w.awaitRoom)
	return w
}

func (w *work) awaitRoom(ctx context.Context) error {
	if !w.runner.large.Take(w.client, ctx.Done()) {
		return ctx.Err()
	}
	w.large.Store(w.endAfterTimeout()) // An upload has far longer than that.
	return nil
}

func (w *work) endAfterTimeout() *time.Timer {
	return time.AfterFunc(w.runner.timeout, func() { w.cancel(nil) })
}

// awaitTurn gives an event its place and, from then on, the time that a query has.
func (w *work) awaitTurn() {
	waiting, cancel := context.WithTimeout(w.ctx, eventPatience)
	defer cancel()
	if w.runner.events.Take(w.client, waiting.Done()) {
		w.deadline = w.endAfterTimeout()
		return
	}
	w.missedTurn = true
	w.cancel(fault.New(fault.Unavailable,
		"Too many events are waiting for this account. Open fewer subscriptions or select less in them, then fetch again and subscribe anew."))
}

// refusal returns the response that stands in for the executor's, if the work was refused.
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

// end comes after the executor has returned, when no field is running.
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

// countObjects counts each list before gqlgen starts a goroutine for each of its objects.
// What the compiled writer writes does not come this way, and has a bound of its own.
func countObjects(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		value, err := inner(ctx, next)
		if list := reflect.ValueOf(value); err == nil && list.Kind() == reflect.Slice && list.Len() > 0 {
			err = budget.SpendObjects(ctx, list.Len())
		}
		return value, err
	}
}
