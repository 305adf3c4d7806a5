package shard

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
)

const slotColumn = "slot"

// DB is one database. It offers ent's client, and plain SQL for what ent cannot express.
type DB struct {
	*ent.Client
	conn *conn
}

func newDB(c *conn) *DB { return &DB{Client: ent.NewClient(c), conn: c} }

// Name identifies the database in a message. It holds no password.
func (db *DB) Name() string { return db.conn.engine.name }

// IsSQLite tells the embedded database from MySQL and its kin.
func (db *DB) IsSQLite() bool { return db.conn.Dialect() == dialect.SQLite }

// SQL starts a statement in the database's dialect.
func (db *DB) SQL() *entsql.DialectBuilder { return entsql.Dialect(db.conn.Dialect()) }

// ByIndex returns a table expression that forces the use of one index. Use it where a wrong choice by the
// query planner would scan the whole table. An empty name stands for the primary key.
func (db *DB) ByIndex(table, index string) entsql.Querier {
	switch {
	case !db.IsSQLite():
		return entsql.Expr(table + " FORCE INDEX (" + cmp.Or(index, "PRIMARY") + ")")
	case index == "":
		return entsql.Expr(table)
	}
	return entsql.Expr(table + " INDEXED BY " + index)
}

// ByPrimaryKey is ByIndex for a table that is to be read in the order of its ids.
func (db *DB) ByPrimaryKey(table string) entsql.Querier { return db.ByIndex(table, "") }

// UnionAll combines queries that each have their own ORDER BY and LIMIT. SQLite accepts those only as
// subqueries, and Vitess gets the same form. MySQL gets plain parentheses, because it would copy each
// subquery into a temporary table.
func (db *DB) UnionAll(queries []string, args ...any) entsql.Querier {
	before, after := "(", ")"
	if db.IsSQLite() || db.conn.engine.vitess {
		before, after = "SELECT * FROM (", ") AS l"
	}
	return entsql.Expr(before+strings.Join(queries, after+" UNION ALL "+before)+after, args...)
}

// queriesPerUnion keeps a statement within SQLite's limit of 500 joined SELECTs.
const queriesPerUnion = 400

// SelectUnion is Select for the UnionAll of any number of queries. It takes several statements if they are many, and
// none if there are none.
func (db *DB) SelectUnion(ctx context.Context, queries []string, each func(), targets ...any) error {
	for chunk := range slices.Chunk(queries, queriesPerUnion) {
		if err := db.Select(ctx, db.UnionAll(chunk), each, targets...); err != nil {
			return err
		}
	}
	return nil
}

// IDs runs a query of one column.
func (db *DB) IDs(ctx context.Context, statement entsql.Querier) (ids []id.ID, err error) {
	var one id.ID
	err = db.Select(ctx, statement, func() { ids = append(ids, one) }, (*int64)(&one))
	return ids, err
}

// Exec runs a statement and returns how many rows it changed.
func (db *DB) Exec(ctx context.Context, statement entsql.Querier) (int, error) {
	query, args := statement.Query()
	var result sql.Result
	if err := db.conn.Exec(ctx, query, args, &result); err != nil {
		return 0, err
	}
	changed, err := result.RowsAffected()
	return int(changed), err
}

// Select runs a query, and calls each after every row has been scanned into the
// targets.
func (db *DB) Select(ctx context.Context, statement entsql.Querier, each func(), targets ...any) (err error) {
	query, args := statement.Query()
	var rows entsql.Rows
	if err := db.conn.Query(ctx, query, args, &rows); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return classify(err)
		}
		each()
	}
	return rows.Err()
}

// Keyed matches the rows whose column holds one of the ids and that live in the
// slot of that id. It serves as a predicate of any ent query.
func Keyed(column string, ids ...id.ID) func(*entsql.Selector) {
	return func(s *entsql.Selector) { s.Where(KeyedBy(column, ids...)) }
}

// KeyedBy is Keyed for the SQL builder.
func KeyedBy(column string, ids ...id.ID) *entsql.Predicate {
	var seen [id.Slots]bool
	var slots []id.ID
	for _, key := range ids {
		if slot := key.Slot(); !seen[slot] {
			seen[slot] = true
			slots = append(slots, id.ID(slot))
		}
	}
	return entsql.And(Among(slotColumn, slots), Among(column, ids))
}

// Among matches the rows whose column holds one of the ids. They are written into
// the statement, which costs a fraction of binding each as a parameter.
func Among(column string, ids []id.ID) *entsql.Predicate {
	if len(ids) == 0 {
		return entsql.False()
	}
	list := make([]byte, 0, 20*len(ids))
	for _, key := range ids {
		list = strconv.AppendInt(append(list, ','), int64(key), 10)
	}
	return entsql.P(func(b *entsql.Builder) {
		b.Ident(column).WriteString(" IN (").WriteString(string(list[1:])).WriteString(")")
	})
}

// AmongPairs matches the rows whose two columns hold one of the pairs, within the pairs' slots. It writes
// the condition in the form that each engine answers from the primary key. With a chain of ORs MariaDB
// would use only the first column, and with a plain list SQLite would scan the table.
func AmongPairs[Pair any](first, second string, pairs []Pair, parts func(Pair) (id.ID, id.ID, id.Slot)) *entsql.Predicate {
	slots, list := make([]id.ID, len(pairs)), make([]byte, 0, 42*len(pairs))
	for n, pair := range pairs {
		a, b, slot := parts(pair)
		slots[n], list = id.ID(slot), fmt.Appendf(list, ",(%d,%d)", a, b)
	}
	slices.Sort(slots)
	return entsql.And(Among(slotColumn, slices.Compact(slots)), entsql.P(func(b *entsql.Builder) {
		form := "(%s, %s) IN (%s)"
		if b.Dialect() == dialect.SQLite {
			form = "(%s, %s) IN (SELECT column1, column2 FROM (VALUES %s))"
		}
		b.WriteString(fmt.Sprintf(form, first, second, bytes.TrimPrefix(list, []byte(","))))
	}))
}

// Column returns a subquery for one column of the row with that id. It is NULL without the row.
func Column(table, column string, row id.ID) string {
	return fmt.Sprintf("(SELECT source.%s FROM %s AS source WHERE source.slot = %d AND source.id = %d)", column, table, row.Slot(), row)
}

// ForEach lets one UPDATE use another number for each row. It returns the condition for the rows whose ids are the
// map's keys, and the SQL for a row's number.
func ForEach(column string, numbers map[id.ID]int) (rows *entsql.Predicate, number string) {
	ids, cases := slices.Sorted(maps.Keys(numbers)), []byte(nil)
	usual := numbers[ids[0]]
	for _, row := range ids {
		if numbers[row] != usual {
			cases = fmt.Appendf(cases, " WHEN %d THEN %d", row, numbers[row])
		}
	}
	if cases == nil {
		return KeyedBy(column, ids...), strconv.Itoa(usual)
	}
	return KeyedBy(column, ids...), fmt.Sprintf("CASE %s%s ELSE %d END", column, cases, usual)
}

// AtLeast returns SQL for the greater of a column and a number.
func AtLeast(column string, least int64) string {
	return fmt.Sprintf("CASE WHEN %[1]s < %[2]d THEN %[2]d ELSE %[1]s END", column, least)
}

// AtMost returns SQL for the lesser of a column and a number.
func AtMost(column string, most int64) string {
	return fmt.Sprintf("CASE WHEN %[1]s > %[2]d THEN %[2]d ELSE %[1]s END", column, most)
}

// Locked is a predicate that locks the selected rows until the transaction ends. SQLite needs no clause
// for that, since its transactions run one at a time.
func Locked(s *entsql.Selector) {
	if s.Dialect() == dialect.MySQL {
		s.ForUpdate()
	}
}

// StartsWith matches the rows whose column of bytes starts with the prefix. UTF-8 never contains 0xff, so that works as an
// upper bound.
func StartsWith(column string, prefix []byte) *entsql.Predicate {
	return entsql.And(entsql.GTE(column, prefix), entsql.LT(column, append(slices.Clip(prefix), 0xff)))
}
