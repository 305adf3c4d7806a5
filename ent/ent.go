// Package ent is the typed client of the tables in ent/schema. It knows tables and no business
// rules; reach it through package shard.
//
// The files named *_gen.go come from ent's schema graph, by the templates in ent/generate. Those
// replace ent's stock templates, whose 140,000 lines of mostly unused builders took a minute to
// compile. The statements are still built by ent's SQL package.
package ent

import "errors"

// Table describes a table.
type Table struct {
	Name    string
	Columns []Column
	// Key names the columns of the primary key.
	Key []string
}

// Column describes a column.
type Column struct {
	Name string
	Kind Kind
	// Omittable is set if the column has a default or takes NULL, so that an INSERT may leave it out.
	Omittable bool
}

// Kind is how a column's values are stored.
type Kind int

// The kinds. A boolean is an Integer.
const (
	Integer Kind = iota
	Text
	Bytes
)

// ColumnNames returns the names of the columns, in order.
func (t *Table) ColumnNames() []string {
	names := make([]string, len(t.Columns))
	for n, column := range t.Columns {
		names[n] = column.Name
	}
	return names
}

// Row is a pointer to one of the generated row types.
type Row interface {
	Table() *Table
	// Values returns the row's fields, in the order of the table's columns.
	Values() []any
	// Targets returns pointers to the same fields, to scan a row into.
	Targets() []any
}

var (
	errNotFound    = errors.New("the row was not found")
	errNotSingular = errors.New("more than one row was found")
)

// IsNotFound reports whether a query for one row found none.
func IsNotFound(err error) bool { return errors.Is(err, errNotFound) }

// MaskNotFound returns nil if a query for one row found none, and otherwise the error.
func MaskNotFound(err error) error {
	if IsNotFound(err) {
		return nil
	}
	return err
}
