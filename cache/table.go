package cache

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/kith/kith/internal/base/id"
)

// Table holds one kind of row in process. Rows are shared: nobody changes one.
type Table[Row any] struct {
	cache  *Cache
	number uint32
	kind   Kind
	read   func(context.Context, []id.ID) (map[id.ID]*Row, error)
	size   func(*Row) int
	// ignored are the parts of the key that its rows do not depend on.
	ignored Part
	refresh func(context.Context, map[id.ID]Outdated[Row]) (map[id.ID]*Row, error)
}

// Outdated is a row of which only some parts have changed.
type Outdated[Row any] struct {
	Row *Row
	// Changed overlaps each part that has changed, and no other.
	Changed Part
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

// DependOnly keeps the table's rows valid while other parts of their keys change. Call it at start-up.
func (t *Table[Row]) DependOnly(on Part) { t.ignored = allParts &^ on }

// RefreshWith has refresh bring a row up to date, in place of a whole read, when only parts of
// its key have changed. refresh returns new rows, and none for one that is gone. Call it at start-up.
func (t *Table[Row]) RefreshWith(refresh func(context.Context, map[id.ID]Outdated[Row]) (map[id.ID]*Row, error)) {
	t.refresh = refresh
}

// versionsOf returns nil when the snapshot does not vouch.
func (t *Table[Row]) versionsOf(ctx context.Context, s *Snapshot, ids []id.ID) []Version {
	versions := s.versionsOf(ctx, t.kind, ids)
	for n := range versions {
		versions[n] &^= t.ignored.bits()
	}
	return versions
}

// Get returns the row of each id, or nil where there is none. All that is not
// held comes from one read.
func (t *Table[Row]) Get(ctx context.Context, s *Snapshot, ids []id.ID) ([]*Row, error) {
	rows := make([]*Row, len(ids))
	versions := t.versionsOf(ctx, s, ids)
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
	versions := t.versionsOf(ctx, s, []id.ID{key})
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
