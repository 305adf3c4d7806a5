package shard

import (
	"context"
	"time"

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
	open, err := sh.engine.writer.BeginTx(ctx, nil)
	if err != nil {
		return classify(err)
	}
	defer func() { _ = open.Rollback() }()

	inside.reader, inside.writer = open, open
	if err := work(ctx, &Tx{DB: newDB(&inside), Slot: slot, Began: now, minter: minter}); err != nil {
		return err
	}
	inside.announce("COMMIT", nil)
	return classify(open.Commit())
}
