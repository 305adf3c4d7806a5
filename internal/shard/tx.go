package shard

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/id"
)

const deadlockRetries = 5

// Tx is a transaction, whose statements must all stay within Slot.
type Tx struct {
	*DB
	Slot id.Slot
	// Began is the time that the transaction's rows record.
	Began  time.Time
	minter *id.Minter
}

// NewID mints an id in the transaction's slot.
func (tx *Tx) NewID() id.ID { return tx.minter.Next(tx.Began, tx.Slot) }

// Queue is Exec for a statement whose result is not needed. It travels with the next
// statement or with the commit, which then fails in its place.
func (tx *Tx) Queue(statement entsql.Querier) {
	query, args := statement.Query()
	tx.conn.announce(query, args)
	tx.conn.session.queue(query, args...)
}

// Tx commits what work does, or nothing. It runs work again after a deadlock, so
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

func (s *Set) attempt(ctx context.Context, slot id.Slot, work func(context.Context, *Tx) error) error {
	sh := s.shards[s.position(slot)]
	now := s.Now()
	minter, err := sh.node.minterAt(ctx, sh.DB, now)
	if err != nil {
		return err
	}
	inside := *sh.conn
	inside.tx = &slot
	inside.announce("BEGIN", nil)
	return sh.engine.atomically(ctx, func(open *session) error {
		inside.session = open
		if err := work(ctx, &Tx{DB: newDB(&inside), Slot: slot, Began: now, minter: minter}); err != nil {
			return err
		}
		inside.announce("COMMIT", nil)
		return nil
	})
}
