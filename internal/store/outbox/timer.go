package outbox

import (
	"context"
	"encoding/json"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/timer"
	"github.com/kith/kith/internal/store/shard"
)

const (
	timerInterval  = time.Second
	timersPerRound = 200
)

// Timer is a topic whose events are due later. They wait in a separate table, so that the outbox holds
// only work that is due now. As with a Topic, its name and its consumers' names are stored, and must not
// change.
type Timer[Payload any] string

// Set makes an event part of the transaction, to be consumed within about a second of the
// given time. It cannot be cancelled, so its consumer checks that the work is still wanted.
func (t Timer[Payload]) Set(tx *Tx, due time.Time, payload Payload) {
	encoded, err := json.Marshal(payload)
	tx.fail(err)
	tx.Queue(shard.Insert(tx.Tx, &ent.Timer{ID: tx.NewID(), Topic: string(t), Payload: encoded, DueAt: due.UnixMilli()}))
}

// Background is Topic.Background.
func (t Timer[Payload]) Background(o *Outbox, name string, handle func(context.Context, Payload) error) {
	o.hasTimers = true
	Topic[Payload](t).Background(o, name, handle)
}

// watchTimers emits one shard's timers as they fall due. After an error the next round tries again.
func (o *Outbox) watchTimers(ctx context.Context, db *shard.DB) {
	for tick := time.Tick(timerInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		for more := true; more; {
			emitted, err := o.emitDue(ctx, db)
			more = err == nil && emitted == timersPerRound
		}
	}
}

func (o *Outbox) emitDue(ctx context.Context, db *shard.DB) (int, error) {
	due, err := db.Timer.Query().Where(timer.DueAtLTE(o.shards.Now().UnixMilli())).Order(ent.Asc(timer.FieldDueAt)).Limit(timersPerRound).All(ctx)
	for n := 0; n < len(due) && err == nil; n++ {
		row := due[n]
		err = o.Write(ctx, row.Slot, func(ctx context.Context, tx *Tx) error {
			deleted, err := tx.Timer.Delete().Where(shard.Keyed(timer.FieldID, row.ID)).Exec(ctx)
			if deleted == 1 { // Otherwise another process was first.
				tx.emit(row.Topic, row.Payload)
			}
			return err
		})
	}
	return len(due), err
}
