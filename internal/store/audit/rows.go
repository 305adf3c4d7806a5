package audit

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// Rows is the invariant that a table's rows are in the slot and the database that their keys imply, and
// refer to rows that exist. Only a wrong slot column can be repaired. For other differences, a person has
// to decide which row is correct.
type Rows struct {
	Table
	// Slot returns where a key belongs. If nil, it is the slot of the key's first id.
	Slot func(key []id.ID) id.Slot
	Refs []Ref
}

// Ref is a column that holds the id of a row in one of some tables.
type Ref struct {
	Column string
	Tables []string
	// Optional allows zero, and SameSlot requires that both rows share their slot.
	Optional, SameSlot bool
}

// Owned returns the Rows of a child table. In each of its rows, column holds the id of a row of the table
// owners, which must be in the same slot.
func Owned(table, column, owners string) Rows {
	return Rows{Table: ByID(table), Refs: []Ref{{Column: column, Tables: []string{owners}, SameSlot: true}}}
}

// row holds the columns that Rows reads from one row.
type row struct {
	slot int64
	key  []id.ID
	refs []id.ID
}

// Check checks the whole table. Use it as an Invariant's Check.
func (r Rows) Check(ctx context.Context, a *Audit) error {
	return a.Walk(ctx, r.Table, func(ctx context.Context, page Page) error {
		rows, err := r.read(ctx, page)
		if err != nil {
			return err
		}
		for _, row := range rows {
			if err := r.checkPlace(ctx, a, page.DB, row); err != nil {
				return err
			}
		}
		for n := range r.Refs {
			if err := r.checkRef(ctx, a, page, rows, n); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r Rows) read(ctx context.Context, page Page) ([]row, error) {
	columns := append([]string{"slot"}, r.Key...)
	for _, ref := range r.Refs {
		columns = append(columns, ref.Column)
	}
	found, err := ints(ctx, page.DB, fmt.Sprintf("SELECT %s FROM %s WHERE %s", strings.Join(columns, ", "), r.Name, page.Where), len(columns))
	rows := make([]row, len(found))
	for n, values := range found {
		ids := make([]id.ID, len(values)-1)
		for column := range ids {
			ids[column] = id.ID(values[column+1])
		}
		rows[n] = row{slot: values[0], key: ids[:len(r.Key)], refs: ids[len(r.Key):]}
	}
	return rows, err
}

func (r Rows) home(key []id.ID) id.Slot {
	if r.Slot == nil {
		return key[0].Slot()
	}
	return r.Slot(key)
}

func (r Rows) label(of row) string { return r.Name + " " + strings.Trim(fmt.Sprint(of.key), "[]") }

func (r Rows) checkPlace(ctx context.Context, a *Audit, db *shard.DB, stored row) error {
	home := r.home(stored.key)
	if all := a.Shards.All(); a.Shards.For(home) != db {
		a.Differs("%s is on shard %d, not %d", r.label(stored), slices.Index(all, db)+1, slices.Index(all, a.Shards.For(home))+1)
		return nil
	}
	if stored.slot == int64(home) {
		return nil
	}
	a.Differs("%s has slot %d, not %d", r.label(stored), stored.slot, home)
	if !a.Repair {
		return nil
	}
	update := db.SQL().Update(r.Name).Set("slot", home).Where(entsql.EQ("slot", stored.slot))
	for n, column := range r.Key {
		update.Where(entsql.EQ(column, stored.key[n]))
	}
	repaired, err := db.Exec(ctx, update)
	a.Repaired += repaired
	return err
}

// checkRef checks that the rows' nth reference points at a row that exists. A target is always committed
// before the rows that refer to it, but an erasure may have deleted both since the page was read. So if a
// target is missing, checkRef reads the page again before it reports.
func (r Rows) checkRef(ctx context.Context, a *Audit, page Page, rows []row, n int) error {
	ref := r.Refs[n]
	missing := map[id.ID]bool{}
	for _, stored := range rows {
		missing[stored.refs[n]] = stored.refs[n] != 0 || !ref.Optional
	}
	for _, table := range ref.Tables {
		found, err := existing(ctx, a.Shards, table, slices.Sorted(maps.Keys(missing)))
		if err != nil {
			return err
		}
		for _, target := range found {
			delete(missing, target)
		}
	}
	if slices.Contains(slices.Collect(maps.Values(missing)), true) {
		var err error
		rows, err = r.read(ctx, page)
		if err != nil {
			return err
		}
	}
	for _, stored := range rows {
		if target := stored.refs[n]; missing[target] {
			a.Differs("%s has %s %d, which is not in %s", r.label(stored), ref.Column, target, strings.Join(ref.Tables, " or "))
		} else if ref.SameSlot && target != 0 && target.Slot() != r.home(stored.key) {
			a.Differs("%s is not in the slot of its %s %d", r.label(stored), ref.Column, target)
		}
	}
	return nil
}

func existing(ctx context.Context, shards *shard.Set, table string, ids []id.ID) ([]id.ID, error) {
	return shard.Gather(ctx, shards, ids, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]id.ID, error) {
		return db.IDs(ctx, db.SQL().Select("id").From(entsql.Table(table)).Where(shard.KeyedBy("id", ids...)))
	})
}
