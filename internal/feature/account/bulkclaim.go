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

// This file is claim.go for many claims at a time.

const claimsPerLookup = 2000

// claimants returns the user whom each stored claim names, or nil if there is none.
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
	return db.User.Query().Where(where).Select(user.FieldSlot, user.FieldHandle, user.FieldPhone, user.FieldClaimVersion).All(ctx)
}

// bid is a claim that is to be taken for a user.
type bid struct {
	key     claimKey
	user    id.ID
	version int
	// stale is the row that the claim replaces, if any.
	stale *ent.Claim
}

func (b *bid) slot() id.Slot { return b.key.slot }

// prepare frees the claim if it was among the stored ones. That someone has come to
// hold it since is a lost race.
func (s *Service) prepare(ctx context.Context, b *bid, stored map[claimKey]*ent.User) (err error) {
	if _, exists := stored[b.key]; exists {
		b.stale, err = s.free(ctx, b.key, b.user)
	}
	if fault.Is(err, fault.Conflict) {
		return errClaimRace
	}
	return err
}

// takeAll is take for each of the bids, with one statement for all that replace nothing.
func takeAll(ctx context.Context, tx *shard.Tx, bids []*bid) error {
	var wanted []*ent.Claim
	for _, b := range bids {
		if b.stale == nil {
			wanted = append(wanted, &ent.Claim{ID: b.key.digest, UserID: b.user, Version: b.version})
		} else if err := b.key.take(ctx, tx, b.stale, b.user, b.version); err != nil {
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
