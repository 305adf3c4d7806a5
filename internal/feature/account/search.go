package account

import (
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// latestUsers is how many of a shard's newest users a search scans first, in id order. If they do
// not fill the page, the prefix is rare, and it is cheap to find all its matches by index and sort
// them.
const latestUsers = 4000

// searchKey returns a name as it is stored for searching. It is bytes, so that no
// database applies a collation of its own.
func searchKey(name *string) []byte {
	if name == nil {
		return nil
	}
	return []byte(text.Fold(*name))
}

// startsWith matches the search keys of the names that have the prefix. UTF-8 never contains 0xff, so that works as an
// upper bound.
func startsWith(column, prefix string) *entsql.Predicate {
	key := searchKey(&prefix)
	return entsql.And(entsql.GTE(column, key), entsql.LT(column, append(slices.Clip(key), 0xff)))
}

// SearchText returns what a user means to search for. It refuses a text that could not be part of any name.
func SearchText(field, typed string) (string, error) {
	search := text.AsMeant(typed)
	return search, text.Characters(displayNameCharacters).Check(field, search)
}

// Search returns a range of the users whose handle or display name starts with the prefix.
func (s *Service) Search(ctx context.Context, prefix string, r model.Range) (model.Run, error) {
	starts := func(column string) *entsql.Predicate { return startsWith(column, prefix) }
	ids, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
		latest := func(from entsql.Querier, where ...*entsql.Predicate) *entsql.Selector {
			return db.SQL().Select(user.FieldID).FromExpr(from).Where(entsql.And(append(where, entsql.LT(user.FieldID, r.Below))...)).
				OrderBy(entsql.Desc(user.FieldID)).Limit(r.Limit + 1)
		}
		floor, err := db.IDs(ctx, latest(db.ByPrimaryKey(user.Table)).Limit(1).Offset(latestUsers))
		if err != nil {
			return nil, err
		}
		found, err := db.IDs(ctx, latest(db.ByPrimaryKey(user.Table),
			entsql.GT(user.FieldID, append(floor, 0)[0]), entsql.Or(starts(user.FieldHandleKey), starts(user.FieldNameKey))))
		if err != nil || len(floor) == 0 || len(found) > r.Limit {
			return found, err
		}
		byHandle, err := db.IDs(ctx, latest(db.ByIndex(user.Table, "user_handle_key"), starts(user.FieldHandleKey)))
		if err != nil {
			return nil, err
		}
		byName, err := db.IDs(ctx, latest(db.ByIndex(user.Table, "user_name_key"), starts(user.FieldNameKey)))
		return append(byHandle, byName...), err
	})
	var entries []model.Entry
	for _, found := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		if r.Contains(found) {
			entries = append(entries, model.Entry{Position: found, Item: found})
		}
	}
	return shard.Cut(r, entries), err
}

// Matching returns those of the users whose handle or display name contains part.
func (s *Service) Matching(ctx context.Context, part string, users []id.ID) (map[id.ID]bool, error) {
	key := searchKey(&part)
	ids, err := shard.Gather(ctx, s.shards, users, func(ctx context.Context, db *shard.DB, users []id.ID) ([]id.ID, error) {
		return db.IDs(ctx, db.SQL().Select(user.FieldID).From(entsql.Table(user.Table)).Where(entsql.And(shard.KeyedBy(user.FieldID, users...),
			entsql.ExprP("(INSTR(handle_key, ?) > 0 OR INSTR(name_key, ?) > 0)", key, key))))
	})
	matching := make(map[id.ID]bool, len(ids))
	for _, found := range ids {
		matching[found] = true
	}
	return matching, err
}
