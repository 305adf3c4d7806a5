package relation

import (
	"cmp"
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pair"
	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// key names a copy by its owner and the other user, or a pair by its lower and its
// higher id.
type key struct{ first, second id.ID }

func copyKey(row *ent.Relation) key { return key{row.OwnerID, row.OtherID} }
func (p *Pair) key() key            { return key{p.Sides[0].User, p.Sides[1].User} }

// pair returns the key of a copy's pair.
func (k key) pair() key { return key{min(k.first, k.second), max(k.first, k.second)} }

func (k key) copySlot() id.Slot { return k.first.Slot() }
func (k key) pairSlot() id.Slot { return new(emptyPair(k.first, k.second)).slot() }

func (k key) compare(other key) int {
	return cmp.Or(cmp.Compare(k.first, other.first), cmp.Compare(k.second, other.second))
}

func byKey[Row any](rows []Row, keyOf func(Row) key) map[key]Row {
	indexed := make(map[key]Row, len(rows))
	for _, row := range rows {
		indexed[keyOf(row)] = row
	}
	return indexed
}

func matchKeys(first, second string, keys []key, slotOf func(key) id.Slot) *entsql.Predicate {
	return shard.AmongPairs(first, second, keys, func(k key) (id.ID, id.ID, id.Slot) { return k.first, k.second, slotOf(k) })
}

// selectByKey tells MySQL to use the primary key. Given a list of keys, its planner otherwise
// considers every way to merge the other indexes, which takes ten times as long as the read.
func selectByKey(db *shard.DB, table *ent.Table) *entsql.Selector {
	return db.SQL().Select(table.ColumnNames()...).FromExpr(db.ByPrimaryKey(table.Name))
}

func readCopies(ctx context.Context, db *shard.DB, keys []key) ([]*ent.Relation, error) {
	return selectCopies(ctx, db, matchKeys(relation.FieldOwnerID, relation.FieldOtherID, keys, key.copySlot))
}

func selectCopies(ctx context.Context, db *shard.DB, where *entsql.Predicate) (rows []*ent.Relation, err error) {
	var c ent.Relation
	err = db.Select(ctx, selectByKey(db, ent.RelationTable).Where(where), func() { rows = append(rows, new(c)) }, c.Targets()...)
	return rows, err
}

func readPairs(ctx context.Context, db *shard.DB, keys []key) ([]*Pair, error) {
	return selectPairs(ctx, db, matchKeys(pair.FieldLowID, pair.FieldHighID, keys, key.pairSlot))
}

func selectPairs(ctx context.Context, db *shard.DB, where *entsql.Predicate) (rows []*Pair, err error) {
	var p ent.Pair
	err = db.Select(ctx, selectByKey(db, ent.PairTable).Where(where), func() { rows = append(rows, new(pairOf(&p))) }, p.Targets()...)
	return rows, err
}
