package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
)

// Topic names a kind of event. Events outlast upgrades, so a topic's name and the
// JSON of its payload are part of the stored format.
type Topic[Payload any] string

// Emit makes the event part of the transaction, which can have only one.
func (t Topic[Payload]) Emit(tx *Tx, payload Payload) {
	if tx.job.topic != "" {
		tx.err = errors.New("a transaction emitted two events")
		return
	}
	tx.job.topic = string(t)
	tx.job.payload, tx.err = json.Marshal(payload)
}

// Continue is how a handler's long work goes on: in a new event, in the same slot. That is stored
// by the transaction which records how the handler's own event ended, so an event that is run
// twice still has one successor.
func (t Topic[Payload]) Continue(ctx context.Context, payload Payload) error {
	j, inHandler := ctx.Value(jobKey{}).(*job)
	if !inHandler || j.emitNext != nil {
		return errors.New("only a handler can continue an event, and only once")
	}
	j.emitNext = func(tx *Tx) { t.Emit(tx, payload) }
	return nil
}

// Unfinished returns the invalidations of the slot's matching events whose inline work may be
// still to come, and whether there are any such events.
func (t Topic[Payload]) Unfinished(ctx context.Context, o *Outbox, slot id.Slot, matches func(Payload) bool) (owed cache.Change, found bool, err error) {
	// The index leaves out the events that only wait for a worker, of which there may be any number.
	rows, err := o.shards.For(slot).Event.Query().Where(event.Slot(slot), event.Topic(string(t)),
		event.Or(event.Parked(true), event.And(event.Parked(false), event.DueAtNEQ(dueInBackground)))).Select(event.FieldPayload, event.FieldCacheChange).All(ctx)
	for _, row := range rows {
		var payload Payload
		if json.Unmarshal(row.Payload, &payload) == nil && matches(payload) {
			owed, found = append(owed, cache.DecodeChange(row.CacheChange)...), true
		}
	}
	return owed, found, err
}

// Inline adds a handler that finishes before the write answers.
func (t Topic[Payload]) Inline(o *Outbox, handle func(context.Context, Payload) error) {
	o.inline[string(t)] = append(o.inline[string(t)], decoding(handle))
}

// Background adds a handler that runs after the inline ones, while the write
// answers. Long work goes on in a new event, so that it starves nobody.
func (t Topic[Payload]) Background(o *Outbox, handle func(context.Context, Payload) error) {
	o.background[string(t)] = append(o.background[string(t)], decoding(handle))
}

func decoding[Payload any](handle func(context.Context, Payload) error) handler {
	return func(ctx context.Context, encoded []byte) error {
		var payload Payload
		if err := json.Unmarshal(encoded, &payload); err != nil {
			return err
		}
		return handle(ctx, payload)
	}
}

type jobKey struct{}

// runAll turns a panic into an error, so that one bad event is parked instead of
// bringing down each server that takes it over.
func runAll(ctx context.Context, handlers []handler, j *job) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for _, handle := range handlers {
		if err := handle(context.WithValue(ctx, jobKey{}, j), j.payload); err != nil {
			return err
		}
	}
	return nil
}
