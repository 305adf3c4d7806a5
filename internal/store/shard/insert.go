package shard

import (
	"context"
	"reflect"
	"slices"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/slice"
)

// Insert returns the statement that stores the rows in the transaction's slot. There must be at
// least one. A column with a default is left out if it is zero in all of them.
func Insert[Row ent.Row](tx *Tx, rows ...Row) *entsql.InsertBuilder {
	return valuesOf(tx, rows).insert(tx.DB)
}

// InsertComputed is Insert with one column computed in SQL. expression returns the SQL for the row at an
// index.
func InsertComputed[Row ent.Row](tx *Tx, rows []Row, column string, expression func(row int) string) *entsql.InsertBuilder {
	v := valuesOf(tx, rows)
	v.set(column, func(row int) any { return entsql.Expr(expression(row)) })
	return v.insert(tx.DB)
}

// Upsert is Insert that replaces every column of a row whose primary key is taken.
func Upsert[Row ent.Row](tx *Tx, rows ...Row) *entsql.InsertBuilder {
	return valuesOf(tx, rows).upsert(tx.DB)
}

// Replace runs an Upsert outside a transaction, and takes each slot from its row.
func Replace[Row ent.Row](ctx context.Context, db *DB, rows []Row) error {
	_, err := db.Exec(ctx, values{rows[0].Table(), slice.Map(rows, Row.Values)}.upsert(db))
	return err
}

func (v values) upsert(db *DB) *entsql.InsertBuilder {
	insert := db.SQL().Insert(v.table.Name).Columns(v.table.ColumnNames()...)
	for _, row := range v.rows {
		insert.Values(row...)
	}
	return insert.OnConflict(entsql.ConflictColumns(v.table.Key...), entsql.ResolveWithNewValues())
}

// Create stores one row in the transaction's slot. Unlike Queue, it runs the statement immediately.
func (tx *Tx) Create(ctx context.Context, row ent.Row) error {
	_, err := tx.Exec(ctx, Insert(tx, row))
	return err
}

// CreateNew stores one row unless its key is taken, and reports whether it did. It is for a write
// outside a transaction, and takes the slot from the row.
func (db *DB) CreateNew(ctx context.Context, row ent.Row) (bool, error) {
	added, err := CreateMissing(ctx, db, []ent.Row{row})
	return added == 1, err
}

// CreateMissing is CreateNew for rows of one lane, and returns how many were new.
func CreateMissing[Row ent.Row](ctx context.Context, db *DB, rows []Row) (int, error) {
	return db.InsertNew(ctx, values{rows[0].Table(), slice.Map(rows, Row.Values)}.insert(db))
}

// InsertNew inserts the rows whose keys are free, and returns how many were.
func (db *DB) InsertNew(ctx context.Context, insert *entsql.InsertBuilder) (int, error) {
	return db.Exec(ctx, OnlyNew(insert))
}

// OnlyNew makes an INSERT skip the rows whose keys already exist.
func OnlyNew(insert *entsql.InsertBuilder) *entsql.InsertBuilder {
	if insert.Dialect() == dialect.SQLite {
		return insert.OnConflict(entsql.DoNothing())
	}
	// Unlike INSERT IGNORE, this hides no other error; and Vitess accepts it.
	return insert.OnConflict(entsql.ResolveWith(func(row *entsql.UpdateSet) { row.SetExcluded(slotColumn) }))
}

// values holds rows of one table, each in the order of its columns.
type values struct {
	table *ent.Table
	rows  [][]any
}

func valuesOf[Row ent.Row](tx *Tx, rows []Row) values {
	v := values{rows[0].Table(), slice.Map(rows, Row.Values)}
	if !tx.wide {
		v.set(slotColumn, func(int) any { return tx.Slot })
	}
	return v
}

func (v values) set(column string, value func(row int) any) {
	at := slices.IndexFunc(v.table.Columns, func(c ent.Column) bool { return c.Name == column })
	for n, row := range v.rows {
		row[at] = value(n)
	}
}

func (v values) insert(db *DB) *entsql.InsertBuilder {
	insert := db.SQL().Insert(v.table.Name)
	kept := 0
	for at, column := range v.table.Columns {
		if column.Omittable && !slices.ContainsFunc(v.rows, func(row []any) bool { return !reflect.ValueOf(row[at]).IsZero() }) {
			continue
		}
		insert.Columns(column.Name)
		for _, row := range v.rows {
			row[kept] = row[at]
		}
		kept++
	}
	for _, row := range v.rows {
		insert.Values(row[:kept]...)
	}
	return insert
}
