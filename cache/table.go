package cache

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/id"
)

// Table holds one kind of row in process. Rows are shared: nobody changes one.
type Table[Row any] struct {
	cache  *Cache
	number uint32
	kind   Kind
	read   func(context.Context, []id.ID) (map[id.ID]*Row, error)
	size   func(*Row) int
}

type cell struct {
	table uint32
	id    id.ID
}

type held struct {
	version Version
	// row is a *Row of the cell's table, and a nil one if the row is absent.
	row   any
	bytes uint32
	// prolongAt is from when a use of the row prolongs its version, in Unix seconds.
	prolongAt atomic.Int64
}

// cellBytes is what an entry costs beside its row.
const cellBytes = 160

// NewTable returns a table whose rows come from read and are vouched for by keys
// of the kind. size estimates a row's bytes.
func NewTable[Row any](c *Cache, kind Kind, read func(context.Context, []id.ID) (map[id.ID]*Row, error), size func(*Row) int) *Table[Row] {
	return &Table[Row]{cache: c, number: c.tables.Add(1), kind: kind, read: read, size: size}
}

// Get returns the row of each id, or nil where there is none. All that is not
// held comes from one read.
func (t *Table[Row]) Get(ctx context.Context, s *Snapshot, ids []id.ID) ([]*Row, error) {
	rows := make([]*Row, len(ids))
	versions := s.versionsOf(ctx, t.kind, ids)
	if versions == nil {
		t.cache.bypasses.Add(int64(len(ids)))
		found, err := t.read(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
		for n, key := range ids {
			rows[n] = found[key]
		}
		return rows, err
	}
	var misses []int
	for n, key := range ids {
		var found bool
		if rows[n], found = t.vouched(s, key, versions[n]); !found {
			misses = append(misses, n)
		}
	}
	if t.cache.hits.Add(int64(len(ids) - len(misses))); len(misses) == 0 {
		return rows, nil
	}
	t.cache.misses.Add(int64(len(misses)))
	return rows, t.fill(ctx, s, rows, misses, ids, versions)
}

// One is Get for a single id.
func (t *Table[Row]) One(ctx context.Context, s *Snapshot, key id.ID) (*Row, error) {
	rows, err := t.Get(ctx, s, []id.ID{key})
	return rows[0], err
}

// Held returns a row if it is in process and vouched for, and reads nothing else.
func (t *Table[Row]) Held(ctx context.Context, s *Snapshot, key id.ID) *Row {
	versions := s.versionsOf(ctx, t.kind, []id.ID{key})
	if versions == nil {
		return nil
	}
	row, _ := t.vouched(s, key, versions[0])
	return row
}

func (t *Table[Row]) vouched(s *Snapshot, key id.ID, version Version) (row *Row, found bool) {
	if h, ok := t.cache.local.GetIfPresent(cell{t.number, key}); ok && h.version == version {
		if row = h.row.(*Row); row != nil && s.taken >= h.prolongAt.Load() {
			t.cache.prolongSoon(h, t.kind.Of(key), s.taken)
		}
		return row, true
	}
	return nil, false
}

// Guess returns the row that was last seen, which may be stale. It is good only
// for choosing what to prefetch.
func (t *Table[Row]) Guess(key id.ID) *Row {
	if h, ok := t.cache.local.GetIfPresent(cell{t.number, key}); ok {
		return h.row.(*Row)
	}
	return nil
}

type versionedCell struct {
	cell
	version Version
}

// load is a read in flight. Only callers that hold the same version share it,
// since it began after that version was made.
type load struct {
	done  chan struct{}
	cells []versionedCell
	// rows is a map[id.ID]*Row.
	rows any
	err  error
}

var errLoadAbandoned = errors.New("a shared load panicked")

func (t *Table[Row]) fill(ctx context.Context, s *Snapshot, rows []*Row, misses []int, ids []id.ID, versions []Version) error {
	own := &load{done: make(chan struct{}), err: errLoadAbandoned}
	sources := make([]*load, len(misses))
	t.cache.mu.Lock()
	for m, n := range misses {
		wanted := versionedCell{cell{t.number, ids[n]}, versions[n]}
		if t.cache.loading[wanted] == nil {
			var found bool
			if rows[n], found = t.vouched(s, ids[n], versions[n]); found {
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
		rows[n] = sources[m].rows.(map[id.ID]*Row)[ids[n]]
	}
	return nil
}

func (t *Table[Row]) run(ctx context.Context, l *load) {
	defer t.cache.finish(l)
	ids := make([]id.ID, len(l.cells))
	for n, c := range l.cells {
		ids[n] = c.id
	}
	found, err := t.read(ctx, ids)
	if l.rows, l.err = found, err; err != nil {
		return
	}
	var absent []Key
	hot := time.Now().Add(hotAfter).Unix()
	for _, c := range l.cells {
		row, bytes := found[c.id], cellBytes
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

func (c *Cache) finish(l *load) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, loaded := range l.cells {
		delete(c.loading, loaded)
	}
	close(l.done)
}
