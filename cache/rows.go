package cache

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/kith/kith/internal/base/id"
)

// table is a Table without its row type. A row is a pointer, or nil if it is absent.
type table struct {
	cache  *Cache
	number uint64
	kind   Kind
	read   func(context.Context, []id.ID) (rowSet, error)
	size   func(row any) int
	// ignored are the parts of the key that the rows do not depend on.
	ignored Part
	refresh func(context.Context, []outdatedRow) (rowSet, error)
}

// rowSet looks up the rows that one read returned.
type rowSet func(id.ID) any

type outdatedRow struct {
	id      id.ID
	row     any
	changed Part
}

// rowKey identifies one cached row.
type rowKey struct {
	table uint64
	id    id.ID
}

// cachedRow is a row in process, with the version under which it was loaded.
type cachedRow struct {
	version Version
	row     any
	bytes   uint32
	// prolongAt is a time in Unix seconds. From then on, reading the row prolongs its version.
	prolongAt atomic.Int64
}

// entryOverhead is the bytes that a cache entry takes in addition to its value.
const entryOverhead = 160

// versionsOf returns each id's version without the ignored parts, or nil if the snapshot is not trusted.
func (t *table) versionsOf(ctx context.Context, s *Snapshot, ids []id.ID) []Version {
	versions := s.versionsOf(ctx, t.kind, ids)
	for n := range versions {
		versions[n] &^= t.ignored.bits()
	}
	return versions
}

// get calls set with the index and the row of each id.
func (t *table) get(ctx context.Context, s *Snapshot, ids []id.ID, set func(n int, row any)) error {
	versions := t.versionsOf(ctx, s, ids)
	if versions == nil {
		t.cache.bypasses.Add(int64(len(ids)))
		found, err := t.read(ctx, slices.Compact(slices.Sorted(slices.Values(ids))))
		for n, key := range ids {
			set(n, found(key))
		}
		return err
	}
	return t.getVersioned(ctx, s, ids, versions, len(ids), set)
}

// some is get that loads at most the given number of rows, and does not call set for the other misses.
func (t *table) some(ctx context.Context, s *Snapshot, ids []id.ID, most int, set func(n int, row any)) error {
	if versions := t.versionsOf(ctx, s, ids); versions != nil {
		return t.getVersioned(ctx, s, ids, versions, most, set)
	}
	return nil
}

func (t *table) getVersioned(ctx context.Context, s *Snapshot, ids []id.ID, versions []Version, most int, set func(n int, row any)) error {
	var misses []int
	for n, key := range ids {
		if row, found := t.vouched(s, key, versions[n]); found {
			set(n, row)
		} else {
			misses = append(misses, n)
		}
	}
	t.cache.hits.Add(int64(len(ids) - len(misses)))
	if len(misses) == 0 {
		return nil
	}
	t.cache.misses.Add(int64(len(misses)))
	return t.fill(ctx, s, set, misses[:min(len(misses), most)], ids, versions)
}

func (t *table) held(ctx context.Context, s *Snapshot, key id.ID) any {
	versions := t.versionsOf(ctx, s, []id.ID{key})
	if versions == nil {
		return nil
	}
	row, _ := t.vouched(s, key, versions[0])
	return row
}

// vouched returns the row that is cached under exactly that version, if there is one.
func (t *table) vouched(s *Snapshot, key id.ID, version Version) (row any, found bool) {
	h, ok := t.cache.local.GetIfPresent(rowKey{t.number, key})
	if !ok || h.version != version {
		return nil, false
	}
	if h.row != nil && s.taken >= h.prolongAt.Load() {
		t.cache.prolongSoon(h, t.kind.Of(key), s.taken)
	}
	return h.row, true
}

func (t *table) guess(key id.ID) any {
	if h, ok := t.cache.local.GetIfPresent(rowKey{t.number, key}); ok {
		return h.row
	}
	return nil
}
