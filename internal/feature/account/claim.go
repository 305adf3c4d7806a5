package account

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/claim"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// A claim is a row that reserves a handle, a phone number or an external id for one user. The user
// holds the claim only while their own row has that value.
//
// A claim and its user may be in different slots, so a rename or a new phone takes two steps.
// First, write the claim with the user's next claim_version. Second, update the user and move them
// to that version.
//
// A claim that its user does not hold (an old handle, or a rename that died half-way) is free for
// anyone. If its rename could still finish, whoever wants the claim first raises that user's
// claim_version, which makes the second step fail. No step depends on a clock.

const claimAttempts = 12

var errClaimRace = errors.New("the claim changed hands meanwhile")

// claimKey names the claim on one handle, phone number or external id.
type claimKey struct {
	digest string
	slot   id.Slot
}

func handleClaim(handle string) claimKey { return claimOn("handle " + text.Fold(handle)) }

// phoneClaim takes a number in E.164.
func phoneClaim(phone string) claimKey { return claimOn("phone " + phone) }

func claimOn(name string) claimKey {
	sum := sha256.Sum256([]byte(name))
	return claimKey{hex.EncodeToString(sum[:16]), id.SlotOf([]byte(name))}
}

func (k claimKey) heldBy(u *ent.User) bool {
	return u != nil && (handleClaim(u.Handle) == k || u.Phone != nil && phoneClaim(*u.Phone) == k || k.isExternalIDOf(u))
}

func (k claimKey) isExternalIDOf(u *ent.User) bool {
	return u.ExternalID != nil && u.State != model.Deleted && externalClaim(string(u.ExternalID)) == k
}

func (k claimKey) errTaken(by *ent.User) error {
	if by != nil && k.isExternalIDOf(by) {
		return errExternalIDTaken()
	}
	if by != nil && handleClaim(by.Handle) != k {
		return &fault.Error{Code: fault.Conflict, Field: "phone", Message: "That number has an account. Log in to it, or use another number."}
	}
	return &fault.Error{Code: fault.Conflict, Field: "handle", Message: "That handle is taken. Choose another."}
}

// claimant returns the claim's row and the user that it points to. Either may be nil, and the user
// does not necessarily hold the claim.
func (s *Service) claimant(ctx context.Context, key claimKey) (*ent.Claim, *ent.User, error) {
	found, err := s.shards.For(key.slot).Claim.Query().Where(claim.Slot(key.slot), claim.ID(key.digest)).Only(ctx)
	if err != nil {
		return nil, nil, ent.MaskNotFound(err)
	}
	named, err := s.userRow(ctx, found.UserID)
	return found, named, err
}

// byHandle returns nil if nobody has the handle, as it is written or in plain letters.
func (s *Service) byHandle(ctx context.Context, handle string) (*ent.User, error) {
	if text.CheckHandle("handle", handle) != nil {
		return nil, nil //nolint:nilerr // An invalid handle belongs to nobody.
	}
	if found, err := s.holder(ctx, handleClaim(handle)); found != nil || err != nil {
		return found, err
	}
	if plain := text.PlainLetters(handle); plain != handle {
		return s.holder(ctx, handleClaim(plain))
	}
	return nil, nil
}

// holder returns nil if nobody holds the claim.
func (s *Service) holder(ctx context.Context, key claimKey) (*ent.User, error) {
	_, named, err := s.claimant(ctx, key)
	if !key.heldBy(named) {
		return nil, err
	}
	return named, nil
}

// Find returns the id of the user who has the handle, or zero.
func (s *Service) Find(ctx context.Context, handle string) (id.ID, error) {
	found, err := s.byHandle(ctx, handle)
	if found == nil {
		return 0, err
	}
	return found.ID, nil
}

// retryClaimRaces runs attempt again when it fails with errClaimRace, up to claimAttempts times.
func retryClaimRaces(attempt func() error) error {
	for try := range claimAttempts {
		if err := attempt(); !errors.Is(err, errClaimRace) {
			return err
		}
		// Two competing requests can keep making each other fail. A random pause lets one win.
		time.Sleep(rand.N(time.Duration(try+1) * 10 * time.Millisecond)) //nolint:gosec // Only jitter.
	}
	return fault.Down(errClaimRace)
}

// prepareUpdate returns the update that a transaction makes to a user.
type prepareUpdate = func(context.Context, *outbox.Tx) (*ent.UserUpdate, error)

// changeUser is claimFor for an update that may need no claim, and then takes one transaction.
func (s *Service) changeUser(ctx context.Context, actor, of id.ID, state model.State, keys []claimKey, prepare prepareUpdate) error {
	if len(keys) > 0 {
		return s.claimFor(ctx, actor, of, state, keys, prepare)
	}
	return s.writeUser(ctx, actor, of, func(ctx context.Context, tx *outbox.Tx) error {
		update, err := prepare(ctx, tx)
		if err != nil {
			return err
		}
		return update.Exec(ctx)
	})
}

// claimFor runs both steps for a user, who must be in the given state. It takes the claims, and
// then runs the update that finish returns. That update must set the claimed values.
func (s *Service) claimFor(ctx context.Context, actor, of id.ID, state model.State, keys []claimKey, finish prepareUpdate) error {
	return retryClaimRaces(func() error {
		// The version is read before the claims are taken. Anyone who takes one of them away
		// afterwards has to raise the version, and the final update then fails.
		before, err := s.userRow(ctx, of)
		if before == nil || before.State != state {
			return cmp.Or(err, errInvalidToken())
		}
		for _, key := range keys {
			stale, err := s.ensureFree(ctx, key, of)
			if err == nil {
				err = s.shards.Tx(ctx, key.slot, func(ctx context.Context, tx *shard.Tx) error {
					return key.take(ctx, tx, stale, of, before.ClaimVersion+1)
				})
			}
			if err != nil {
				return err
			}
		}
		return s.writeUser(ctx, actor, of, func(ctx context.Context, tx *outbox.Tx) error {
			update, err := finish(ctx, tx)
			if err != nil {
				return err
			}
			return advanceClaimVersion(ctx, update, before)
		})
	})
}

// ensureFree makes sure that no other user holds the claim, and that no unfinished change of theirs
// can still get it. It returns the row that take has to replace, if any.
func (s *Service) ensureFree(ctx context.Context, key claimKey, forUser id.ID) (*ent.Claim, error) {
	found, named, err := s.claimant(ctx, key)
	switch {
	case err != nil || named != nil && named.ID == forUser:
		return found, err
	case key.heldBy(named):
		return nil, key.errTaken(named)
	}
	return found, s.free(ctx, found, named)
}

// free makes sure that the user whom a claim points to, and who does not hold it, can no longer get it. The
// claim and the user are as claimant returned them.
func (s *Service) free(ctx context.Context, found *ent.Claim, named *ent.User) error {
	switch {
	case named != nil && named.ClaimVersion < found.Version:
		return advanceClaimVersion(ctx, s.shards.For(named.Slot).User.Update(), named)
	case named != nil || found == nil || found.Version != beforeUser:
		return nil
	}
	return s.shards.Tx(ctx, found.UserID.Slot(), func(ctx context.Context, tx *shard.Tx) error {
		return insertNewUser(ctx, tx, &ent.User{ID: found.UserID, State: model.Deleted})
	})
}

// insertNewUser fails with errClaimRace if the user's id has a row already; see external.go.
func insertNewUser(ctx context.Context, tx *shard.Tx, row *ent.User) error {
	added, err := tx.InsertNew(ctx, shard.Insert(tx, row))
	if err == nil && added == 0 {
		return errClaimRace
	}
	return err
}

// advanceClaimVersion runs the update only if the user's version is still as read.
func advanceClaimVersion(ctx context.Context, update *ent.UserUpdate, read *ent.User) error {
	changed, err := update.Where(shard.Keyed(user.FieldID, read.ID), user.ClaimVersion(read.ClaimVersion)).AddClaimVersion(1).Save(ctx)
	if err == nil && changed == 0 {
		return errClaimRace
	}
	return err
}

// take writes the claim, provided that its row still equals stale, or is still absent if stale is
// nil. Otherwise it fails with errClaimRace.
func (k claimKey) take(ctx context.Context, tx *shard.Tx, stale *ent.Claim, forUser id.ID, version int) (err error) {
	var changed int
	switch {
	case stale == nil:
		changed, err = tx.InsertNew(ctx, shard.Insert(tx, &ent.Claim{ID: k.digest, UserID: forUser, Version: version}))
	case stale.UserID == forUser && stale.Version >= version:
		return nil
	default:
		changed, err = tx.Claim.Update().
			Where(claim.Slot(k.slot), claim.ID(k.digest), claim.UserID(stale.UserID), claim.Version(stale.Version)).
			SetUserID(forUser).SetVersion(version).Save(ctx)
	}
	if err == nil && changed == 0 {
		return errClaimRace
	}
	return err
}
