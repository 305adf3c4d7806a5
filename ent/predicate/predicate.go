// Package predicate has a separate condition type for each table, so that a query accepts only conditions
// on its own table. The generated conditions are built by the functions here.
package predicate

import entsql "entgo.io/ent/dialect/sql"

// These functions have over a thousand generated callers. Inlining them would slow every first build.

// Compare returns a condition that compares a column with a value, using an operator such as entsql.LT.
//
//go:noinline
func Compare(column string, relation func(string, any) *entsql.Predicate, value any) func(*entsql.Selector) {
	return func(s *entsql.Selector) { s.Where(relation(s.C(column), value)) }
}

// In is the condition that a column holds one of the values.
//
//go:noinline
func In[Value any](column string, values []Value) func(*entsql.Selector) {
	return entsql.FieldIn(column, values...)
}

// Is is a condition on a column alone, such as entsql.IsNull.
//
//go:noinline
func Is(column string, condition func(string) *entsql.Predicate) func(*entsql.Selector) {
	return func(s *entsql.Selector) { s.Where(condition(s.C(column))) }
}
