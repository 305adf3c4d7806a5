package account

import (
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// FindAll is Find for many handles. Those that are nobody's are left out.
func (s *Service) FindAll(ctx context.Context, handles []string) (map[string]id.ID, error) {
	found, _, err := s.holders(ctx, handles)
	return found, err
}

// holders also returns the stored claims, held or not.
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

// newcomer is an account to be.
type newcomer struct {
	bid
	handle string
}

// FindOrMake returns the user of each of the handles, which must be valid, and which
// of those users it made. A new account has no password, and of several spellings of
// its handle the first. Nothing is invalidated.
func (s *Service) FindOrMake(ctx context.Context, handles []string) (found map[string]id.ID, made map[id.ID]bool, err error) {
	minted := map[id.ID]bool{}
	err = retryClaimRaces(func() error {
		var stored map[claimKey]*ent.User
		if found, stored, err = s.holders(ctx, handles); err != nil {
			return err
		}
		newcomers, byHandle, err := s.newcomers(ctx, handles, found, stored)
		if err != nil {
			return err
		}
		err = bulk.Write(ctx, s.shards, newcomers, (*newcomer).slot, insertNewcomers)
		for handle, n := range byHandle {
			found[handle], minted[n.user] = n.user, true
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	// An attempt that lost a race has made some of its accounts and not others.
	made = map[id.ID]bool{}
	for _, holder := range found {
		if minted[holder] {
			made[holder] = true
		}
	}
	return found, made, nil
}

func (s *Service) newcomers(ctx context.Context, handles []string, found map[string]id.ID, stored map[claimKey]*ent.User) (
	inOrder []*newcomer, byHandle map[string]*newcomer, err error,
) {
	byKey := map[claimKey]*newcomer{}
	byHandle = map[string]*newcomer{}
	for _, handle := range handles {
		if found[handle] != 0 {
			continue
		}
		key := handleClaim(handle)
		if byKey[key] == nil {
			byKey[key] = &newcomer{bid{key: key}, handle}
			inOrder = append(inOrder, byKey[key])
			if err := s.prepare(ctx, &byKey[key].bid, stored); err != nil {
				return nil, nil, err
			}
		}
		byHandle[handle] = byKey[key]
	}
	return inOrder, byHandle, nil
}

// insertNewcomers gives each user the slot of their handle, as Register does.
func insertNewcomers(ctx context.Context, tx *shard.Tx, newcomers []*newcomer) error {
	users := make([]*ent.User, len(newcomers))
	bids := make([]*bid, len(newcomers))
	for position, n := range newcomers {
		n.user, bids[position] = tx.NewID(), &n.bid
		users[position] = &ent.User{ID: n.user, Handle: n.handle, HandleKey: searchKey(&n.handle)}
	}
	if err := takeAll(ctx, tx, bids); err != nil {
		return err
	}
	_, err := tx.Exec(ctx, shard.Insert(tx, users...))
	return err
}
