package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
)

// Topic names a kind of event. Events outlast upgrades, so a topic's name, the JSON of its payload
// and the names of its background consumers are part of the stored format.
//
// Add every consumer at start-up, before the first write.
type Topic[Payload any] string

// consumers holds all the consumers of one topic.
type consumers struct {
	inTransaction []func(tx *Tx, payload []byte) error
	inline        []handler
	background    []consumer
	mostlyWaits   bool
}

type handler func(ctx context.Context, payload []byte) error

type consumer struct {
	name   string
	handle handler
}

func (o *Outbox) consumersOf(topic string) *consumers {
	if o.topics[topic] == nil {
		o.topics[topic] = &consumers{}
	}
	return o.topics[topic]
}

// Emit makes the event part of the transaction, which may have any number of them. An event
// that has no consumer costs nothing, and is not stored.
func (t Topic[Payload]) Emit(tx *Tx, payload Payload) {
	if tx.outbox.topics[string(t)] == nil {
		return
	}
	encoded, err := json.Marshal(payload)
	if err != nil {
		tx.fail(err)
		return
	}
	tx.emit(string(t), encoded)
}

// InTransaction adds a consumer that runs inside the transaction that emits the event. Its
// writes happen exactly once, and must stay in that slot. Its error rolls the transaction back.
func (t Topic[Payload]) InTransaction(o *Outbox, handle func(*Tx, Payload) error) {
	of := o.consumersOf(string(t))
	of.inTransaction = append(of.inTransaction, decoding(handle))
}

// Inline adds a consumer that runs after the commit, and finishes before Write returns. The inline
// consumers of an event run in order, and are retried together.
func (t Topic[Payload]) Inline(o *Outbox, handle func(context.Context, Payload) error) {
	of := o.consumersOf(string(t))
	of.inline = append(of.inline, decoding(handle))
}

// Background adds a consumer that runs after the inline ones, without delaying the write. If it
// fails, it is retried alone. Its name must be unique within the topic.
func (t Topic[Payload]) Background(o *Outbox, name string, handle func(context.Context, Payload) error) {
	of := o.consumersOf(string(t))
	if name == "" || slices.ContainsFunc(of.background, func(c consumer) bool { return c.name == name }) {
		panic(fmt.Sprintf("a consumer of %s needs a name of its own, not %q", t, name))
	}
	of.background = append(of.background, consumer{name, decoding(handle)})
}

// MostlyWaits declares that the topic's background consumers share their commits and round trips, and so spend their
// time waiting without a connection. More of its events may then run at once.
func (t Topic[Payload]) MostlyWaits(o *Outbox) { o.consumersOf(string(t)).mostlyWaits = true }

func decoding[Scope, Payload any](handle func(Scope, Payload) error) func(Scope, []byte) error {
	return func(scope Scope, encoded []byte) error {
		var payload Payload
		if err := json.Unmarshal(encoded, &payload); err != nil {
			return err
		}
		return handle(scope, payload)
	}
}

// Continue lets a consumer do long work in steps, so that other events need not wait for it. The
// next step is a new event in the same slot. It is stored by the transaction that records the end
// of this one, so an event that runs twice still has one successor.
func (t Topic[Payload]) Continue(ctx context.Context, payload Payload) error {
	next, inConsumer := ctx.Value(successorKey{}).(*successor)
	if !inConsumer || *next != nil {
		return errors.New("only a consumer can continue an event, and only once")
	}
	*next = func(tx *Tx) { t.Emit(tx, payload) }
	return nil
}

// Unfinished looks for the slot's matching events whose inline consumers may not have run yet.
// It returns their invalidations, and whether there are any such events.
func (t Topic[Payload]) Unfinished(ctx context.Context, o *Outbox, slot id.Slot, matches func(Payload) bool) (invalidations cache.Change, found bool, err error) {
	// These conditions let the index skip the events that only wait for a background worker. There may be
	// very many of those.
	rows, err := o.shards.For(slot).Event.Query().
		Where(event.Slot(slot), event.Topic(string(t)), event.Consumer("")).
		Where(event.Or(event.Parked(true), event.And(event.Parked(false), event.DueAtNEQ(dueInBackground)))).
		Select(event.FieldPayload, event.FieldCacheChange).All(ctx)
	for _, row := range rows {
		var payload Payload
		if json.Unmarshal(row.Payload, &payload) == nil && matches(payload) {
			invalidations = append(invalidations, cache.DecodeChange(row.CacheChange)...)
			found = true
		}
	}
	return invalidations, found, err
}
