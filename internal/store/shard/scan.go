package shard

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

// List describes a table that holds many ordered lists, each in the slot of its owner. The table needs an
// index that starts with the Owner column, followed by the Position column.
type List struct {
	Table, Owner, Position, Item string
	// Filter is an optional condition in SQL. It never holds a user's text.
	Filter string
	// Index names the index to read, or is empty for the primary key. Without this hint, MySQL may scan a
	// whole table in the order of its ids. If the index does not give the order, the entries are sorted.
	Index string
	// Settled lets replicas answer ranges of old positions; see ReadSettled. Set it only for lists of
	// posts whose positions are the posts' ids, and whose entries the gate checks afterwards.
	Settled bool
}

type numbered[T any] struct {
	number int
	value  T
}

// Scanner returns Scan for one list.
func (s *Set) Scanner(list List) func(context.Context, []model.Range) ([]model.Run, error) {
	return func(ctx context.Context, ranges []model.Range) ([]model.Run, error) { return s.Scan(ctx, list, ranges) }
}

// Scan answers any number of ranges with one statement for each shard.
func (s *Set) Scan(ctx context.Context, list List, ranges []model.Range) ([]model.Run, error) {
	asked := make([]numbered[model.Range], len(ranges))
	for n, r := range ranges {
		asked[n] = numbered[model.Range]{n, r}
	}
	slotOf := func(r numbered[model.Range]) id.Slot { return r.value.Owner.Slot() }
	rows, err := GatherBy(ctx, s, asked, slotOf, queriesPerUnion, func(ctx context.Context, db *DB, ranges []numbered[model.Range]) ([]numbered[model.Entry], error) {
		read := func(db *DB) ([]numbered[model.Entry], error) { return list.read(ctx, db, ranges) }
		if !list.Settled {
			return read(db)
		}
		var below id.ID
		for _, r := range ranges {
			below = max(below, r.value.Below)
		}
		return ReadSettled(s, db, below, read)
	})
	if err != nil {
		return nil, err
	}
	found := make([][]model.Entry, len(ranges))
	for _, row := range rows {
		found[row.number] = append(found[row.number], row.value)
	}
	runs := make([]model.Run, len(ranges))
	for n, r := range ranges {
		runs[n] = Cut(r, found[n])
	}
	return runs, nil
}

// ScanEverywhere answers a range of a list that is spread over all shards, because each entry is in its
// item's slot. Without a Position column, the list is ordered by the items' ids.
func (s *Set) ScanEverywhere(ctx context.Context, list List, r model.Range) (model.Run, error) {
	settledBelow, position := id.Max, cmp.Or(list.Position, list.Item)
	if list.Settled {
		settledBelow = r.Below
	}
	entries, err := Scatter(ctx, s, func(ctx context.Context, db *DB) ([]model.Entry, error) {
		return ReadSettled(s, db, settledBelow, func(db *DB) (entries []model.Entry, err error) {
			var entry model.Entry
			err = db.Select(ctx, db.SQL().Select(position, list.Item).FromExpr(db.ByIndex(list.Table, list.Index)).
				Where(entsql.And(entsql.EQ(list.Owner, r.Owner), entsql.GT(position, r.Above), entsql.LT(position, r.Below))).
				OrderExpr(entsql.Expr(position+" "+Direction(r))).Limit(r.Limit+1),
				func() { entries = append(entries, entry) }, (*int64)(&entry.Position), (*int64)(&entry.Item))
			return entries, err
		})
	})
	return Cut(r, entries), err
}

// Plan returns the conditions of a scan, and the index that serves them or "" for the primary key. It is called for
// each shard, because a condition cannot be part of two statements.
type Plan = func() (conditions []*entsql.Predicate, index string)

// AllRows is the Plan of a whole table.
func AllRows() (conditions []*entsql.Predicate, index string) { return nil, "" }

// ScanIDs answers a range of the ids of a table's rows that meet some conditions, on all shards.
func (s *Set) ScanIDs(ctx context.Context, table string, r model.Range, plan Plan) (model.Run, error) {
	entries, err := Scatter(ctx, s, func(ctx context.Context, db *DB) ([]model.Entry, error) {
		conditions, index := plan()
		ids, err := db.IDs(ctx, db.SQL().Select("id").FromExpr(db.ByIndex(table, index)).
			Where(entsql.And(append(conditions, entsql.GT("id", r.Above), entsql.LT("id", r.Below))...)).
			OrderExpr(entsql.Expr("id "+Direction(r))).Limit(r.Limit+1))
		return model.Entries(ids), err
	})
	return Cut(r, entries), err
}

// ScanRows is ScanIDs that returns the rows, and whether there are more. It leaves out a row that is deleted between
// the scan and the read.
func ScanRows[Value any](ctx context.Context, s *Set, table string, r model.Range, plan Plan, read Read[Value]) (rows []*Value, more bool, err error) {
	run, err := s.ScanIDs(ctx, table, r, plan)
	if err != nil {
		return nil, false, err
	}
	found, err := read(ctx, model.Items(run.Entries))
	if err != nil {
		return nil, false, err
	}
	return slice.Present(slice.Map(run.Entries, func(e model.Entry) *Value { return found[e.Item] })), run.More, nil
}

// Cut sorts entries, drops repeats, and makes them the answer to a range. They must include the
// first Limit+1 of the range, where it has that many.
func Cut(r model.Range, entries []model.Entry) model.Run {
	slices.SortFunc(entries, func(a, b model.Entry) int { return cmp.Compare(a.Position, b.Position) })
	entries = slices.Compact(entries)
	if !r.Ascending {
		slices.Reverse(entries)
	}
	return model.Run{Entries: entries[:min(len(entries), r.Limit)], More: len(entries) > r.Limit}
}

// Including returns the answer to a range of ids with some more ids put in their places, if they are in the range.
func Including(run model.Run, r model.Range, more ...id.ID) model.Run {
	for _, other := range more {
		if r.Contains(other) {
			run.Entries = append(run.Entries, model.Entry{Position: other, Item: other})
		}
	}
	all := Cut(r, run.Entries)
	all.More = all.More || run.More
	return all
}

// Direction returns the range's order in SQL.
func Direction(r model.Range) string {
	if r.Ascending {
		return "ASC"
	}
	return "DESC"
}

func (l List) read(ctx context.Context, db *DB, ranges []numbered[model.Range]) (rows []numbered[model.Entry], err error) {
	selects := make([]string, len(ranges))
	table, _ := db.ByIndex(l.Table, l.Index).Query()
	for n, asked := range ranges {
		r := asked.value
		selects[n] = fmt.Sprintf(
			"SELECT %d AS n, %s AS pos, %s AS item FROM %s WHERE slot = %d AND %s = %d AND %[2]s > %[8]d AND %[2]s < %[9]d AND %s ORDER BY %[2]s %[11]s LIMIT %d",
			asked.number, l.Position, l.Item, table, r.Owner.Slot(), l.Owner, r.Owner, r.Above, r.Below,
			cmp.Or(l.Filter, "TRUE"), Direction(r), r.Limit+1)
	}
	var row numbered[model.Entry]
	err = db.SelectUnion(ctx, selects, func() { rows = append(rows, row) },
		&row.number, (*int64)(&row.value.Position), (*int64)(&row.value.Item))
	return rows, err
}
