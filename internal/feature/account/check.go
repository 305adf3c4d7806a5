package account

import (
	"bytes"
	"context"
	"errors"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/claim"
	"github.com/kith/kith/ent/identity"
	"github.com/kith/kith/ent/login"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/shard"
)

// invariants returns the checks that `kith check` runs on users, their claims and their logins.
func (s *Service) invariants() []audit.Invariant {
	logins := audit.Rows{Table: audit.ByID(login.Table), Refs: []audit.Ref{{Column: login.FieldUserID, Tables: []string{user.Table}, SameSlot: true}}}
	identities := audit.Rows{Table: audit.ByID(identity.Table), Refs: []audit.Ref{{Column: identity.FieldUserID, Tables: []string{user.Table}, Optional: true}}}
	return []audit.Invariant{
		{Name: "users", Check: audit.Rows{Table: audit.ByID(user.Table)}.Check},
		{Name: "handles and phones", Check: s.checkClaims},
		{Name: "search keys", Check: checkSearchKeys},
		{Name: "words of names", Check: s.NameKeys().Check},
		{Name: "logins", Check: logins.Check},
		{Name: "identities", Check: identities.Check},
	}
}

func checkSearchKeys(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, audit.ByID(user.Table), func(ctx context.Context, page audit.Page) error {
		users, err := page.DB.User.Query().Where(func(s *entsql.Selector) { s.Where(page.Predicate()) }).
			Select(user.FieldSlot, user.FieldHandle, user.FieldHandleKey, user.FieldDisplayName, user.FieldNameKey).All(ctx)
		for _, u := range users {
			if err != nil || bytes.Equal(u.HandleKey, searchKey(&u.Handle)) && bytes.Equal(u.NameKey, searchKey(u.DisplayName)) {
				continue
			}
			a.Differs("users %d (%q) is searched by other names", u.ID, u.Handle)
			if a.Repair {
				err = a.Shards.Tx(ctx, u.Slot, func(ctx context.Context, tx *shard.Tx) error { return repairSearchKeys(ctx, tx, u.ID) })
				a.Repaired++
			}
		}
		return err
	})
}

func repairSearchKeys(ctx context.Context, tx *shard.Tx, of id.ID) error {
	u, err := tx.User.Query().Where(shard.Keyed(user.FieldID, of), shard.Locked).Only(ctx)
	if err != nil {
		return err
	}
	return tx.User.Update().Where(shard.Keyed(user.FieldID, of)).SetHandleKey(searchKey(&u.Handle)).SetNameKey(searchKey(u.DisplayName)).Exec(ctx)
}

// checkClaims verifies that every user has the claims on their handle, phone and external id. It does not check
// the other direction, because a claim that no user holds is simply free.
func (s *Service) checkClaims(ctx context.Context, a *audit.Audit) error {
	return a.Walk(ctx, audit.ByID(user.Table), func(ctx context.Context, page audit.Page) error {
		users, err := selectClaimants(ctx, page.DB, func(s *entsql.Selector) {
			s.Where(entsql.And(page.Predicate(), entsql.NEQ(user.FieldState, model.Deleted)))
		})
		if err != nil {
			return err
		}
		var keys []claimKey
		var holders []*ent.User
		for _, u := range users {
			keys, holders = append(keys, handleClaim(u.Handle)), append(holders, u)
			if u.Phone != nil {
				keys, holders = append(keys, phoneClaim(*u.Phone)), append(holders, u)
			}
			if u.ExternalID != nil {
				keys, holders = append(keys, externalClaim(string(u.ExternalID))), append(holders, u)
			}
		}
		named, err := s.claimants(ctx, keys)
		for n := 0; err == nil && n < len(keys); n++ {
			if claimant := named[keys[n]]; claimant == nil || claimant.ID != holders[n].ID {
				err = s.confirmUnclaimed(ctx, a, keys[n], holders[n])
			}
		}
		return err
	})
}

// confirmUnclaimed reads the user again before it reports a missing claim. If their claim_version
// has changed, the claim may have been given up legitimately during the check. If not, it is really
// missing.
func (s *Service) confirmUnclaimed(ctx context.Context, a *audit.Audit, key claimKey, seen *ent.User) error {
	now, err := s.userRow(ctx, seen.ID)
	if now == nil || now.ClaimVersion != seen.ClaimVersion {
		return err
	}
	what := "phone"
	if key == handleClaim(now.Handle) {
		what = "handle"
	} else if key.isExternalIDOf(now) {
		what = "external id"
	}
	a.Differs("users %d (%q) has no claim on their %s", now.ID, now.Handle, what)
	if !a.Repair {
		return nil
	}
	err = s.reclaim(ctx, key, now)
	if err == nil {
		a.Repaired++
	} else if fault.Is(err, fault.Conflict) || errors.Is(err, errClaimRace) {
		return nil // Two users have the same value. The operator must decide who keeps it.
	}
	return err
}

// reclaim repairs the holder's claim. It first deletes any row of it that is in the wrong slot.
func (s *Service) reclaim(ctx context.Context, key claimKey, holder *ent.User) error {
	if _, err := s.shards.For(key.slot).Claim.Delete().Where(claim.ID(key.digest), claim.SlotNEQ(key.slot)).Exec(ctx); err != nil {
		return err
	}
	stale, err := s.ensureFree(ctx, key, holder.ID)
	if err != nil {
		return err
	}
	return s.shards.Tx(ctx, key.slot, func(ctx context.Context, tx *shard.Tx) error {
		return key.take(ctx, tx, stale, holder.ID, holder.ClaimVersion)
	})
}
