package cache

import (
	"context"

	"github.com/kith/kith/internal/base/id"
)

// Table caches one kind of row in process. Callers share the rows, and must not modify them.
//
// Table is only a typed wrapper of table. The logic is not generic, because each package that can reach a
// generic type compiles its methods again.
type Table[Row any] struct{ table *table }

// Outdated is a row of which only some parts have changed.
type Outdated[Row any] struct {
	Row *Row
	// Changed has at least one bit set in each part that has changed, and none in the other parts.
	Changed Part
}

// NewTable returns a table whose rows come from read and are vouched for by keys
// of the kind. size estimates a row's bytes.
func NewTable[Row any](c *Cache, kind Kind, read func(context.Context, []id.ID) (map[id.ID]*Row, error), size func(*Row) int) *Table[Row] {
	return &Table[Row]{&table{
		cache: c, number: c.tables.Add(1), kind: kind,
		read: func(ctx context.Context, ids []id.ID) (rowSet, error) { return untyped(read(ctx, ids)) },
		size: func(row any) int { return size(row.(*Row)) },
	}}
}

func untyped[Row any](rows map[id.ID]*Row, err error) (rowSet, error) {
	return func(key id.ID) any {
		if row := rows[key]; row != nil {
			return row
		}
		return nil
	}, err
}

// DependOnly declares that the table's rows depend on only one part of their keys, so they stay valid when
// other parts change. Call it at start-up.
func (t *Table[Row]) DependOnly(on Part) { t.table.ignored = allParts &^ on }

// RefreshWith sets the function that updates cached rows when only parts of their keys have changed, which
// avoids reading them in full. refresh returns new rows, and omits a row that no longer exists. Call it at
// start-up.
func RefreshWith[Row any](t *Table[Row], refresh func(context.Context, map[id.ID]Outdated[Row]) (map[id.ID]*Row, error)) {
	t.table.refresh = func(ctx context.Context, rows []outdatedRow) (rowSet, error) {
		outdated := make(map[id.ID]Outdated[Row], len(rows))
		for _, old := range rows {
			outdated[old.id] = Outdated[Row]{old.row.(*Row), old.changed}
		}
		return untyped(refresh(ctx, outdated))
	}
}

// Get returns the row of each id, or nil where there is none. It loads all the rows that are not cached
// with one read.
func (t *Table[Row]) Get(ctx context.Context, s *Snapshot, ids []id.ID) ([]*Row, error) {
	rows := make([]*Row, len(ids))
	err := t.table.get(ctx, s, ids, func(n int, row any) { rows[n], _ = row.(*Row) })
	return rows, err
}

// One is Get for a single id.
func (t *Table[Row]) One(ctx context.Context, s *Snapshot, key id.ID) (*Row, error) {
	rows, err := t.Get(ctx, s, []id.ID{key})
	return rows[0], err
}

// Held returns a row if it is cached and up to date, and otherwise nil. It never reads the database.
func (t *Table[Row]) Held(ctx context.Context, s *Snapshot, key id.ID) *Row {
	row, _ := t.table.held(ctx, s, key).(*Row)
	return row
}

// Some is Get that loads at most the given number of rows, and returns nil for the other ids that are not cached. It
// loads nothing if the snapshot is not trusted, since the rows could not be kept.
func (t *Table[Row]) Some(ctx context.Context, s *Snapshot, ids []id.ID, most int) ([]*Row, error) {
	rows := make([]*Row, len(ids))
	err := t.table.some(ctx, s, ids, most, func(n int, row any) { rows[n], _ = row.(*Row) })
	return rows, err
}

// Guess returns the row that was last seen, which may be stale. It is good only
// for choosing what to prefetch.
func (t *Table[Row]) Guess(key id.ID) *Row {
	row, _ := t.table.guess(key).(*Row)
	return row
}
