package account

import (
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// FindAll is Find for many handles. A handle that nobody has is left out.
func (s *Service) FindAll(ctx context.Context, handles []string) (map[string]id.ID, error) {
	found, _, err := s.holders(ctx, handles)
	return found, err
}

// holders returns the user of each handle that someone has. It also returns the result of
// claimants, which includes stored claims that nobody holds.
func (s *Service) holders(ctx context.Context, handles []string) (map[string]id.ID, map[claimKey]*ent.User, error) {
	var valid []string
	var keys []claimKey
	for _, handle := range handles {
		if text.CheckHandle("handle", handle) == nil {
			valid, keys = append(valid, handle), append(keys, handleClaim(handle))
		}
	}
	stored, err := s.claimants(ctx, keys)
	found := make(map[string]id.ID, len(handles))
	for n, key := range keys {
		if key.heldBy(stored[key]) {
			found[valid[n]] = stored[key].ID
		}
	}
	return found, stored, err
}

// newAccount is an account that is about to be created.
type newAccount struct {
	claimRequest
	// row gets its id when it is stored, unless it has one.
	row *ent.User
}

// FindOrCreate returns the user of each handle, and creates the accounts that are missing. The
// handles must be valid. made holds the users that it created.
//
// A new account has no password. If its handle is given in several spellings, it gets the first. No
// cache key is invalidated.
func (s *Service) FindOrCreate(ctx context.Context, handles []string) (found map[string]id.ID, made map[id.ID]bool, err error) {
	generated := map[id.ID]bool{}
	err = retryClaimRaces(func() error {
		var stored map[claimKey]*ent.User
		if found, stored, err = s.holders(ctx, handles); err != nil {
			return err
		}
		newAccounts, byHandle, err := s.newAccounts(ctx, handles, found, stored)
		if err != nil {
			return err
		}
		err = bulk.Write(ctx, s.shards, newAccounts, (*newAccount).slot, insertNewAccounts)
		for handle, n := range byHandle {
			found[handle], generated[n.user] = n.user, true
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	// An attempt that lost a race has committed only some of its accounts. So an id counts as made
	// only if a handle ended up with it.
	made = map[id.ID]bool{}
	for _, holder := range found {
		if generated[holder] {
			made[holder] = true
		}
	}
	return found, made, nil
}

func (s *Service) newAccounts(ctx context.Context, handles []string, found map[string]id.ID, stored map[claimKey]*ent.User) (
	inOrder []*newAccount, byHandle map[string]*newAccount, err error,
) {
	byKey := map[claimKey]*newAccount{}
	byHandle = map[string]*newAccount{}
	for _, handle := range handles {
		if found[handle] != 0 {
			continue
		}
		key := handleClaim(handle)
		if byKey[key] == nil {
			byKey[key] = &newAccount{claimRequest{key: key}, &ent.User{Handle: handle}}
			inOrder = append(inOrder, byKey[key])
			if err := s.freeIfStored(ctx, &byKey[key].claimRequest, stored); err != nil {
				return nil, nil, err
			}
		}
		byHandle[handle] = byKey[key]
	}
	return inOrder, byHandle, nil
}

// insertNewAccounts puts each user in the slot of their handle's claim, as Register does.
func insertNewAccounts(ctx context.Context, tx *shard.Tx, newAccounts []*newAccount) error {
	users := make([]*ent.User, len(newAccounts))
	requests := make([]*claimRequest, len(newAccounts))
	for position, n := range newAccounts {
		u := *n.row
		if u.ID == 0 {
			u.ID = tx.NewID()
		}
		u.HandleKey, u.NameKey = searchKey(&u.Handle), searchKey(u.DisplayName)
		n.user, requests[position], users[position] = u.ID, &n.claimRequest, &u
	}
	if err := takeAll(ctx, tx, requests); err != nil {
		return err
	}
	// An id has a row already if someone has made the second step of external.go fail.
	added, err := bulk.InsertNew(ctx, tx, users)
	if err == nil && added != len(users) {
		return errClaimRace
	}
	addNameKeys(tx, users...)
	return err
}
