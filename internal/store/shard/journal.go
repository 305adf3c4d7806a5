package shard

import (
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pendinginvalidation"
	"github.com/kith/kith/ent/placement"
	"github.com/kith/kith/internal/base/id"
)

// maxErrands is the backlog at which a shard's errands are dropped and the whole
// cache is retired instead. It bounds the table however long the cache is away.
const maxErrands = 1000

// StoreInvalidation stores a cache change that could not be delivered.
func (s *Set) StoreInvalidation(ctx context.Context, slot id.Slot, change []byte) error {
	return s.Tx(ctx, slot, func(ctx context.Context, tx *Tx) error {
		return tx.Create(ctx, &ent.PendingInvalidation{ID: tx.NewID(), CacheChange: change})
	})
}

// HasPendingInvalidations reports whether a change that a writer left in the slot has yet to be delivered.
func (s *Set) HasPendingInvalidations(ctx context.Context, slot id.Slot) (bool, error) {
	return s.For(slot).PendingInvalidation.Query().Where(pendinginvalidation.Slot(slot)).Exist(ctx)
}

// DeliverInvalidations delivers the stored changes and returns the cache's epoch. If it
// succeeds, each errand left before the call has been delivered or is covered by
// that epoch.
func (s *Set) DeliverInvalidations(ctx context.Context, deliver func(ctx context.Context, changes []byte) error) (int64, error) {
	epochs, err := Scatter(ctx, s, func(ctx context.Context, db *DB) ([]int, error) {
		if err := db.runErrands(ctx, deliver); err != nil {
			return nil, err
		}
		if err := db.conn.engine.switchover.finish(ctx, db.raiseEpoch); err != nil {
			return nil, err
		}
		// Read last: whoever dropped errands raised the epoch first.
		return db.Placement.Query().Where(placement.Slot(0)).Select(placement.FieldCacheEpoch).Ints(ctx)
	})
	var sum int64
	for _, epoch := range epochs {
		sum += int64(epoch)
	}
	return sum, err
}

func (db *DB) runErrands(ctx context.Context, deliver func(context.Context, []byte) error) error {
	errands, err := db.PendingInvalidation.Query().Limit(maxErrands).All(ctx)
	if err != nil || len(errands) == 0 {
		return err
	}
	var ids []id.ID
	var changes []byte
	for _, row := range errands {
		ids, changes = append(ids, row.ID), append(changes, row.CacheChange...)
	}
	if len(errands) == maxErrands {
		err = db.raiseEpoch(ctx)
	} else {
		err = deliver(ctx, changes)
	}
	if err != nil {
		return err
	}
	_, err = db.PendingInvalidation.Delete().Where(Keyed(pendinginvalidation.FieldID, ids...)).Exec(ctx)
	return err
}

// RaiseEpoch retires everything that any server has cached.
func (s *Set) RaiseEpoch(ctx context.Context) error { return s.shards[0].raiseEpoch(ctx) }

func (db *DB) raiseEpoch(ctx context.Context) error {
	return db.Placement.Update().Where(placement.Slot(0)).AddCacheEpoch(1).Exec(ctx)
}
