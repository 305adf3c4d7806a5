package cache

import (
	"context"
	"errors"
	"time"

	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/id"
)

type versionedCell struct {
	cell
	version Version
}

// load is a read in flight. Only callers that hold the same version share it,
// since it began after that version was made.
type load struct {
	done  chan struct{}
	cells []versionedCell
	rows  rowSet
	err   error
}

var errLoadAbandoned = errors.New("a shared load panicked")

func (t *table) fill(ctx context.Context, s *Snapshot, set func(int, any), misses []int, ids []id.ID, versions []Version) error {
	own := &load{done: make(chan struct{}), err: errLoadAbandoned}
	sources := make([]*load, len(misses))
	t.cache.mu.Lock()
	for m, n := range misses {
		wanted := versionedCell{cell{t.number, ids[n]}, versions[n]}
		if t.cache.loading[wanted] == nil {
			if row, found := t.vouched(s, ids[n], versions[n]); found {
				set(n, row)
				continue // Its load has ended since the miss.
			}
			t.cache.loading[wanted] = own
			own.cells = append(own.cells, wanted)
		}
		sources[m] = t.cache.loading[wanted]
	}
	t.cache.mu.Unlock()

	if len(own.cells) > 0 {
		t.run(budget.WithLine(context.WithoutCancel(ctx), nil), own) // Others may wait for it too.
	}
	for m, n := range misses {
		if sources[m] == nil {
			continue
		}
		<-sources[m].done // Every read has a deadline of its own.
		if err := sources[m].err; err != nil {
			return err
		}
		set(n, sources[m].rows(ids[n]))
	}
	return nil
}

func (t *table) run(ctx context.Context, l *load) {
	defer t.cache.finish(l)
	found, err := t.readOrRefresh(ctx, l.cells)
	l.rows, l.err = found, err
	if err != nil {
		return
	}
	var absent []Key
	hot := time.Now().Add(hotAfter).Unix()
	for _, c := range l.cells {
		row, bytes := found(c.id), cellBytes
		if row == nil {
			absent = append(absent, t.kind.Of(c.id))
		} else {
			bytes += t.size(row)
		}
		h := &held{version: c.version, row: row, bytes: uint32(bytes)}
		h.prolongAt.Store(hot)
		t.cache.local.Set(c.cell, h)
	}
	if len(absent) > 0 {
		// Made-up ids must not fill the store. Should this fail, the keys only last longer.
		_ = t.cache.store.Expire(ctx, absent, jittered(absentLifetime))
	}
}

func (t *table) readOrRefresh(ctx context.Context, cells []versionedCell) (rowSet, error) {
	ids := make([]id.ID, len(cells))
	var outdated []outdatedRow
	for n, c := range cells {
		ids[n] = c.id
		if t.refresh == nil {
			continue
		}
		h, found := t.cache.local.GetIfPresent(c.cell)
		if found && h.row != nil && (h.version^c.version)&^allParts.bits() == 0 {
			outdated = append(outdated, outdatedRow{c.id, h.row, Part((h.version ^ c.version) >> partShift)})
		}
	}
	// If some rows need a whole read, the others join it: that is cheaper than a second statement.
	if len(outdated) < len(ids) {
		return t.read(ctx, ids)
	}
	return t.refresh(ctx, outdated)
}

func (c *Cache) finish(l *load) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, loaded := range l.cells {
		delete(c.loading, loaded)
	}
	close(l.done)
}
