package kit

import (
	"database/sql"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/shard"
)

// Row maps column names to values, for a row that a test inserts directly. It must include the slot
// column.
type Row = map[string]any

// Insert writes rows straight to the database, for tests that need more than they have time to
// create through the API. All rows must have the same columns. It updates no counts and invalidates
// no cache.
func (w *World) Insert(table string, count int, row func(n int) Row) {
	w.t.Helper()
	var columns []string
	byShard := map[*shard.DB][][]any{}
	for n := range count {
		r := row(n)
		if columns == nil {
			columns = slices.Sorted(maps.Keys(r))
		}
		db := w.App().Shards.For(r["slot"].(id.Slot))
		byShard[db] = append(byShard[db], slice.Map(columns, func(column string) any { return r[column] }))
	}
	for db, rows := range byShard {
		for chunk := range slices.Chunk(rows, 1000) {
			insert := db.SQL().Insert(table).Columns(columns...)
			for _, values := range chunk {
				insert.Values(values...)
			}
			_, err := db.Exec(w.t.Context(), insert)
			w.must(err)
		}
	}
}

// RowMeter counts the rows that MySQL examines. It runs a server's queries again on connections of
// its own, so that neither chores nor other tests add to the count.
type RowMeter struct {
	world  *World
	shards []*sql.Conn
}

// RowMeter refreshes the tables' statistics for the query planner, and returns a meter.
func (w *World) RowMeter() *RowMeter {
	w.t.Helper()
	m := &RowMeter{world: w}
	for _, dsn := range w.Options.MySQL {
		db, err := sql.Open("mysql", dsn+"?interpolateParams=true")
		w.must(err)
		conn, err := db.Conn(w.t.Context())
		w.must(err)
		w.t.Cleanup(func() { w.must(errors.Join(conn.Close(), db.Close())) })
		m.shards = append(m.shards, conn)
		// With index condition pushdown, rows that the storage engine filters out would not be
		// counted.
		m.run(conn, "SET SESSION optimizer_switch = 'index_condition_pushdown=off'")
		for _, table := range ent.Tables {
			m.run(conn, "ANALYZE TABLE "+table.Name)
		}
	}
	return m
}

// Examined returns how many rows the first server's queries examine while act runs, and the text of
// the query that examines the most.
func (m *RowMeter) Examined(act func()) (rows int, costliest string) {
	m.world.t.Helper()
	most := 0
	for _, step := range m.world.Servers[0].Record(act) {
		if !strings.HasPrefix(strings.TrimPrefix(step.Text, "("), "SELECT") {
			continue
		}
		conn := m.shards[step.Shard]
		first, second := m.handlerReads(conn), m.handlerReads(conn)
		m.run(conn, step.Statement.SQL, step.Statement.Args...)
		examined := m.handlerReads(conn) - second - (second - first) // Reading the counters also adds to them.
		rows += examined
		if examined > most {
			most, costliest = examined, step.Text
		}
	}
	return rows, costliest
}

func (m *RowMeter) run(conn *sql.Conn, statement string, args ...any) {
	_, err := conn.ExecContext(m.world.t.Context(), statement, args...)
	m.world.must(err)
}

func (m *RowMeter) handlerReads(conn *sql.Conn) (reads int) {
	counters, err := conn.QueryContext(m.world.t.Context(), "SHOW SESSION STATUS LIKE 'Handler_read%'")
	m.world.must(err)
	for counters.Next() {
		var name string
		var count int
		m.world.must(counters.Scan(&name, &count))
		reads += count
	}
	m.world.must(errors.Join(counters.Err(), counters.Close()))
	return reads
}
