package bulk

import (
	"context"
	"maps"
	"slices"
	"strconv"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// statementBytes keeps an INSERT well within MySQL's max_allowed_packet.
const statementBytes = 1 << 20

// Insert stores the rows with as few statements as the size of their text allows. statement is
// shard.Insert or shard.Upsert.
func Insert[Row ent.Row](ctx context.Context, tx *shard.Tx, rows []Row, statement func(*shard.Tx, ...Row) *entsql.InsertBuilder) error {
	_, err := insert(ctx, tx, rows, statement)
	return err
}

// InsertNew stores the rows whose keys are free, and returns how many were.
func InsertNew[Row ent.Row](ctx context.Context, tx *shard.Tx, rows []Row) (int, error) {
	return insert(ctx, tx, rows, func(tx *shard.Tx, rows ...Row) *entsql.InsertBuilder { return shard.OnlyNew(shard.Insert(tx, rows...)) })
}

func insert[Row ent.Row](ctx context.Context, tx *shard.Tx, rows []Row, statement func(*shard.Tx, ...Row) *entsql.InsertBuilder) (changed int, err error) {
	for len(rows) > 0 {
		count := 0
		for bytes := 0; count < min(len(rows), MaxRows) && bytes < statementBytes; count++ {
			bytes += textBytes(rows[count].Values())
		}
		n, err := tx.Exec(ctx, statement(tx, rows[:count]...))
		if err != nil {
			return 0, err
		}
		rows, changed = rows[count:], changed+n
	}
	return changed, nil
}

func textBytes(values []any) (bytes int) {
	for _, value := range values {
		switch text := value.(type) {
		case string:
			bytes += len(text)
		case []byte:
			bytes += len(text)
		case *string:
			if text != nil {
				bytes += len(*text)
			}
		}
	}
	return bytes
}

// Counts maps the id of a row to the amount to add to its counter.
type Counts map[id.ID]int

// Add adds each row's amount to the given columns, in one statement.
func (c Counts) Add(ctx context.Context, tx *shard.Tx, table string, columns ...string) error {
	rowsBy := map[int][]id.ID{}
	var moved []id.ID
	for row, count := range c {
		if count != 0 {
			rowsBy[count], moved = append(rowsBy[count], row), append(moved, row)
		}
	}
	if len(moved) == 0 {
		return nil
	}
	update := tx.SQL().Update(table).Where(shard.KeyedBy("id", moved...))
	for _, column := range columns {
		update.Set(column, entsql.ExprFunc(func(b *entsql.Builder) {
			b.Ident(column).WriteString(" + CASE")
			for _, count := range slices.Sorted(maps.Keys(rowsBy)) {
				b.WriteString(" WHEN ").Join(shard.Among("id", rowsBy[count])).WriteString(" THEN " + strconv.Itoa(count))
			}
			b.WriteString(" END")
		}))
	}
	_, err := tx.Exec(ctx, update)
	return err
}
