package account

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/claim"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// An external id is the id that a user has in the operator's own product. A claim reserves it, and an
// existing account is given one as it is given a phone number (see claim.go).
//
// A new account takes two transactions. The first writes the claim, for a user id that has no row yet. The
// second inserts that user, together with the claim on their handle. If the second never comes, whoever
// wants the external id inserts a tombstone under that user id, which makes the second step fail.

const (
	// beforeUser is the version of a claim that is written before its user's row.
	beforeUser = -1
	// waitsForCreation is how often a request waits for another's second step before it makes that fail.
	waitsForCreation = 6
	// rememberedExternalIDs bounds the map from external ids to users at a few tens of megabytes.
	rememberedExternalIDs = 100_000
)

func externalClaim(externalID string) claimKey { return claimOn("external " + externalID) }

func errExternalIDTaken() error {
	return &fault.Error{Code: fault.Conflict, Field: "externalId", Message: "That external id belongs to another account."}
}

// GuessByExternalID returns the user who last had the external id on this server, or zero. It is good only
// for choosing what to prefetch.
func (s *Service) GuessByExternalID(externalID string) id.ID {
	user, _ := s.externalIDs.GetIfPresent(externalID)
	return user
}

// ByExternalIDs is FindByExternalIDs through the cache. An external id never changes, so a user who was found
// by it once has it for as long as their row says so.
func (s *Service) ByExternalIDs(ctx context.Context, snapshot *cache.Snapshot, externalIDs []string) ([]id.ID, error) {
	users := slice.Map(externalIDs, s.GuessByExternalID)
	rows, err := slice.WhereKept(users, func(user id.ID) bool { return user != 0 }, func(users []id.ID) ([]*model.User, error) {
		return s.Users.Get(ctx, snapshot, users)
	})
	if err != nil {
		return nil, err
	}
	var unknown []string
	for n, row := range rows {
		if row == nil || row.State == model.Deleted {
			users[n], unknown = 0, append(unknown, externalIDs[n])
		}
	}
	if len(unknown) == 0 {
		return users, nil
	}
	found, err := s.FindByExternalIDs(ctx, unknown)
	for n, externalID := range externalIDs {
		if user := found[externalID]; user != 0 {
			users[n] = user
			s.externalIDs.Set(externalID, user)
		}
	}
	return users, err
}

// FindByExternalIDs reads the database for the user of each external id, and leaves out those that nobody has.
// It also finds the accounts that the identity provider's tokens made before Kith stored external ids. Their
// rows have none until it is next given.
func (s *Service) FindByExternalIDs(ctx context.Context, externalIDs []string) (map[string]id.ID, error) {
	valid := slices.DeleteFunc(slices.Clone(externalIDs), func(one string) bool { return text.CheckExternalID("externalId", one) != nil })
	keys := slice.Map(valid, externalClaim)
	stored, err := s.claimants(ctx, keys)
	if err != nil {
		return nil, err
	}
	found := make(map[string]id.ID, len(valid))
	var unclaimed []string
	for n, key := range keys {
		if key.heldBy(stored[key]) {
			found[valid[n]] = stored[key].ID
		} else {
			unclaimed = append(unclaimed, valid[n])
		}
	}
	earlier, err := s.findBySubjects(ctx, unclaimed)
	maps.Copy(found, earlier)
	return found, err
}

// findOrCreateExternal returns the user who has the external id of row. If there is none, it creates one from
// what newRow returns, which must have a valid handle. It fails with CONFLICT if that handle is taken.
func (s *Service) findOrCreateExternal(ctx context.Context, externalID string, newRow func() (*ent.User, error)) (user id.ID, made bool, err error) {
	waits := 0
	err = retryClaimRaces(func() error {
		found, err := s.FindByExternalIDs(ctx, []string{externalID})
		if user = found[externalID]; user != 0 || err != nil {
			return err
		}
		key := externalClaim(externalID)
		stale, named, err := s.claimant(ctx, key)
		switch {
		case err != nil:
			return err
		case key.heldBy(named):
			return errClaimRace
		case stale != nil && named == nil && waits < waitsForCreation:
			waits++
			return errClaimRace
		}
		row, err := newRow()
		if err == nil {
			err = s.free(ctx, stale, named)
		}
		if err != nil {
			return err
		}
		row.ExternalID = []byte(externalID)
		err = s.createExternal(ctx, key, stale, row)
		user, made = row.ID, err == nil
		return err
	})
	return user, made, err
}

// createExternal runs both steps for a new user. stale is the row of a free claim that key replaces, if any.
func (s *Service) createExternal(ctx context.Context, key claimKey, stale *ent.Claim, row *ent.User) error {
	handle := handleClaim(row.Handle)
	staleHandle, holder, err := s.claimant(ctx, handle)
	switch {
	case err != nil:
		return err
	case key.heldBy(holder): // The same request, sent twice at once.
		return errClaimRace
	case handle.heldBy(holder):
		return handle.errTaken(holder)
	}
	if err := s.free(ctx, staleHandle, holder); err != nil {
		return err
	}
	if row.ID, err = s.shards.NewID(ctx, handle.slot); err != nil {
		return err
	}
	reserve := func(ctx context.Context, tx *shard.Tx) error { return key.take(ctx, tx, stale, row.ID, beforeUser) }
	if key.slot != handle.slot {
		if err := s.shards.Tx(ctx, key.slot, reserve); err != nil {
			return err
		}
	}
	err = s.outbox.Write(ctx, handle.slot, func(ctx context.Context, tx *outbox.Tx) error {
		if key.slot == handle.slot {
			if err := reserve(ctx, tx.Tx); err != nil {
				return err
			}
		}
		return insertUser(ctx, tx, staleHandle, row)
	})
	if errors.Is(err, errClaimRace) { // The user was not stored, so nobody has to wait for them.
		_, undoErr := s.shards.For(key.slot).Claim.Delete().Where(claim.Slot(key.slot), claim.ID(key.digest), claim.UserID(row.ID)).Exec(ctx)
		return cmp.Or(undoErr, err)
	}
	return err
}

// setExternalID adds the external id to an update of a user, who must not have another.
func setExternalID(current *ent.User, externalID string, update *ent.UserUpdate) error {
	if current.ExternalID != nil && string(current.ExternalID) != externalID {
		return errOtherExternalID()
	}
	update.SetExternalID([]byte(externalID))
	return nil
}

func errOtherExternalID() error {
	return &fault.Error{Code: fault.Conflict, Field: "externalId", Message: "That account has another external id, which cannot be changed."}
}
