package shard

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/nodelease"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
)

const (
	nodeLeaseTerm = 2 * time.Minute
	// nodeLeaseMargin is how much of the lease must be left when a transaction starts. It allows for the
	// transaction's ids being dated ahead of the clock.
	nodeLeaseMargin = time.Minute
)

// nodeLease is this process's lease on a node number in one database. The node number is part of every id,
// and keeps the ids of different processes apart. Ids also carry their slot, so each database leases out
// its own numbers and does not depend on another being up.
//
// A holder generates only ids that are dated before its lease ends. A number is leased again only to a
// process whose clock is past that end. So ids are unique even if clocks are wrong.
type nodeLease struct {
	mu        sync.Mutex
	row       int
	expires   int64
	generator *id.Generator
	// from is the earliest time at which this number is ours.
	from time.Time
}

// generatorAt returns an id generator whose lease lasts until at least nodeLeaseMargin after now. It
// renews the lease, or acquires a new one, if necessary.
func (l *nodeLease) generatorAt(ctx context.Context, db *DB, now time.Time) (*id.Generator, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.generator != nil && !now.Before(l.from) {
		latest := max(now.UnixMilli(), l.generator.Latest().UnixMilli())
		if latest+nodeLeaseMargin.Milliseconds() < l.expires {
			return l.generator, nil
		}
		kept, err := l.swapExpiry(ctx, db, l.row, l.expires, latest+nodeLeaseTerm.Milliseconds())
		if kept || err != nil {
			return l.generator, err
		}
	}
	err := l.acquire(ctx, db, now)
	return l.generator, err
}

func (l *nodeLease) acquire(ctx context.Context, db *DB, now time.Time) error {
	rows, err := db.NodeLease.Query().Where(nodelease.Slot(0)).All(ctx)
	if err != nil {
		return err
	}
	expiries := map[int]int64{}
	for _, row := range rows {
		expiries[row.ID] = row.ExpiresAt
	}
	for row := 1; row <= id.ServerNodes; row++ {
		expired, exists := expiries[row]
		if expired > now.UnixMilli() {
			continue
		}
		if !exists {
			if _, err := db.CreateNew(ctx, &ent.NodeLease{ID: row}); err != nil {
				return err
			}
		}
		won, err := l.swapExpiry(ctx, db, row, expired, now.Add(nodeLeaseTerm).UnixMilli())
		if won {
			l.generator, l.from = id.NewGenerator(row-1), time.UnixMilli(expired)
		}
		if won || err != nil {
			return err
		}
	}
	return fault.Down(errors.New("every node number is leased"))
}

// swapExpiry changes a lease's end if it is still from, and reports whether it did.
func (l *nodeLease) swapExpiry(ctx context.Context, db *DB, row int, from, to int64) (bool, error) {
	changed, err := db.NodeLease.Update().
		Where(nodelease.Slot(0), nodelease.ID(row), nodelease.ExpiresAt(from)).SetExpiresAt(to).Save(ctx)
	if changed == 1 {
		l.row, l.expires = row, to
	}
	return changed == 1, err
}

// release ends the lease early, so that short-lived commands do not use up the node numbers. If it fails,
// the lease expires instead. The stored end always differs from the one before the lease, which is how
// `kith copy` detects that a process has written.
func (l *nodeLease) release(db *DB) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.generator == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = l.swapExpiry(ctx, db, l.row, l.expires, max(l.from.UnixMilli(), l.generator.Latest().UnixMilli())+1)
	l.generator = nil
}
