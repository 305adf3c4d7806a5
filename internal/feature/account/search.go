package account

import (
	"bytes"
	"context"
	"slices"
	"strings"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/namekey"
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

// fewKeys is how many keys with one prefix are simply all read.
const fewKeys = 100

// searchKey returns a name as it is stored for searching. It is bytes, so that no
// database applies a collation of its own.
func searchKey(name *string) []byte {
	if name == nil {
		return nil
	}
	return []byte(text.Fold(*name))
}

// searchCondition is Search as a condition on a user's row.
func searchCondition(prefix string) *entsql.Predicate {
	plain := text.FoldAccents(prefix)
	if plain == "" {
		return entsql.False()
	}
	users, further := entsql.Table(user.Table), entsql.Table(namekey.Table)
	ways := []*entsql.Predicate{entsql.Exists(entsql.Select(further.C(namekey.FieldID)).From(further).Where(entsql.And(
		entsql.ColumnsEQ(further.C(namekey.FieldSlot), users.C(user.FieldSlot)),
		entsql.ColumnsEQ(further.C(namekey.FieldUserID), users.C(user.FieldID)),
		shard.StartsWith(further.C(namekey.FieldName), text.IndexKey(plain)))))}
	for _, form := range ownKeyForms(prefix) {
		ways = append(ways, shard.StartsWith(user.FieldHandleKey, form), shard.StartsWith(user.FieldNameKey, form))
	}
	return entsql.Or(ways...)
}

// ownKeyForms returns what to look for in the two keys of a user's row. With its accents, a prefix also finds the users
// whose further keys have not been built yet.
func ownKeyForms(prefix string) [][]byte {
	return slices.CompactFunc([][]byte{[]byte(text.FoldAccents(prefix)), []byte(text.Fold(prefix))}, bytes.Equal)
}

// SearchText returns what a user means to search for. It refuses a text that could not be part of any name.
func SearchText(field, typed string) (string, error) {
	search := text.AsMeant(typed)
	return search, text.Characters(displayNameCharacters).Check(field, search)
}

// keyColumn is an indexed column of keys, each of which leads to a user.
type keyColumn struct {
	table, key, user string
	// byKey and byUser name its indexes.
	byKey, byUser string
}

var (
	handleKeys  = keyColumn{user.Table, user.FieldHandleKey, user.FieldID, "user_handle_key", ""}
	nameKeys    = keyColumn{user.Table, user.FieldNameKey, user.FieldID, "user_name_key", ""}
	furtherKeys = keyColumn{namekey.Table, namekey.FieldName, namekey.FieldUserID, "namekey_name_user_id", "namekey_user_id_name"}
)

// newest returns the newest users below r.Below who have a key with the prefix.
func (c keyColumn) newest(ctx context.Context, db *shard.DB, prefix []byte, r model.Range) ([]id.ID, error) {
	latest := func(index string, where ...*entsql.Predicate) *entsql.Selector {
		return db.SQL().Select(c.user).FromExpr(db.ByIndex(c.table, index)).Where(entsql.And(append(where, entsql.LT(c.user, r.Below))...)).
			OrderBy(entsql.Desc(c.user)).Limit(r.Limit + 1)
	}
	// Most prefixes are rare, and then the index has all their users at once.
	some, err := db.IDs(ctx, db.SQL().Select(c.user).FromExpr(db.ByIndex(c.table, c.byKey)).Where(shard.StartsWith(c.key, prefix)).Limit(fewKeys))
	if err != nil || len(some) < fewKeys {
		return some, err
	}
	floor, err := db.IDs(ctx, latest(c.byUser).Limit(1).Offset(latestUsers))
	if err != nil {
		return nil, err
	}
	found, err := db.IDs(ctx, latest(c.byUser, entsql.GT(c.user, append(floor, 0)[0]), shard.StartsWith(c.key, prefix)).Distinct())
	if err != nil || len(floor) == 0 || len(found) > r.Limit {
		return found, err
	}
	return db.IDs(ctx, latest(c.byKey, shard.StartsWith(c.key, prefix)).Distinct())
}

// Search returns a range of the users whose handle, or a word of whose display name, starts with the prefix.
func (s *Service) Search(ctx context.Context, prefix string, r model.Range) (model.Run, error) {
	plain := text.FoldAccents(prefix)
	if plain == "" {
		return model.Run{}, nil
	}
	forms := ownKeyForms(prefix)
	ids, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) (ids []id.ID, err error) {
		add := func(column keyColumn, prefix []byte) {
			if err == nil {
				var found []id.ID
				found, err = column.newest(ctx, db, prefix, r)
				ids = append(ids, found...)
			}
		}
		add(furtherKeys, text.IndexKey(plain))
		for _, form := range forms {
			add(handleKeys, form)
			add(nameKeys, form)
		}
		return ids, err
	})
	return shard.Cut(r, model.Entries(slices.DeleteFunc(ids, func(found id.ID) bool { return !r.Contains(found) }))), err
}

// IsFoundBy reports whether a user's present names are what Search looks for.
func IsFoundBy(u *model.User, prefix string) bool {
	plain := text.FoldAccents(prefix)
	return slices.ContainsFunc(searchedNames(u.Handle, u.DisplayName), func(name string) bool { return strings.HasPrefix(name, plain) })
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
