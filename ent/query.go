package ent

import (
	"context"
	"errors"
	"slices"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
)

// clause adds a condition or an order to a statement.
type clause = func(*entsql.Selector)

// Asc orders rows by the columns, lowest first.
func Asc(columns ...string) func(*entsql.Selector) { return orderBy(entsql.Asc, columns) }

// Desc orders rows by the columns, highest first.
func Desc(columns ...string) func(*entsql.Selector) { return orderBy(entsql.Desc, columns) }

func orderBy(direction func(string) string, columns []string) clause {
	return func(s *entsql.Selector) {
		for _, column := range columns {
			s.OrderBy(direction(s.C(column)))
		}
	}
}

// statement is what queries, updates and deletes have in common.
type statement struct {
	driver  dialect.Driver
	table   *Table
	clauses []clause
}

// where is not a method, since each method of statement is compiled again for every type that embeds it.
func where[Condition ~clause](s *statement, conditions []Condition) {
	for _, condition := range conditions {
		s.clauses = append(s.clauses, condition)
	}
}

func (s *statement) builder() *entsql.DialectBuilder { return entsql.Dialect(s.driver.Dialect()) }

func (s *statement) selector() *entsql.Selector {
	selector := s.builder().Select().From(s.builder().Table(s.table.Name))
	for _, apply := range s.clauses {
		apply(selector)
	}
	return selector
}

// query is the part of a generated query that does not depend on its table's types.
type query struct {
	statement
	// columns is nil for all of them.
	columns []string
	limit   *int
}

// Exist reports whether any row matches.
func (q *query) Exist(ctx context.Context) (found bool, err error) {
	selector := q.selector()
	err = q.scan(ctx, selector.Select(selector.C(q.table.Key[0])).Limit(1), []any{new(any)}, func() { found = true })
	return found && err == nil, err
}

// Count returns how many rows match.
func (q *query) Count(ctx context.Context) (count int, err error) {
	err = q.scan(ctx, q.selector().Count(), []any{&count}, func() {})
	return count, err
}

// Ints returns the distinct values of the one column that was selected.
func (q *query) Ints(ctx context.Context) (values []int, err error) {
	var value int
	if err := q.scan(ctx, q.selecting(q.columns).Distinct(), []any{&value}, func() { values = append(values, value) }); err != nil {
		return nil, err
	}
	return values, nil
}

// Int returns the selected column of the one row that matches.
func (q *query) Int(ctx context.Context) (value int, err error) {
	rows := 0
	err = q.scan(ctx, q.selecting(q.columns), []any{&value}, func() { rows++ })
	return value, exactlyOne(rows, err)
}

func exactlyOne(rows int, err error) error {
	switch {
	case err != nil || rows == 1:
		return err
	case rows == 0:
		return errNotFound
	}
	return errNotSingular
}

func (q *query) selecting(columns []string) *entsql.Selector {
	selector := q.selector()
	if q.limit != nil {
		selector.Limit(*q.limit)
	}
	return selector.Select(selector.Columns(columns...)...)
}

// scanRows scans each matching row into the same value, and calls each after every row. It reads the
// selected columns, and always those of the primary key.
func (q *query) scanRows(ctx context.Context, into Row, each func()) error {
	var columns []string
	var targets []any
	for n, target := range into.Targets() {
		name := q.table.Columns[n].Name
		if q.columns == nil || slices.Contains(q.columns, name) || slices.Contains(q.table.Key, name) {
			columns, targets = append(columns, name), append(targets, target)
		}
	}
	return q.scan(ctx, q.selecting(columns), targets, each)
}

func (q *query) scan(ctx context.Context, selector *entsql.Selector, targets []any, each func()) (err error) {
	text, args := selector.Query()
	if err := selector.Err(); err != nil {
		return err
	}
	var rows entsql.Rows
	if err := q.driver.Query(ctx, text, args, &rows); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		each()
	}
	return rows.Err()
}
