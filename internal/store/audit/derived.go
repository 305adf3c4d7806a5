package audit

import (
	"context"
	"fmt"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// Derived is the invariant that a column equals a value computed from other rows of the same slot. Both
// change in one transaction and are compared in one statement, so a difference is real and needs no second
// check.
type Derived struct {
	Table, Column string
	// Truth is the SQL expression that computes the correct value. It may refer to Table by its name.
	Truth string
	// Manual means that a difference is never repaired automatically: a person has to investigate it.
	Manual bool
}

// Counted returns a Truth that counts child rows. It counts the rows of the table named rows that meet the
// condition, and whose owner column holds the id of the row in table.
func Counted(table, rows, owner, condition string) string {
	return fmt.Sprintf("(SELECT COUNT(*) FROM %s WHERE %[1]s.slot = %s.slot AND %[1]s.%[3]s = %[2]s.id AND %[4]s)", rows, table, owner, condition)
}

// Check checks the whole table. Use it as an Invariant's Check.
func (d Derived) Check(ctx context.Context, a *Audit) error {
	return a.Walk(ctx, ByID(d.Table), func(ctx context.Context, page Page) error { return d.CheckPage(ctx, a, page) })
}

// CheckPage is Check for some of the table's rows.
func (d Derived) CheckPage(ctx context.Context, a *Audit, page Page) error {
	rows, err := ints(ctx, page.DB, fmt.Sprintf("SELECT id, slot, %s, %s FROM %s WHERE %s AND %[1]s <> %[2]s", d.Column, d.Truth, d.Table, page.Where), 4)
	if err != nil {
		return err
	}
	var wrong []id.ID
	for _, row := range rows {
		// Skip a row that is in the wrong slot or database, because Truth cannot find its related rows.
		// Rows reports it.
		if key := id.ID(row[0]); int64(key.Slot()) == row[1] && a.Shards.For(key.Slot()) == page.DB {
			a.Differs("%s %d has %s %d, not %d", d.Table, key, d.Column, row[2], row[3])
			wrong = append(wrong, key)
		}
	}
	if !a.Repair || d.Manual {
		return nil
	}
	err = bulk.Write(ctx, a.Shards, wrong, id.ID.Slot, d.repair)
	if err == nil {
		a.Repaired += len(wrong)
	}
	return err
}

// repair sets the column to its correct value. It locks the rows before it computes that. A concurrent
// writer has then either committed and is included, or will apply its change to the repaired value.
func (d Derived) repair(ctx context.Context, tx *shard.Tx, ids []id.ID) error {
	lock := tx.SQL().Select("id").From(entsql.Table(d.Table)).Where(shard.KeyedBy("id", ids...))
	shard.Locked(lock)
	if err := tx.Select(ctx, lock, func() {}, new(int64)); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, tx.SQL().Update(d.Table).Set(d.Column, entsql.Expr(d.Truth)).Where(shard.KeyedBy("id", ids...)))
	return err
}
