package cache

import (
	"context"
	"errors"
	"time"

	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/id"
)

type versionedRowKey struct {
	rowKey
	version Version
}

// load is a database read in progress. Callers share it only if they hold the same version of the row. The
// read began after that version was created, so its result is fresh enough for all of them.
type load struct {
	done chan struct{}
	keys []versionedRowKey
	rows rowSet
	err  error
}

var errLoadAbandoned = errors.New("a shared load panicked")

// fill loads the rows that were not cached, and calls set for each. misses holds their indexes in ids. It
// joins the loads that are already in progress, and reads all other rows in one load of its own.
func (t *table) fill(ctx context.Context, s *Snapshot, set func(int, any), misses []int, ids []id.ID, versions []Version) error {
	own := &load{done: make(chan struct{}), err: errLoadAbandoned}
	sources := make([]*load, len(misses))
	t.cache.mu.Lock()
	for m, n := range misses {
		wanted := versionedRowKey{rowKey{t.number, ids[n]}, versions[n]}
		if t.cache.loading[wanted] == nil {
			if row, found := t.vouched(s, ids[n], versions[n]); found {
				set(n, row)
				continue // Another request has loaded the row since the miss.
			}
			t.cache.loading[wanted] = own
			own.keys = append(own.keys, wanted)
		}
		sources[m] = t.cache.loading[wanted]
	}
	t.cache.mu.Unlock()

	if len(own.keys) > 0 {
		// Other requests may wait for this load, so it must not be cancelled with this request, or
		// queue behind this client's other queries.
		t.run(budget.WithLine(context.WithoutCancel(ctx), nil), own)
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
	found, err := t.readOrRefresh(ctx, l.keys)
	l.rows, l.err = found, err
	if err != nil {
		return
	}
	var absent []Key
	hot := time.Now().Add(hotAfter).Unix()
	for _, c := range l.keys {
		row, bytes := found(c.id), entryOverhead
		if row == nil {
			absent = append(absent, t.kind.Of(c.id))
		} else {
			bytes += t.size(row)
		}
		h := &cachedRow{version: c.version, row: row, bytes: uint32(bytes)}
		h.prolongAt.Store(hot)
		t.cache.local.Set(c.rowKey, h)
	}
	if len(absent) > 0 {
		// Expire these versions early, so that requests for made-up ids cannot fill the store. If this
		// fails, the keys only last longer.
		_ = t.cache.store.Expire(ctx, absent, jittered(absentLifetime))
	}
}

// readOrRefresh refreshes the rows if all of them are cached and only parts of their versions have
// changed. Otherwise it reads them in full.
func (t *table) readOrRefresh(ctx context.Context, keys []versionedRowKey) (rowSet, error) {
	ids := make([]id.ID, len(keys))
	var outdated []outdatedRow
	for n, c := range keys {
		ids[n] = c.id
		if t.refresh == nil {
			continue
		}
		h, found := t.cache.local.GetIfPresent(c.rowKey)
		if found && h.row != nil && (h.version^c.version)&^allParts.bits() == 0 {
			outdated = append(outdated, outdatedRow{c.id, h.row, Part((h.version ^ c.version) >> partShift)})
		}
	}
	// If any row needs a full read, read all of them in full: that is cheaper than a second statement.
	if len(outdated) < len(ids) {
		return t.read(ctx, ids)
	}
	return t.refresh(ctx, outdated)
}

func (c *Cache) finish(l *load) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, loaded := range l.keys {
		delete(c.loading, loaded)
	}
	close(l.done)
}
