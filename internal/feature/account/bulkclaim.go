package account

import (
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/claim"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/shard"
)

// This file applies the protocol of claim.go to many claims at a time.

const claimsPerLookup = 2000

// claimants maps each stored claim to the user that it points to, or to nil if that user has no
// row. Keys without a stored claim are left out.
func (s *Service) claimants(ctx context.Context, keys []claimKey) (map[claimKey]*ent.User, error) {
	named := map[claimKey]*ent.User{}
	for chunk := range slices.Chunk(keys, claimsPerLookup) {
		claims, err := shard.GatherBy(ctx, s.shards, chunk, func(k claimKey) id.Slot { return k.slot }, claimsPerLookup, readClaims)
		if err != nil {
			return nil, err
		}
		users, err := s.claimantsByID(ctx, slice.Map(claims, func(c *ent.Claim) id.ID { return c.UserID }))
		if err != nil {
			return nil, err
		}
		for _, c := range claims {
			named[claimKey{c.ID, c.Slot}] = users[c.UserID]
		}
	}
	return named, nil
}

func readClaims(ctx context.Context, db *shard.DB, keys []claimKey) ([]*ent.Claim, error) {
	digests, slots := make([]string, len(keys)), make([]id.ID, len(keys))
	for n, key := range keys {
		digests[n], slots[n] = key.digest, id.ID(key.slot)
	}
	slices.Sort(slots)
	return db.Claim.Query().Where(func(s *entsql.Selector) {
		s.Where(entsql.And(shard.Among(claim.FieldSlot, slices.Compact(slots)), bulk.AmongDigests(claim.FieldID, digests)))
	}).All(ctx)
}

func (s *Service) claimantsByID(ctx context.Context, ids []id.ID) (map[id.ID]*ent.User, error) {
	return shard.ByID(s.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.User, error) {
		return selectClaimants(ctx, db, shard.Keyed(user.FieldID, ids...))
	}, func(u *ent.User) (id.ID, *ent.User) { return u.ID, u })(ctx, ids)
}

func selectClaimants(ctx context.Context, db *shard.DB, where func(*entsql.Selector)) ([]*ent.User, error) {
	return db.User.Query().Where(where).Select(user.FieldSlot, user.FieldHandle, user.FieldPhone, user.FieldFindableByPhone, user.FieldExternalID, user.FieldState, user.FieldClaimVersion).All(ctx)
}

// claimRequest is a claim that is about to be taken for a user.
type claimRequest struct {
	key     claimKey
	user    id.ID
	version int
	// stale is the row that the claim replaces, if any.
	stale *ent.Claim
}

func (request *claimRequest) slot() id.Slot { return request.key.slot }

// freeIfStored calls ensureFree if the claim already has a row. The caller has seen that nobody
// holds the claim, so a conflict here means that it lost a race.
func (s *Service) freeIfStored(ctx context.Context, request *claimRequest, stored map[claimKey]*ent.User) (err error) {
	if _, exists := stored[request.key]; exists {
		request.stale, err = s.ensureFree(ctx, request.key, request.user)
	}
	if fault.Is(err, fault.Conflict) {
		return errClaimRace
	}
	return err
}

// takeAll does what take does for each request. The claims that have no row yet are inserted in one
// statement.
func takeAll(ctx context.Context, tx *shard.Tx, requests []*claimRequest) error {
	var wanted []*ent.Claim
	for _, request := range requests {
		if request.stale == nil {
			wanted = append(wanted, &ent.Claim{ID: request.key.digest, UserID: request.user, Version: request.version})
		} else if err := request.key.take(ctx, tx, request.stale, request.user, request.version); err != nil {
			return err
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	taken, err := tx.InsertNew(ctx, shard.Insert(tx, wanted...))
	if err == nil && taken != len(wanted) {
		return errClaimRace
	}
	return err
}
