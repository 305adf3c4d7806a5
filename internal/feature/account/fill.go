package account

import (
	"context"
	"maps"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/identity"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// fillAccounts copies each imported row's fields to its account, where the account has no value
// yet.
func fillAccounts(ctx context.Context, tx *shard.Tx, rows []*Imported) error {
	locked, err := tx.User.Query().Where(shard.Keyed(user.FieldID, usersOf(rows)...), shard.Locked).All(ctx)
	if err != nil {
		return err
	}
	signedIn, err := tx.Login.Query().Where(shard.Keyed(login.FieldUserID, usersOf(rows)...)).Select(login.FieldUserID).Ints(ctx)
	if err != nil {
		return err
	}
	viaProvider, err := tx.Identity.Query().Where(shard.Keyed(identity.FieldUserID, usersOf(rows)...)).Select(identity.FieldUserID).Ints(ctx)
	if err != nil {
		return err
	}
	signedIn = append(signedIn, viaProvider...)
	users, changed := map[id.ID]*ent.User{}, map[id.ID]*ent.User{}
	for _, u := range locked {
		users[u.ID] = u
	}
	for _, row := range rows {
		u := users[row.user]
		if u == nil || u.State == model.Deleted {
			return errClaimRace
		}
		if err := row.fill(u, slices.Contains(signedIn, int(u.ID))); err != nil {
			return err
		}
		if row.Filled {
			changed[u.ID] = u
		}
	}
	return saveFilled(ctx, tx, slices.Collect(maps.Values(changed)))
}

func (row *Imported) fill(u *ent.User, signedIn bool) error {
	row.Filled, row.Refusal = false, nil
	if u.DisplayName == nil && row.DisplayName != "" {
		u.DisplayName, row.Filled = &row.DisplayName, true
	}
	if u.Bio == nil && row.Bio != "" {
		u.Bio, row.Filled = &row.Bio, true
	}
	newPassword := row.PasswordHash != "" && row.PasswordHash != u.PasswordHash
	newPhone := row.Phone != "" && (u.Phone == nil || *u.Phone != row.Phone)
	switch {
	case !newPassword && !newPhone:
		return nil
	case signedIn || u.PasswordHash != "" || newPhone && u.Phone != nil:
		row.Refusal = ErrInUse
		return nil
	case newPhone && row.phoneVersion != u.ClaimVersion+1:
		return errClaimRace
	case newPhone:
		u.Phone, u.ClaimVersion = &row.Phone, row.phoneVersion
	}
	u.PasswordHash, row.Filled = row.PasswordHash, true
	return nil
}

// saveFilled writes back users whose complete rows were read under lock. It uses an upsert because
// that lets one statement give each row different values.
func saveFilled(ctx context.Context, tx *shard.Tx, users []*ent.User) error {
	for _, u := range users {
		u.NameKey = searchKey(u.DisplayName)
	}
	return bulk.Insert(ctx, tx, users, shard.Upsert)
}
