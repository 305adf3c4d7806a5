package outbox

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// Changes is the topic on which all features publish their changes of state, in one common format. Its
// payload is the events that one transaction recorded, in order.
const Changes Topic[[]model.Event] = "changes"

// FormerIDs is the topic on which features give up an external id, which events may still have to show.
const FormerIDs Topic[model.FormerID] = "changes.former-id"

// Tx is a transaction that can emit events, invalidate the cache and signal subscriptions.
type Tx struct {
	*shard.Tx
	outbox   *Outbox
	jobs     []*job
	change   cache.Change
	recorded []model.Event
	counted  model.Totals
	err      error
}

// Stale invalidates the keys after the commit. A write that turns out to change nothing must still call
// it, or check Topic.Unfinished. That write may be the retry of an earlier one, which committed but has
// not delivered its invalidation yet.
func (tx *Tx) Stale(keys ...cache.Key) {
	tx.change = append(tx.change, cache.Stale(keys...)...)
}

// StalePart is Stale for only one part of each key.
func (tx *Tx) StalePart(part cache.Part, keys ...cache.Key) {
	tx.change = append(tx.change, cache.StalePart(part, keys...)...)
}

// Signal sends the subject to the key's listeners after the commit.
func (tx *Tx) Signal(key cache.Key, subject id.ID) {
	tx.change = append(tx.change, cache.Signal{Key: key, Subject: subject})
}

// Record tells the consumers of Changes what the transaction did. Do not call it for a write
// that changed nothing.
func (tx *Tx) Record(what model.EventType, actor id.ID, subject id.Global) {
	if tx.Recording() {
		tx.recorded = append(tx.recorded, model.Event{Type: what, Actor: actor, Subject: subject})
	}
}

// Recording reports whether Changes has a consumer. If not, skip any query that only Record needs.
func (tx *Tx) Recording() bool { return tx.outbox.topics[string(Changes)] != nil }

// Count adds to one of the day's totals if the transaction commits.
func (tx *Tx) Count(what model.Measure, more int) { tx.counted[what] += more }

// OnCounted sets what is told of each committed transaction's counts. Call it at start-up.
func (o *Outbox) OnCounted(add func(at time.Time, more model.Totals)) { o.addCounts = add }

func (tx *Tx) fail(err error) { tx.err = errors.Join(tx.err, err) }

func (tx *Tx) emit(topic string, payload []byte) {
	of, known := tx.outbox.topics[topic]
	if known {
		for _, handle := range of.inTransaction {
			tx.fail(handle(tx, payload))
		}
	}
	// A timer's topic may be unknown to this process. Its event is stored anyway, for a process that knows
	// the topic.
	if !known || len(of.inline)+len(of.background) > 0 {
		tx.jobs = append(tx.jobs, &job{topic: topic, payload: payload})
	}
}

// Work is what a transaction does.
type Work = func(context.Context, *Tx) error

// Write runs work as shard.Set.Tx does. When it returns nil, the inline consumers
// have run and no server reads the stale keys any more; the background consumers
// follow.
func (o *Outbox) Write(ctx context.Context, slot id.Slot, work Work) error {
	// A client that disconnects must not cancel its write between the commit and the effects.
	ctx = context.WithoutCancel(ctx)
	tx, err := o.commit(ctx, slot, work)
	if err != nil {
		return err
	}
	return o.start(ctx, tx)
}

func (o *Outbox) commit(ctx context.Context, slot id.Slot, work Work) (tx *Tx, err error) {
	err = o.shards.Tx(ctx, slot, func(ctx context.Context, open *shard.Tx) error {
		tx = &Tx{Tx: open, outbox: o}
		if err := work(ctx, tx); err != nil {
			return err
		}
		events, err := tx.appendEvents(nil)
		storeEvents(open, events)
		return err
	})
	return tx, err
}

func storeEvents(tx *shard.Tx, rows []*ent.Event) {
	if len(rows) > 0 {
		tx.Queue(shard.Insert(tx, rows...))
	}
}

// appendEvents ends the transaction's work, and appends the rows of its events. It puts the cache change in every
// row. After a crash each row is taken over separately, and its background consumers must not read what the
// transaction made stale.
func (tx *Tx) appendEvents(rows []*ent.Event) ([]*ent.Event, error) {
	if len(tx.recorded) > 0 {
		Changes.Emit(tx, tx.recorded)
	}
	// A row without a topic carries only the change. A row of Changes is not enough, because a server
	// of the first release would park it without delivering the change.
	if len(tx.change) > 0 && !slices.ContainsFunc(tx.jobs, func(j *job) bool { return j.topic != string(Changes) }) {
		tx.jobs = append(tx.jobs, &job{})
	}
	change := tx.change.Encode()
	for _, j := range tx.jobs {
		j.id, j.change = tx.NewID(), tx.change
		rows = append(rows, &ent.Event{ID: j.id, Slot: tx.Slot, Topic: j.topic, Payload: j.payload, CacheChange: change, DueAt: tx.Began.Add(leaseTerm).UnixMilli()})
	}
	return rows, tx.err
}

// start does the inline work of a transaction that has committed, and passes the rest on.
func (o *Outbox) start(ctx context.Context, tx *Tx) (err error) {
	if tx.counted != (model.Totals{}) {
		o.addCounts(tx.Began, tx.counted)
	}
	if len(tx.jobs) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, handlerTimeout)
	defer cancel()
	for _, j := range tx.jobs {
		o.hold(j.id, tx.Began.Add(leaseTerm))
		o.renewFor(j.id, handlerTimeout)
	}
	for _, j := range tx.jobs {
		err = errors.Join(err, o.runInline(ctx, j))
	}
	// The change is delivered even after a failure, since a consumer may have done part of its work.
	err = errors.Join(err, o.cache.Deliver(ctx, tx.change))
	if err != nil {
		for _, j := range tx.jobs {
			o.release(j.id, unfinished)
		}
		return err
	}
	for _, j := range tx.jobs {
		j.inlineDone = true
		err = errors.Join(err, o.passOn(ctx, j))
	}
	return err
}

// passOn passes an event whose inline work is done to its background consumers, in this process or
// another.
func (o *Outbox) passOn(ctx context.Context, j *job) error {
	background, err := o.backgroundOf(j)
	switch {
	case err != nil:
		o.release(j.id, unfinished)
		return err
	case len(background) == 0:
		err = o.recordResult(ctx, j, nil)
		o.release(j.id, outcomeOf(err))
		if errors.Is(err, errOvertaken) {
			return nil
		}
		return err
	case o.role == API && len(j.successors) > 0:
		o.release(j.id, unfinished) // Successors are only in memory, so a worker must rerun the inline consumers.
		return nil
	case o.role == API:
		o.release(j.id, handedOver)
		return nil
	}
	o.renewFor(j.id, longestInQueue)
	select {
	case o.queue <- j:
	case <-time.After(backPressure):
		o.release(j.id, unfinished) // The queue is full. A worker takes the row over when its lease ends.
	}
	return nil
}
