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
	// nodeLeaseMargin is how far the ids of running transactions may run ahead.
	nodeLeaseMargin = time.Minute
)

// nodeLease is this process's node number in one database. Ids carry their slot,
// so each database lends its own numbers and none depends on another being up.
//
// Holders mint only ids dated before their lease's end, and a number is lent
// again only to a process whose clock is past that end. So ids are unique
// whatever the clocks do.
type nodeLease struct {
	mu      sync.Mutex
	row     int
	expires int64
	minter  *id.Minter
	// from is the earliest time at which this number is ours.
	from time.Time
}

// minterAt returns a minter whose lease covers now, with a margin.
func (l *nodeLease) minterAt(ctx context.Context, db *DB, now time.Time) (*id.Minter, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.minter != nil && !now.Before(l.from) {
		reach := max(now.UnixMilli(), l.minter.Latest().UnixMilli())
		if reach+nodeLeaseMargin.Milliseconds() < l.expires {
			return l.minter, nil
		}
		if kept, err := l.move(ctx, db, l.row, l.expires, reach+nodeLeaseTerm.Milliseconds()); kept || err != nil {
			return l.minter, err
		}
	}
	err := l.acquire(ctx, db, now)
	return l.minter, err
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
		won, err := l.move(ctx, db, row, expired, now.Add(nodeLeaseTerm).UnixMilli())
		if won {
			l.minter, l.from = id.NewMinter(row-1), time.UnixMilli(expired)
		}
		if won || err != nil {
			return err
		}
	}
	return fault.Down(errors.New("every node number is leased"))
}

// move changes a lease's end, unless someone else has.
func (l *nodeLease) move(ctx context.Context, db *DB, row int, from, to int64) (bool, error) {
	changed, err := db.NodeLease.Update().
		Where(nodelease.Slot(0), nodelease.ID(row), nodelease.ExpiresAt(from)).SetExpiresAt(to).Save(ctx)
	if changed == 1 {
		l.row, l.expires = row, to
	}
	return changed == 1, err
}

// release lets short-lived commands share a few numbers. If it fails, the lease
// runs out instead. The end always moves, which is how a copy sees that there was a writer.
func (l *nodeLease) release(db *DB) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.minter == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	_, _ = l.move(ctx, db, l.row, l.expires, max(l.from.UnixMilli(), l.minter.Latest().UnixMilli())+1)
	l.minter = nil
}
