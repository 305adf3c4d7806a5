package outbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/shard"
)

const (
	firstBackoff = 250 * time.Millisecond
	// longestBackoff bounds how long after an outage its events are still waiting.
	longestBackoff = 4 * time.Second
	// attemptsToPark is the number of failed attempts after which an event is parked: it is not retried
	// until an operator replays it. A failure that is due to an outage never parks an event.
	attemptsToPark = 8
	maxErrorBytes  = 2000
)

// errOvertaken means that another process has run the same attempt, and recorded its result first.
// The row may now be that process's retry, so this one must not count the event as finished.
var errOvertaken = errors.New("another process has recorded this attempt")

// job is an event that this process is working on.
type job struct {
	id      id.ID
	topic   string
	payload []byte
	change  cache.Change
	// consumer is set if the event is being retried for only that background consumer.
	consumer string
	attempts int
	// inlineDone is set once the inline consumers have succeeded and the change is delivered.
	inlineDone bool
	// successors come from the consumers that have succeeded and called Topic.Continue.
	successors []successor
}

// successor emits the event that continues a consumer's work.
type successor func(*Tx)

type successorKey struct{}

// failure is the error of one background consumer or, if consumer is empty, of the inline work.
type failure struct {
	consumer string
	cause    error
}

func jobOf(row *ent.Event) *job {
	return &job{
		id: row.ID, topic: row.Topic, payload: row.Payload, change: cache.DecodeChange(row.CacheChange),
		consumer: row.Consumer, attempts: row.Attempts, inlineDone: row.DueAt == dueInBackground || row.Consumer != "",
	}
}

// run runs the event's remaining consumers, and records the result.
func (o *Outbox) run(ctx context.Context, j *job) (err error) {
	defer func() { o.release(j.id, outcomeOf(err)) }()
	failures := o.consume(ctx, j)
	for _, failed := range failures {
		err = errors.Join(err, failed.cause)
	}
	if err != nil && ctx.Err() != nil {
		return err // The process is stopping, which is no fault of the event's.
	}
	return errors.Join(err, o.recordResult(ctx, j, failures))
}

func (o *Outbox) consume(ctx context.Context, j *job) []failure {
	ctx, cancel := context.WithTimeout(ctx, handlerTimeout)
	defer cancel()
	background, err := o.backgroundOf(j)
	if !j.inlineDone { // The change is delivered even if this process does not know the topic.
		deliver := o.cache.DeliverSoon
		if o.shards.HasEarlierServers() {
			deliver = o.cache.Deliver // To them, a write is unfinished only while its event is there.
		}
		err = errors.Join(err, o.runInline(ctx, j), deliver(ctx, j.change))
	}
	if err != nil {
		j.successors = nil // The next attempt creates them again.
		return []failure{{j.consumer, err}}
	}
	return runBackground(ctx, j, background)
}

// backgroundOf returns the background consumers that still have to run for the event.
func (o *Outbox) backgroundOf(j *job) ([]consumer, error) {
	of, known := o.topics[j.topic]
	switch {
	case j.topic == "":
		return nil, nil
	case !known:
		return nil, fmt.Errorf("this version has no handler for %q", j.topic)
	case j.consumer == "":
		return of.background, nil
	}
	at := slices.IndexFunc(of.background, func(c consumer) bool { return c.name == j.consumer })
	if at < 0 {
		return nil, fmt.Errorf("this process has no consumer %q of %q; it may lack a flag that the servers have", j.consumer, j.topic)
	}
	return of.background[at : at+1], nil
}

func (o *Outbox) runInline(ctx context.Context, j *job) error {
	of, known := o.topics[j.topic]
	if !known {
		return nil
	}
	for _, handle := range of.inline {
		next, err := call(ctx, handle, j.payload)
		if err != nil {
			return err
		}
		j.continueWith(next)
	}
	return nil
}

// runBackground runs the consumers concurrently, so that a slow one delays no other.
func runBackground(ctx context.Context, j *job, background []consumer) (failures []failure) {
	nexts, errs := make([]successor, len(background)), make([]error, len(background))
	var running sync.WaitGroup
	for n, c := range background {
		run := func() { nexts[n], errs[n] = call(ctx, c.handle, j.payload) }
		if n < len(background)-1 {
			running.Go(run)
		} else {
			run() // Most topics have one consumer, which needs no goroutine.
		}
	}
	running.Wait()
	for n, c := range background {
		if errs[n] != nil {
			failures = append(failures, failure{c.name, errs[n]})
		} else {
			j.continueWith(nexts[n])
		}
	}
	return failures
}

func (j *job) continueWith(next successor) {
	if next != nil {
		j.successors = append(j.successors, next)
	}
}

// call turns a panic into an error, so that one bad event is parked instead of
// bringing down each server that takes it over.
func call(ctx context.Context, handle handler, payload []byte) (next successor, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	err = handle(context.WithValue(ctx, successorKey{}, &next), payload)
	return next, err
}

// recordResult replaces an event's row with the work that remains: a row for each consumer that failed,
// and the successors of the others. If recordResult itself fails, the whole event runs again when its
// lease ends.
func (o *Outbox) recordResult(ctx context.Context, j *job, failures []failure) error {
	if len(failures) == 0 && len(j.successors) == 0 {
		return nil // The row is deleted later, with many others.
	}
	retries := slice.Map(failures, func(failed failure) *ent.Event { return o.retryOf(j, failed) })
	return o.Write(ctx, j.id.Slot(), func(ctx context.Context, tx *Tx) error {
		replaced, err := replaceRow(ctx, tx, j, retries)
		if replaced == 0 {
			return cmp.Or(err, errOvertaken)
		}
		for n := 1; n < len(retries); n++ {
			retries[n].ID = tx.NewID()
			tx.Queue(shard.Insert(tx.Tx, retries[n]))
		}
		for _, emit := range j.successors {
			emit(tx)
		}
		return nil
	})
}

// replaceRow turns the event's row into the first of the retries, or deletes it if there is none.
func replaceRow(ctx context.Context, tx *Tx, j *job, retries []*ent.Event) (int, error) {
	row, unchanged := shard.Keyed(event.FieldID, j.id), event.Attempts(j.attempts)
	if len(retries) == 0 {
		return tx.Event.Delete().Where(row, unchanged).Exec(ctx)
	}
	first := retries[0]
	return tx.Event.Update().Where(row, unchanged).SetConsumer(first.Consumer).SetAttempts(first.Attempts).
		SetParked(first.Parked).SetDueAt(first.DueAt).SetLastError(*first.LastError).Save(ctx)
}

// retryOf logs a failure, and returns the row that waits for the next attempt.
func (o *Outbox) retryOf(j *job, failed failure) *ent.Event {
	outage := fault.Is(failed.cause, fault.Unavailable) || errors.Is(failed.cause, context.DeadlineExceeded)
	park := !outage && j.attempts+1 >= attemptsToPark
	log := o.log.With("event", j.id, "topic", j.topic, "consumer", failed.consumer, "cause", failed.cause)
	if park {
		log.Error("parked an event; run `kith outbox replay` once the cause is fixed")
	} else if j.attempts == 0 {
		log.Warn("an event failed and will be tried again")
	}
	backoff := min(firstBackoff<<min(j.attempts, attemptsToPark), longestBackoff)
	reason := failed.cause.Error()
	reason = strings.ToValidUTF8(reason[:min(len(reason), maxErrorBytes)], "")
	return &ent.Event{
		Topic: j.topic, Payload: j.payload, Consumer: failed.consumer,
		Attempts: j.attempts + 1, Parked: park, DueAt: o.shards.Now().Add(backoff).UnixMilli(), LastError: &reason,
	}
}
