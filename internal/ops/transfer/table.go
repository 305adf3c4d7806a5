package transfer

import (
	"context"
	"database/sql"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/chore"
	"github.com/kith/kith/ent/nodelease"
	"github.com/kith/kith/ent/pendinginvalidation"
	"github.com/kith/kith/ent/placement"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// pageRows bounds the memory of a copy, and what an interrupted one does again.
const pageRows = 2000

// row holds, for each column, nil or an int64, string or []byte. So it
// is the same whichever engine it was read from.
type row []any

// table reads any table of the ent schema in the order of its primary key.
type table struct {
	*ent.Table
	columns []string
	slot    int
	key     []int
}

// tables returns the tables to copy. It leaves out placements, node leases and chores, which describe a
// database and not its contents, and pending invalidations, since a copy has a cache of its own.
func tables() (all []table) {
	for _, described := range ent.Tables {
		if slices.Contains([]string{placement.Table, nodelease.Table, chore.Table, pendinginvalidation.Table}, described.Name) {
			continue
		}
		t := table{Table: described, columns: described.ColumnNames()}
		t.slot = slices.Index(t.columns, "slot")
		for _, column := range described.Key {
			t.key = append(t.key, slices.Index(t.columns, column))
		}
		all = append(all, t)
	}
	return all
}

func (t table) slotOf(r row) id.Slot { return id.Slot(r[t.slot].(int64)) } //nolint:gosec // The column is one byte.

func (t table) keyOf(r row) (key row) {
	for _, column := range t.key {
		key = append(key, r[column])
	}
	return key
}

// walk visits the rows after a key, a page at a time. With a nil key it visits all rows.
func (t table) walk(ctx context.Context, db *shard.DB, after row, visit func([]row) error) error {
	for {
		page, err := t.page(ctx, db, after)
		if err == nil && len(page) > 0 {
			err = visit(page)
		}
		if err != nil || len(page) < pageRows {
			return err
		}
		after = t.keyOf(page[len(page)-1])
	}
}

func (t table) page(ctx context.Context, db *shard.DB, after row) (page []row, err error) {
	query := db.SQL().Select(t.columns...).From(entsql.Table(t.Name)).Limit(pageRows)
	for _, column := range t.key {
		query.OrderBy(t.columns[column])
	}
	if after != nil {
		query.Where(t.past(after, 0))
	}
	targets, values := make([]any, len(t.columns)), make([]func() any, len(t.columns))
	for n, column := range t.Columns {
		targets[n], values[n] = cellFor(column.Kind)
	}
	err = db.Select(ctx, query, func() {
		read := make(row, len(values))
		for n, value := range values {
			read[n] = value()
		}
		page = append(page, read)
	}, targets...)
	return page, err
}

// past returns the condition for rows whose primary key is greater than key. It compares column by column,
// because MariaDB does not use an index for a comparison of tuples.
func (t table) past(key row, from int) *entsql.Predicate {
	column := t.columns[t.key[from]]
	if from == len(key)-1 {
		return entsql.GT(column, key[from])
	}
	return entsql.And(entsql.GTE(column, key[from]), entsql.Or(entsql.GT(column, key[from]), t.past(key, from+1)))
}

// cellFor returns what to scan a column into, and how to read that.
func cellFor(kind ent.Kind) (target any, value func() any) {
	switch kind {
	case ent.Integer:
		return cell(func(n int64) any { return n })
	case ent.Text:
		return cell(func(text string) any { return text })
	default:
		// A driver may give nil for no bytes, which would be written as NULL.
		return cell(func(bytes []byte) any { return append([]byte{}, bytes...) })
	}
}

func cell[T any](plain func(T) any) (target any, value func() any) {
	var scanned sql.Null[T]
	return &scanned, func() any {
		if !scanned.Valid {
			return nil
		}
		return plain(scanned.V)
	}
}

func (t table) count(ctx context.Context, set *shard.Set) (total int64, err error) {
	for _, db := range set.All() {
		var rows int64
		if err := db.Select(ctx, entsql.Expr("SELECT COUNT(*) FROM `"+t.Name+"`"), func() { total += rows }, &rows); err != nil {
			return 0, err
		}
	}
	return total, nil
}
