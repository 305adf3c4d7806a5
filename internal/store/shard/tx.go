package shard

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/tracing"
)

const deadlockRetries = 5

// Tx is a transaction, whose statements must all stay within Slot.
type Tx struct {
	*DB
	Slot id.Slot
	// Began is the time that the transaction's rows record.
	Began     time.Time
	generator *id.Generator
	// backdated is set if the transaction adds an old id to a list, so that a replica without this
	// transaction would wrongly seem complete.
	backdated bool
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
	tx.backdated = tx.backdated || tx.Began.Sub(post.Time()) > clockAllowance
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
	ctx, cancel := context.WithTimeout(ctx, 2*s.config.Timeout)
	defer cancel()
	for attempt := 0; ; attempt++ {
		err := s.attempt(ctx, slot, work)
		if mysqlNumber(err) != mysqlDeadlock || attempt == deadlockRetries {
			return err
		}
	}
}

func (s *Set) attempt(ctx context.Context, slot id.Slot, work func(context.Context, *Tx) error) (err error) {
	step := tracing.Start(ctx, "SQL transaction")
	defer func() { step.End(err) }()
	sh := s.shards[s.position(slot)]
	now := s.Now()
	generator, err := sh.node.generatorAt(ctx, sh.DB, now)
	if err != nil {
		return err
	}
	inside := *sh.conn
	inside.tx = &slot
	inside.announce("BEGIN", nil)
	tx := &Tx{DB: newDB(&inside), Slot: slot, Began: now, generator: generator}
	err = sh.engine.atomically(ctx, func(open *session) error {
		inside.session = open
		if err := work(ctx, tx); err != nil {
			return err
		}
		inside.announce("COMMIT", nil)
		return nil
	})
	if err == nil && tx.backdated && len(s.replicas) > 0 {
		time.Sleep(maxLag)
	}
	return err
}
