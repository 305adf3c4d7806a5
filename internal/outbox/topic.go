package outbox

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/kith/kith/internal/id"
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

// Send stores the event in a transaction of its own. It is how long work goes on.
func (t Topic[Payload]) Send(ctx context.Context, o *Outbox, slot id.Slot, payload Payload) error {
	return o.Write(ctx, slot, func(_ context.Context, tx *Tx) error {
		t.Emit(tx, payload)
		return nil
	})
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

// runAll turns a panic into an error, so that one bad event is parked instead of
// bringing down each server that takes it over.
func runAll(ctx context.Context, handlers []handler, payload []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for _, handle := range handlers {
		if err := handle(ctx, payload); err != nil {
			return err
		}
	}
	return nil
}
