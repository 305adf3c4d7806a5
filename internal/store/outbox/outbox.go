// Package outbox makes a transaction's effects on other slots, the cache and open
// subscriptions as durable as the transaction. They are an event row that commits
// with it. The writer carries them out at once; if it fails or dies, any worker
// takes the row over. So handlers run at least once and in any order, and an
// event is deleted only when all of them have succeeded.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// handlerTimeout bounds one run of an event's handlers.
	handlerTimeout = 20 * time.Second
	queueLength    = 4096
	// backPressure is how long a writer waits for room in the queue, so that writers
	// slow down to the workers' pace and the table does not grow without end.
	backPressure = time.Second
)

// Outbox writes events and runs their handlers.
type Outbox struct {
	shards *shard.Set
	cache  *cache.Cache
	log    *slog.Logger

	// The handlers are registered before Run and never after.
	inline, background map[string][]handler
	queue              chan *job
	role               Role

	mu sync.Mutex
	// held has the events that this process is working on.
	held map[id.ID]*lease
	// released has the events whose rows are still to be told what became of them.
	released map[id.ID]outcome
}

// Role says which part of the work on events a process does.
type Role string

// The roles. Inline handlers always run where the write does.
const (
	// All runs the background handlers of its own writes at once, and takes others' over.
	All Role = "all"
	// API leaves every background handler to other processes.
	API Role = "api"
	// Worker is All for a process that has no clients, and so looks for events more often.
	Worker Role = "worker"
)

// outcome is why a process lets go of an event.
type outcome int

const (
	unfinished outcome = iota
	finished
	handedOver
)

func outcomeOf(err error) outcome {
	if err != nil {
		return unfinished
	}
	return finished
}

type handler func(ctx context.Context, payload []byte) error

// job is an event in this process's hands.
type job struct {
	id       id.ID
	topic    string
	payload  []byte
	change   cache.Change
	attempts int
	// inlineDone is set once the inline handlers and the change have succeeded.
	inlineDone bool
	// emitNext is set by a handler whose work goes on in another event.
	emitNext func(*Tx)
	// continued is set if an earlier attempt, which failed in another handler, has stored that event.
	continued bool
}

// New returns an outbox without handlers.
func New(shards *shard.Set, c *cache.Cache, log *slog.Logger) *Outbox {
	return &Outbox{
		shards: shards, cache: c, log: log,
		inline: map[string][]handler{}, background: map[string][]handler{},
		queue: make(chan *job, queueLength),
		held:  map[id.ID]*lease{}, released: map[id.ID]outcome{}, role: All,
	}
}

// Assume sets the role, before Run and any write.
func (o *Outbox) Assume(role Role) { o.role = role }

// Tx is a transaction that can have effects.
type Tx struct {
	*shard.Tx
	job job
	err error
}

// Stale invalidates the keys. A write that turns out to change nothing must call it too, or
// ask Topic.Unfinished: it may be the retry of one whose invalidation is still to come.
func (tx *Tx) Stale(keys ...cache.Key) {
	tx.job.change = append(tx.job.change, cache.Stale(keys...)...)
}

// Signal tells the key's listeners of the subject.
func (tx *Tx) Signal(key cache.Key, subject id.ID) {
	tx.job.change = append(tx.job.change, cache.Signal{Key: key, Subject: subject})
}

// Write runs work as shard.Set.Tx does. When it returns nil, the inline handlers
// have run and no server reads the stale keys any more; the background handlers
// follow.
func (o *Outbox) Write(ctx context.Context, slot id.Slot, work func(context.Context, *Tx) error) error {
	// A client that leaves must not cut its write off between commit and effects.
	ctx = context.WithoutCancel(ctx)
	var tx *Tx
	err := o.shards.Tx(ctx, slot, func(ctx context.Context, open *shard.Tx) error {
		tx = &Tx{Tx: open}
		if err := work(ctx, tx); err != nil || tx.err != nil {
			return errors.Join(err, tx.err)
		}
		tx.record()
		return nil
	})
	if err != nil || tx.job.id == 0 {
		return err
	}
	return o.start(ctx, &tx.job, tx.Began.Add(leaseTerm))
}

func (tx *Tx) record() {
	if tx.job.topic == "" && len(tx.job.change) == 0 {
		return
	}
	tx.job.id = tx.NewID()
	tx.Queue(shard.Insert(tx.Tx, &ent.Event{ID: tx.job.id, Topic: tx.job.topic, Payload: tx.job.payload, CacheChange: tx.job.change.Encode(), DueAt: tx.Began.Add(leaseTerm).UnixMilli()}))
}

func (o *Outbox) start(ctx context.Context, j *job, leaseEnds time.Time) error {
	ctx, cancel := context.WithTimeout(ctx, handlerTimeout)
	defer cancel()
	o.hold(j.id, leaseEnds)
	o.keepAtMost(j.id, handlerTimeout)
	err := o.runInline(ctx, j, o.cache.Deliver)
	switch {
	case err != nil:
		o.release(j.id, unfinished)
		return err
	case len(o.background[j.topic]) == 0:
		err = o.storeNext(ctx, j)
		o.release(j.id, outcomeOf(err))
		return err
	case o.role == API && j.emitNext != nil:
		o.release(j.id, unfinished) // A worker has to run the inline handlers again, to learn what follows.
		return nil
	case o.role == API:
		o.release(j.id, handedOver)
		return nil
	}
	o.keepAtMost(j.id, longestInQueue)
	select {
	case o.queue <- j:
	case <-time.After(backPressure):
		o.release(j.id, unfinished) // The row keeps it until a worker has time.
	}
	return nil
}

// runInline delivers the change even after a handler has failed, since the
// handler may have done part of its work.
func (o *Outbox) runInline(ctx context.Context, j *job, deliver func(context.Context, id.Slot, cache.Change) error) error {
	err := errors.Join(runAll(ctx, o.inline[j.topic], j), deliver(ctx, j.id.Slot(), j.change))
	j.inlineDone = err == nil
	return err
}

// storeNext replaces a finished event by the one that continues it, if there is one.
func (o *Outbox) storeNext(ctx context.Context, j *job) error {
	if j.emitNext == nil || j.continued {
		return nil
	}
	return o.Write(ctx, j.id.Slot(), func(ctx context.Context, tx *Tx) error {
		deleted, err := tx.Event.Delete().Where(shard.Keyed(event.FieldID, j.id)).Exec(ctx)
		if deleted == 1 {
			j.emitNext(tx)
		}
		return err
	})
}
