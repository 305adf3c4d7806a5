package shard

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pendinginvalidation"
	"github.com/kith/kith/ent/placement"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/id"
)

const (
	// maxPendingInvalidations is the backlog at which a shard's pending invalidations are dropped and the
	// epoch is raised instead, which invalidates the whole cache. It bounds the table's size however long the
	// cache is unreachable.
	maxPendingInvalidations = 1000
	// maxPendingBytes does the same for large ones, which Redis could not take within its timeout.
	maxPendingBytes = 1 << 20
	changesPerRow   = 64
	journalPatience = 100 * time.Millisecond
)

// The journal holds the cache's pending invalidations and its epoch. It is copied to the first three shards. A
// writer needs two of them and so does a reader, so every reader meets every write and any one shard may be
// down. Of two shards, a writer needs both and a reader either.
//
// A server of the first release stores an invalidation in the shard of its write, and takes the sum of all shards'
// epochs. While one may be running, readers do the same; see HasEarlierServers.
type journal struct {
	readers, writers quorum
	stores           *batch.Group[struct{}, []byte]
	earlierServers   atomic.Bool

	mu sync.Mutex
	// highest is the highest epoch that this process has seen in any copy.
	highest int64
}

func (s *Set) openJournal(earlierServers bool) {
	copies := s.shards[:min(len(s.shards), 3)]
	majority := len(copies)/2 + 1
	s.journal.writers, s.journal.readers = quorum{copies, majority}, quorum{copies, len(copies) - majority + 1}
	s.journal.stores = batch.New(changesPerRow, s.storeTogether)
	s.journal.stores.Patience = journalPatience
	s.journal.earlierServers.Store(earlierServers)
}

// HasEarlierServers reports whether a server of the first release may still use these databases. It is true from
// their migration until ForgetEarlierServers, and never again.
func (s *Set) HasEarlierServers() bool { return s.journal.earlierServers.Load() }

// ForgetEarlierServers tells every process that no server of the first release is left.
func (s *Set) ForgetEarlierServers(ctx context.Context) error {
	return tellQuorum(ctx, s, s.journal.writers, func(ctx context.Context, db *DB) error {
		return db.Placement.Update().Where(placement.Slot(0)).SetUpgraded(true).Exec(ctx)
	})
}

// StoreInvalidation stores a cache change that could not be delivered. Concurrent ones share a row.
func (s *Set) StoreInvalidation(ctx context.Context, change []byte) error {
	return s.journal.stores.Do(ctx, struct{}{}, change)
}

func (s *Set) storeTogether(ctx context.Context, _ struct{}, changes [][]byte) error {
	joined := slices.Concat(changes...)
	return tellQuorum(ctx, s, s.journal.writers, func(ctx context.Context, db *DB) error {
		return s.Tx(ctx, id.Slot(db.conn.shard), func(ctx context.Context, tx *Tx) error { //nolint:gosec // A shard's position is one of its slots.
			return tx.Create(ctx, &ent.PendingInvalidation{ID: tx.NewID(), CacheChange: joined})
		})
	})
}

// MayHavePendingInvalidations returns false if it is certain that all stored invalidations have been delivered.
func (s *Set) MayHavePendingInvalidations(ctx context.Context) bool {
	from := s.journal.readers
	if s.HasEarlierServers() {
		from = s.everyShard()
	}
	copies, err := askQuorum(ctx, s, from, s.readJournal)
	return err != nil || slices.ContainsFunc(copies, func(c journalCopy) bool { return c.hasPending })
}

func (s *Set) everyShard() quorum { return quorum{s.shards, len(s.shards)} }

// journalCopy is the state of one shard's journal.
type journalCopy struct {
	epoch      int64
	hasPending bool
}

func (s *Set) readJournal(ctx context.Context, db *DB) (found journalCopy, err error) {
	var upgraded bool
	err = db.Select(ctx, entsql.Expr("SELECT cache_epoch, upgraded, EXISTS (SELECT 1 FROM errands) FROM placements WHERE slot = 0"),
		func() {}, &found.epoch, &upgraded, &found.hasPending)
	if upgraded {
		s.journal.earlierServers.Store(false)
	}
	return found, err
}

// Deliver passes encoded changes to the cache.
type Deliver = func(ctx context.Context, changes []byte) error

// DeliverInvalidations delivers the pending invalidations and returns the cache's epoch. If it succeeds,
// each invalidation that was stored before the call has been delivered, or is covered by that epoch.
func (s *Set) DeliverInvalidations(ctx context.Context, deliver Deliver) (int64, error) {
	for _, sh := range s.shards {
		if err := sh.engine.switchover.finish(ctx, s.RaiseEpoch); err != nil {
			return 0, err
		}
	}
	if s.HasEarlierServers() {
		return s.deliverFromEveryShard(ctx, deliver)
	}
	// An epoch is used only once enough copies hold it. Otherwise a later raise could miss it, and choose it again.
	for {
		epochs, err := askQuorum(ctx, s, s.journal.readers, func(ctx context.Context, db *DB) (int64, error) {
			epoch, err := s.deliverFrom(ctx, db, deliver)
			if highest := s.journal.noteEpoch(epoch); err == nil && epoch < highest {
				return highest, db.liftEpoch(ctx, highest)
			}
			return epoch, err
		})
		if err != nil {
			return 0, err
		}
		if slices.Min(epochs) == slices.Max(epochs) {
			return -1 - epochs[0], nil // It is negative, so that it equals none of the sums that were epochs before.
		}
	}
}

func (s *Set) deliverFromEveryShard(ctx context.Context, deliver Deliver) (sum int64, err error) {
	epochs, err := askQuorum(ctx, s, s.everyShard(), func(ctx context.Context, db *DB) (int64, error) { return s.deliverFrom(ctx, db, deliver) })
	for _, epoch := range epochs {
		sum += epoch
	}
	return sum, err
}

// deliverFrom delivers one shard's pending invalidations, and returns its epoch.
func (s *Set) deliverFrom(ctx context.Context, db *DB, deliver Deliver) (int64, error) {
	found, err := s.readJournal(ctx, db)
	if err != nil || !found.hasPending {
		return found.epoch, err
	}
	if err := s.emptyJournal(ctx, db, deliver); err != nil {
		return 0, err
	}
	// Read the epoch again. A server that drops a shard's pending invalidations first raises the epoch there.
	found, err = s.readJournal(ctx, db)
	return found.epoch, err
}

func (s *Set) emptyJournal(ctx context.Context, db *DB, deliver Deliver) error {
	pending, err := db.PendingInvalidation.Query().Limit(maxPendingInvalidations).All(ctx)
	if err != nil || len(pending) == 0 {
		return err
	}
	var ids []id.ID
	var changes []byte
	for _, row := range pending {
		ids, changes = append(ids, row.ID), append(changes, row.CacheChange...)
	}
	if len(pending) < maxPendingInvalidations && len(changes) < maxPendingBytes {
		err = deliver(ctx, changes)
	} else {
		err = s.raiseEpoch(ctx, db)
	}
	if err != nil {
		return err
	}
	_, err = db.PendingInvalidation.Delete().Where(Keyed(pendinginvalidation.FieldID, ids...)).Exec(ctx)
	return err
}

// RaiseEpoch invalidates everything that any server has cached.
func (s *Set) RaiseEpoch(ctx context.Context) error { return s.raiseEpoch(ctx, nil) }

// raiseEpoch also makes sure that the given shard, if any, is among those that hold the new epoch.
func (s *Set) raiseEpoch(ctx context.Context, including *DB) error {
	copies, err := askQuorum(ctx, s, s.journal.writers, s.readJournal)
	if err != nil {
		return err
	}
	var next int64
	for _, found := range copies {
		next = max(next, s.journal.noteEpoch(found.epoch)+1)
	}
	err = tellQuorum(ctx, s, s.journal.writers, func(ctx context.Context, db *DB) error { return db.liftEpoch(ctx, next) })
	if err != nil || including == nil {
		return err
	}
	return including.liftEpoch(ctx, next)
}

// noteEpoch returns the highest epoch so far.
func (j *journal) noteEpoch(epoch int64) int64 {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.highest = max(j.highest, epoch)
	return j.highest
}

func (db *DB) liftEpoch(ctx context.Context, to int64) error {
	return db.Placement.Update().Where(placement.Slot(0), placement.CacheEpochLT(to)).SetCacheEpoch(to).Exec(ctx)
}
