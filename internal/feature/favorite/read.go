package favorite

import (
	"cmp"
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/favorite"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// maxSetKeys limits the size of a keySet, which is reloaded after every change to a user's favorites. For a
// user with more, Has queries the database for the items of each page.
const maxSetKeys = 2000

// newestFavorites is the cached start of a user's list. For most users it is the whole list.
type newestFavorites struct {
	rows []*model.Favorite
	// keys are the item keys of the rows, sorted.
	keys []id.ID
	// more is set if the user has older favorites too.
	more bool
}

func (s *newestFavorites) bytes() (bytes int) {
	for _, row := range s.rows {
		bytes += 96 + len(row.ItemType) + len(row.ItemID) + len(*cmp.Or(row.Details, new("")))
	}
	return bytes
}

// keySet is the sorted keys of all of a user's favorites, unless there are too many.
type keySet struct {
	keys    []id.ID
	tooMany bool
}

// oneByOne adapts a read of one user to a cache table's batch loader. It loads only the first id, which is
// enough because only their owner reads a user's favorites.
func oneByOne[Row any](read func(context.Context, id.ID) (*Row, error)) func(context.Context, []id.ID) (map[id.ID]*Row, error) {
	return func(ctx context.Context, owners []id.ID) (map[id.ID]*Row, error) {
		row, err := read(ctx, owners[0])
		return map[id.ID]*Row{owners[0]: row}, err
	}
}

func (s *Service) readNewest(ctx context.Context, owner id.ID) (*newestFavorites, error) {
	rows, more, err := s.scanStored(ctx, model.Newest(owner, s.newestLength), nil)
	keys := slice.Map(rows, func(row *model.Favorite) id.ID { return Item{row.ItemType, row.ItemID}.key() })
	slices.Sort(keys)
	return &newestFavorites{rows, keys, more}, err
}

func (s *Service) readKeySet(ctx context.Context, owner id.ID) (*keySet, error) {
	keys, err := s.storedKeys(ctx, owner, entsql.ExprP("TRUE"))
	if len(keys) > maxSetKeys {
		return &keySet{tooMany: true}, err
	}
	return &keySet{keys: keys}, err
}

func (s *Service) storedKeys(ctx context.Context, owner id.ID, only *entsql.Predicate) ([]id.ID, error) {
	db := s.shards.For(owner.Slot())
	return db.IDs(ctx, db.SQL().Select(favorite.FieldItemKey).From(entsql.Table(favorite.Table)).
		Where(entsql.And(shard.KeyedBy(favorite.FieldOwnerID, owner), only)).OrderBy(favorite.FieldItemKey).Limit(maxSetKeys+1))
}

// Scan returns up to Limit of the owner's favorites below a position, of one type or of all,
// and whether there are more.
func (s *Service) Scan(ctx context.Context, snapshot *cache.Snapshot, r model.Range, itemType *string) (rows []*model.Favorite, more bool, err error) {
	if snapshot.Trusted() {
		newest, err := s.newestRows.One(ctx, snapshot, r.Owner)
		if err != nil {
			return nil, false, err
		}
		for _, row := range newest.rows {
			if r.Contains(row.ID) && (itemType == nil || row.ItemType == *itemType) {
				rows = append(rows, row)
			}
		}
		if len(rows) > r.Limit || !newest.more {
			return rows[:min(len(rows), r.Limit)], len(rows) > r.Limit, nil
		}
	}
	return s.scanStored(ctx, r, itemType)
}

// scanStored is Scan without the cache. It names the index to use, because a query planner that chooses
// another one sorts all of the user's rows.
func (s *Service) scanStored(ctx context.Context, r model.Range, itemType *string) (rows []*model.Favorite, more bool, err error) {
	db, index := s.shards.For(r.Owner.Slot()), "favorite_owner_id_id_slot"
	where := entsql.And(shard.KeyedBy(favorite.FieldOwnerID, r.Owner), entsql.LT(favorite.FieldID, r.Below))
	if itemType != nil {
		index, where = "favorite_owner_id_type_key_id_slot", entsql.And(where, entsql.EQ(favorite.FieldTypeKey, id.Hash(*itemType)))
	}
	query := db.SQL().Select(favorite.FieldID, favorite.FieldItemType, favorite.FieldItemID, favorite.FieldDetails).
		FromExpr(db.ByIndex(favorite.Table, index)).Where(where).OrderBy(entsql.Desc(favorite.FieldID)).Limit(r.Limit + 1)
	var row model.Favorite
	err = db.Select(ctx, query, func() { rows = append(rows, new(row)) }, (*int64)(&row.ID), &row.ItemType, &row.ItemID, &row.Details)
	return rows[:min(len(rows), r.Limit)], len(rows) > r.Limit, err
}

// Has reports for each item whether the owner has saved it.
func (s *Service) Has(ctx context.Context, snapshot *cache.Snapshot, owner id.ID, items []Item) ([]bool, error) {
	asked := slice.Map(items, Item.key)
	saved, err := s.keysCovering(ctx, snapshot, owner, asked)
	return slice.Map(asked, func(key id.ID) bool { return containsKey(saved, key) }), err
}

func containsKey(sorted []id.ID, key id.ID) bool {
	_, found := slices.BinarySearch(sorted, key)
	return found
}

// keysCovering returns a sorted list of keys of the owner's favorites. The list may be incomplete, but it has
// every key in asked that the owner has saved.
func (s *Service) keysCovering(ctx context.Context, snapshot *cache.Snapshot, owner id.ID, asked []id.ID) ([]id.ID, error) {
	if snapshot.Trusted() {
		newest, err := s.newestRows.One(ctx, snapshot, owner)
		if err != nil {
			return nil, err
		}
		if !newest.more || !slices.ContainsFunc(asked, func(key id.ID) bool { return !containsKey(newest.keys, key) }) {
			return newest.keys, nil
		}
		if all, err := s.sets.One(ctx, snapshot, owner); err != nil {
			return nil, err
		} else if !all.tooMany {
			return all.keys, nil
		}
	}
	return s.storedKeys(ctx, owner, shard.Among(favorite.FieldItemKey, asked))
}
