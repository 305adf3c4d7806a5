package shard

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/tracing"
)

const deadlockRetries = 5

// Tx is a transaction, whose statements must all stay within Slot. Only one from WideTx may reach further.
type Tx struct {
	*DB
	Slot id.Slot
	// Began is the time that the transaction's rows record.
	Began     time.Time
	generator *id.Generator
	// wide is set if the rows that it inserts name their own slots.
	wide bool
}

// In returns the part of a wide transaction that is in one of its slots.
func (tx *Tx) In(slot id.Slot) *Tx {
	return &Tx{DB: tx.DB, Slot: slot, Began: tx.Began, generator: tx.generator}
}

// NewID generates an id in the transaction's slot.
func (tx *Tx) NewID() id.ID { return tx.generator.Next(tx.Began, tx.Slot) }

// NewID generates an id outside a transaction, for a row that a later one will store.
func (s *Set) NewID(ctx context.Context, slot id.Slot) (id.ID, error) {
	sh, now := s.shards[s.position(slot)], s.Now()
	generator, err := sh.node.generatorAt(ctx, sh.DB, now)
	if err != nil {
		return 0, err
	}
	return generator.Next(now, slot), nil
}

// Backdate declares that the transaction adds a post to a list that may be read from replicas. If the post
// is old, Set.Tx then waits after the commit until every replica in use has the change.
func (tx *Tx) Backdate(post id.ID) {
	tx.conn.backdated = tx.conn.backdated || tx.Began.Sub(post.Time()) > clockAllowance
}

// Queue is Exec for a statement whose result is not needed. The statement is sent together with the next
// one, or with the commit, which returns its error if it fails.
func (tx *Tx) Queue(statement entsql.Querier) {
	query, args := statement.Query()
	tx.conn.announce(query, args)
	tx.conn.session.queue(query, args...)
}

// Tx runs work in a transaction, and commits if work returns nil. It runs work again after a deadlock, so
// work must have no effect outside the transaction.
func (s *Set) Tx(ctx context.Context, slot id.Slot, work func(context.Context, *Tx) error) error {
	return s.run(ctx, []id.Slot{slot}, work)
}

// Lane is a set of slots that one transaction can span.
type Lane int

// Lane returns the lane of a slot: its database. Only Vitess knows which slots of a keyspace are on the same shard,
// so there each slot is a lane of its own.
func (s *Set) Lane(slot id.Slot) Lane {
	if position := s.position(slot); !s.shards[position].engine.vitess {
		return Lane(position)
	}
	return Lane(slot)
}

// WideTx is Tx for several slots of one lane. It is only for independent writes that share a commit to save its cost:
// nothing may rely on two slots changing together. Rows that are inserted through it must have their Slot set.
func (s *Set) WideTx(ctx context.Context, slots []id.Slot, work func(context.Context, *Tx) error) error {
	return s.run(ctx, slots, func(ctx context.Context, tx *Tx) error {
		tx.wide = true
		return work(ctx, tx)
	})
}

func (s *Set) run(ctx context.Context, slots []id.Slot, work func(context.Context, *Tx) error) error {
	ctx, cancel := context.WithTimeout(ctx, 2*s.config.Timeout)
	defer cancel()
	for attempt := 0; ; attempt++ {
		err := s.attempt(ctx, slots, work)
		if mysqlNumber(err) != mysqlDeadlock || attempt == deadlockRetries {
			return err
		}
	}
}

func (s *Set) attempt(ctx context.Context, slots []id.Slot, work func(context.Context, *Tx) error) (err error) {
	step := tracing.Start(ctx, "SQL transaction")
	defer func() { step.End(err) }()
	sh := s.shards[s.position(slots[0])]
	now := s.Now()
	generator, err := sh.node.generatorAt(ctx, sh.DB, now)
	if err != nil {
		return err
	}
	inside := *sh.conn
	inside.tx = slots
	inside.announce("BEGIN", nil)
	tx := &Tx{DB: newDB(&inside), Slot: slots[0], Began: now, generator: generator}
	err = sh.engine.atomically(ctx, func(open *session) error {
		inside.session = open
		if err := work(ctx, tx); err != nil {
			return err
		}
		inside.announce("COMMIT", nil)
		return nil
	})
	if err == nil && inside.backdated && len(s.replicas) > 0 {
		time.Sleep(maxLag)
	}
	return err
}
