package audit

import (
	"context"
	"fmt"
	"math"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/store/shard"
)

const pageRows = 4000

// Table is a table whose primary key is made of ids.
type Table struct {
	Name string
	Key  []string
}

// ByID returns the table whose key is its id column.
func ByID(name string) Table { return Table{name, []string{"id"}} }

// Page is a range of a table's primary key in one database, as a condition in SQL.
type Page struct {
	DB    *shard.DB
	Where string
}

// Predicate is Where for the SQL builder.
func (p Page) Predicate() *entsql.Predicate { return entsql.ExprP(p.Where) }

// Walk visits a whole table in pages of a bounded number of rows, and adds the number of rows to a.Rows.
func (a *Audit) Walk(ctx context.Context, table Table, visit func(context.Context, Page) error) error {
	where := "TRUE"
	if a.Since != 0 {
		where = fmt.Sprintf("%s >= %d", table.Key[0], a.Since)
	}
	for _, db := range a.Shards.All() {
		if err := a.walk(ctx, table, Page{db, where}, visit); err != nil {
			return err
		}
	}
	return nil
}

// walk splits the table into pages by the key's first column. Where a single value of that column fills a
// page, it splits those rows by the next column. So every page is a plain range, which any engine can read
// from the primary key.
func (a *Audit) walk(ctx context.Context, table Table, within Page, visit func(context.Context, Page) error) error {
	column := table.Key[0]
	narrow := func(operator string, value int64, page Page) Page {
		return Page{page.DB, fmt.Sprintf("%s AND %s %s %d", page.Where, column, operator, value)}
	}
	for from := int64(math.MinInt64 + 1); ; {
		rest := narrow(">=", from, within)
		edges, err := ints(ctx, rest.DB, fmt.Sprintf("SELECT %s FROM %s WHERE %s ORDER BY %[1]s LIMIT 1 OFFSET %[4]d", column, table.Name, rest.Where, pageRows), 1)
		switch {
		case err != nil:
			return err
		case len(edges) == 0:
			return a.countAndVisit(ctx, table, rest, visit)
		case edges[0][0] > from:
			from = edges[0][0]
			err = a.countAndVisit(ctx, table, narrow("<", from, rest), visit)
		default:
			err = a.walk(ctx, Table{table.Name, table.Key[1:]}, narrow("=", from, within), visit)
			from++
		}
		if err != nil {
			return err
		}
	}
}

func (a *Audit) countAndVisit(ctx context.Context, table Table, page Page, visit func(context.Context, Page) error) error {
	counted, err := ints(ctx, page.DB, "SELECT COUNT(*) FROM "+table.Name+" WHERE "+page.Where, 1)
	if err != nil || counted[0][0] == 0 {
		return err
	}
	a.Rows += int(counted[0][0])
	return visit(ctx, page)
}

// ints runs a query whose columns are all integers.
func ints(ctx context.Context, db *shard.DB, query string, columns int) (rows [][]int64, err error) {
	row, targets := make([]int64, columns), make([]any, columns)
	for n := range row {
		targets[n] = &row[n]
	}
	err = db.Select(ctx, entsql.Expr(query), func() { rows = append(rows, slices.Clone(row)) }, targets...)
	return rows, err
}
