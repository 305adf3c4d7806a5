package account

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/namekey"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/backfill"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// searchedNames returns the texts by whose start a user is found.
func searchedNames(handle, displayName string) []string {
	return append(text.Tails(displayName), text.FoldAccents(handle))
}

// furtherKeysOf returns the searchedNames that the two keys in the user's row do not cover, sorted. A user whose names are
// one word each, without accents, has none.
func furtherKeysOf(u *ent.User) (keys [][]byte) {
	displayName := *cmp.Or(u.DisplayName, new(""))
	for _, name := range searchedNames(u.Handle, displayName) {
		if name != "" && name != text.Fold(u.Handle) && name != text.Fold(displayName) {
			keys = append(keys, text.IndexKey(name))
		}
	}
	slices.SortFunc(keys, bytes.Compare)
	return slices.CompactFunc(keys, bytes.Equal)
}

// addNameKeys stores the further keys of users who have none yet.
func addNameKeys(tx *shard.Tx, users ...*ent.User) {
	var rows []*ent.NameKey
	for _, u := range users {
		for _, key := range furtherKeysOf(u) {
			rows = append(rows, &ent.NameKey{ID: tx.NewID(), UserID: u.ID, Name: key})
		}
	}
	for chunk := range slices.Chunk(rows, bulk.MaxRows) {
		tx.Queue(shard.Insert(tx, chunk...))
	}
}

func userIDs(users []*ent.User) []id.ID {
	return slice.Map(users, func(u *ent.User) id.ID { return u.ID })
}

// replaceNameKeys is addNameKeys for locked users who may have some.
func replaceNameKeys(tx *shard.Tx, users ...*ent.User) {
	if len(users) > 0 {
		tx.Queue(tx.SQL().Delete(namekey.Table).Where(shard.KeyedBy(namekey.FieldUserID, userIDs(users)...)))
		addNameKeys(tx, users...)
	}
}

// rename updates the further keys of a locked user, if the change is to a name.
func (c ProfileChange) rename(tx *shard.Tx, u ent.User) {
	before := furtherKeysOf(&u)
	u.Handle = *cmp.Or(c.Handle.Value, &u.Handle)
	if c.DisplayName.Set || c.DisplayName.Value != nil {
		u.DisplayName = c.DisplayName.Value
	}
	if !slices.EqualFunc(before, furtherKeysOf(&u), bytes.Equal) {
		replaceNameKeys(tx, &u)
	}
}

// NameKeys is the job that gives the first release's users their further keys.
func (s *Service) NameKeys() backfill.Job {
	return backfill.Job{Shards: s.shards, Name: "users", Target: "analyser " + text.AnalyserVersion,
		Scan: func(ctx context.Context, r model.Range) (model.Run, error) {
			return s.shards.ScanIDs(ctx, user.Table, r, shard.AllRows)
		},
		Differing: func(ctx context.Context, ids []id.ID) ([]id.ID, error) {
			return shard.Gather(ctx, s.shards, ids, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]id.ID, error) {
				users, err := withWrongKeys(ctx, db, ids, namesOf(db, ids))
				return userIDs(users), err
			})
		},
		Confirm: func(ctx context.Context, ids []id.ID) (differing []id.ID, err error) {
			for _, of := range ids {
				var users []*ent.User
				err = cmp.Or(err, s.shards.Tx(ctx, of.Slot(), func(ctx context.Context, tx *shard.Tx) (err error) {
					users, err = withWrongKeys(ctx, tx.DB, []id.ID{of}, namesOf(tx.DB, []id.ID{of}).Where(shard.Locked))
					return err
				}))
				differing = append(differing, userIDs(users)...)
			}
			return differing, err
		},
		Fix: func(ctx context.Context, ids []id.ID) error {
			return bulk.Write(ctx, s.shards, ids, id.ID.Slot, func(ctx context.Context, tx *shard.Tx, ids []id.ID) error {
				users, err := namesOf(tx.DB, ids).Where(shard.Locked).All(ctx)
				replaceNameKeys(tx, users...)
				return err
			})
		},
	}
}

func namesOf(db *shard.DB, ids []id.ID) *ent.UserQuery {
	return db.User.Query().Where(shard.Keyed(user.FieldID, ids...)).Select(user.FieldID, user.FieldHandle, user.FieldDisplayName)
}

func withWrongKeys(ctx context.Context, db *shard.DB, ids []id.ID, names *ent.UserQuery) ([]*ent.User, error) {
	users, err := names.All(ctx)
	if err != nil {
		return nil, err
	}
	rows, err := db.NameKey.Query().Where(shard.Keyed(namekey.FieldUserID, ids...)).All(ctx)
	if err != nil {
		return nil, err
	}
	stored := map[id.ID][][]byte{}
	for _, row := range rows {
		stored[row.UserID] = append(stored[row.UserID], row.Name)
	}
	return slices.DeleteFunc(users, func(u *ent.User) bool {
		slices.SortFunc(stored[u.ID], bytes.Compare)
		return slices.EqualFunc(stored[u.ID], furtherKeysOf(u), bytes.Equal)
	}), nil
}
