package shard

import (
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pendinginvalidation"
	"github.com/kith/kith/ent/placement"
	"github.com/kith/kith/internal/base/id"
)

// maxPendingInvalidations is the backlog at which a shard's pending invalidations are dropped and the
// epoch is raised instead, which invalidates the whole cache. It bounds the table's size however long the
// cache is unreachable.
const maxPendingInvalidations = 1000

// StoreInvalidation stores a cache change that could not be delivered.
func (s *Set) StoreInvalidation(ctx context.Context, slot id.Slot, change []byte) error {
	return s.Tx(ctx, slot, func(ctx context.Context, tx *Tx) error {
		return tx.Create(ctx, &ent.PendingInvalidation{ID: tx.NewID(), CacheChange: change})
	})
}

// HasPendingInvalidations reports whether the slot holds a cache change that has not been delivered yet.
func (s *Set) HasPendingInvalidations(ctx context.Context, slot id.Slot) (bool, error) {
	return s.For(slot).PendingInvalidation.Query().Where(pendinginvalidation.Slot(slot)).Exist(ctx)
}

// DeliverInvalidations delivers the pending invalidations and returns the cache's epoch. If it succeeds,
// each invalidation that was stored before the call has been delivered, or is covered by that epoch.
func (s *Set) DeliverInvalidations(ctx context.Context, deliver func(ctx context.Context, changes []byte) error) (int64, error) {
	epochs, err := Scatter(ctx, s, func(ctx context.Context, db *DB) ([]int, error) {
		if err := db.deliverPending(ctx, deliver); err != nil {
			return nil, err
		}
		if err := db.conn.engine.switchover.finish(ctx, db.raiseEpoch); err != nil {
			return nil, err
		}
		// Read the epoch last. A server that drops pending invalidations raises the epoch before it does
		// so, and this read must see that.
		return db.Placement.Query().Where(placement.Slot(0)).Select(placement.FieldCacheEpoch).Ints(ctx)
	})
	var sum int64
	for _, epoch := range epochs {
		sum += int64(epoch)
	}
	return sum, err
}

func (db *DB) deliverPending(ctx context.Context, deliver func(context.Context, []byte) error) error {
	pending, err := db.PendingInvalidation.Query().Limit(maxPendingInvalidations).All(ctx)
	if err != nil || len(pending) == 0 {
		return err
	}
	var ids []id.ID
	var changes []byte
	for _, row := range pending {
		ids, changes = append(ids, row.ID), append(changes, row.CacheChange...)
	}
	if len(pending) == maxPendingInvalidations {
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

// RaiseEpoch invalidates everything that any server has cached.
func (s *Set) RaiseEpoch(ctx context.Context) error { return s.shards[0].raiseEpoch(ctx) }

func (db *DB) raiseEpoch(ctx context.Context) error {
	return db.Placement.Update().Where(placement.Slot(0)).AddCacheEpoch(1).Exec(ctx)
}
