package account

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// This file stores an importPlan. Each step fails with errClaimRace if what the plan read has changed.

// suspensionsAtOnce lets the suspensions of a batch share commits.
const suspensionsAtOnce = 16

func (s *Service) writePlan(ctx context.Context, p *importPlan) error {
	var fresh, changed, suspended []*plannedAccount
	for _, a := range p.accounts {
		if a.before == nil {
			fresh = append(fresh, a)
		} else if a.State != a.before.State {
			suspended = append(suspended, a)
		}
		if a.before != nil && a.changed || len(a.claims) > 0 {
			changed = append(changed, a)
		}
	}
	if err := s.createPlanned(ctx, fresh, p.stored); err != nil {
		return err
	}
	if err := s.updatePlanned(ctx, changed, p.stored); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(suspensionsAtOnce)
	for _, a := range suspended {
		group.Go(func() error { return cmp.Or(ctx.Err(), s.suspendUnrecorded(ctx, a.ID)) })
	}
	return group.Wait()
}

// createPlanned takes the two steps of external.go for many accounts. Each is private or suspended from its
// first moment. A phone needs an account that exists, so it is left to updatePlanned.
func (s *Service) createPlanned(ctx context.Context, accounts []*plannedAccount, stored map[claimKey]*ent.User) error {
	var reserving []*plannedAccount
	var reservations []*claimRequest
	inserts := make([]*newAccount, len(accounts))
	for n, a := range accounts {
		inserts[n] = &newAccount{claimRequest{key: handleClaim(a.Handle)}, new(a.User)}
		if err := s.freeIfStored(ctx, &inserts[n].claimRequest, stored); err != nil {
			return err
		}
	}
	leftovers, err := s.leftoverReservations(ctx, accounts, stored)
	if err != nil {
		return err
	}
	for _, a := range accounts {
		if a.ExternalID == nil {
			continue
		}
		request := &claimRequest{key: externalClaim(string(a.ExternalID)), version: beforeUser}
		if left := leftovers[request.key]; left != 0 && left.Slot() == a.homeSlot() {
			a.ID = left
			continue
		}
		if err := s.freeIfStored(ctx, request, stored); err != nil {
			return err
		}
		reserving, reservations = append(reserving, a), append(reservations, request)
	}
	if err := s.backdate(ctx, accounts); err != nil {
		return err
	}
	for n, a := range reserving {
		reservations[n].user = a.ID
	}
	if err := bulk.Write(ctx, s.shards, reservations, (*claimRequest).slot, takeAll); err != nil {
		return err
	}
	for n, a := range accounts {
		inserts[n].row.ID = a.ID
		if a.Phone != nil { // An account with a password would not be given its phone by the next run.
			inserts[n].row.Phone, inserts[n].row.PasswordHash = nil, ""
		}
	}
	err = bulk.Write(ctx, s.shards, inserts, (*newAccount).slot, insertNewAccounts)
	for n, a := range accounts {
		a.ID = inserts[n].user
	}
	return err
}

func (a *plannedAccount) homeSlot() id.Slot { return handleClaim(a.Handle).slot }

// leftoverReservations returns the user ids for which an import has taken the first step and not the second.
// Taking the second step for them is far cheaper than making it fail.
func (s *Service) leftoverReservations(ctx context.Context, accounts []*plannedAccount, stored map[claimKey]*ent.User) (map[claimKey]id.ID, error) {
	var keys []claimKey
	for _, a := range accounts {
		if a.ExternalID == nil {
			continue
		}
		key := externalClaim(string(a.ExternalID))
		if named, claimed := stored[key]; claimed && named == nil {
			keys = append(keys, key)
		}
	}
	claims, err := shard.GatherBy(ctx, s.shards, keys, func(k claimKey) id.Slot { return k.slot }, claimsPerLookup, readClaims)
	leftovers := map[claimKey]id.ID{}
	for _, c := range claims {
		if c.Version == beforeUser && bulk.IsBackdated(c.UserID) {
			leftovers[claimKey{c.ID, c.Slot}] = c.UserID
		}
	}
	return leftovers, err
}

// backdate gives an id to each account that has a join date, or needs its id before it is stored.
func (s *Service) backdate(ctx context.Context, accounts []*plannedAccount) error {
	accounts = slices.DeleteFunc(slices.Clone(accounts), func(a *plannedAccount) bool { return a.ID != 0 || a.joinedAt.IsZero() && a.ExternalID == nil })
	now := s.shards.Now()
	moments := slice.Map(accounts, func(a *plannedAccount) bulk.Moment { return bulk.MomentOf(cmp.Or(a.joinedAt, now), a.homeSlot()) })
	ids, err := bulk.NewBackdater(ctx, s.shards, moments)
	for n := 0; n < len(accounts) && err == nil; n++ {
		accounts[n].ID, err = ids.Take(ctx, moments[n])
	}
	if err != nil {
		return err
	}
	return bulk.Write(ctx, s.shards, accounts, (*plannedAccount).homeSlot, func(ctx context.Context, tx *shard.Tx, accounts []*plannedAccount) error {
		return bulk.Keep(ctx, tx, accounts, func(a *plannedAccount) (id.ID, bulk.Key) {
			return a.ID, bulk.KeyOf("user", strconv.FormatInt(int64(a.ID), 10))
		})
	})
}

// updatePlanned takes the two steps of claim.go for many accounts.
func (s *Service) updatePlanned(ctx context.Context, accounts []*plannedAccount, stored map[claimKey]*ent.User) error {
	var requests []*claimRequest
	for _, a := range accounts {
		for _, key := range a.claims {
			request := &claimRequest{key: key, user: a.ID, version: a.ClaimVersion + 1}
			if err := s.freeIfStored(ctx, request, stored); err != nil {
				return err
			}
			requests = append(requests, request)
		}
	}
	if err := bulk.Write(ctx, s.shards, requests, (*claimRequest).slot, takeAll); err != nil {
		return err
	}
	return bulk.Write(ctx, s.shards, accounts, func(a *plannedAccount) id.Slot { return a.ID.Slot() }, savePlanned)
}

// savePlanned uses an upsert, because that lets one statement give each row different values.
func savePlanned(ctx context.Context, tx *shard.Tx, accounts []*plannedAccount) error {
	planned := make(map[id.ID]*plannedAccount, len(accounts))
	ids := make([]id.ID, len(accounts))
	for n, a := range accounts {
		planned[a.ID], ids[n] = a, a.ID
	}
	locked, err := tx.User.Query().Where(shard.Keyed(user.FieldID, ids...), shard.Locked).All(ctx)
	if err != nil {
		return err
	}
	hasLogin, err := withLogins(ctx, tx.DB, ids)
	if err != nil {
		return err
	}
	for _, u := range locked {
		a := planned[u.ID]
		if !a.isBasedOn(u, hasLogin[u.ID]) {
			return errClaimRace
		}
		u.Handle, u.DisplayName, u.Bio, u.Badges, u.Custom, u.IsPrivate = a.Handle, a.DisplayName, a.Bio, a.Badges, a.Custom, a.IsPrivate
		u.Phone, u.PasswordHash, u.ExternalID = a.Phone, a.PasswordHash, a.ExternalID
		u.HandleKey, u.NameKey = searchKey(&u.Handle), searchKey(u.DisplayName)
		if len(a.claims) > 0 {
			u.ClaimVersion++
		}
	}
	replaceNameKeys(tx, locked...)
	return bulk.Insert(ctx, tx, locked, shard.Upsert)
}

// isBasedOn reports whether the locked row is still what the plan started from.
func (a *plannedAccount) isBasedOn(locked *ent.User, hasLogin bool) bool {
	before := a.before
	if before == nil {
		before = new(a.User)
		before.Phone, before.PasswordHash, before.HistoryWindow = nil, "", locked.HistoryWindow
	}
	_, then := toUser(before)
	_, now := toUser(locked)
	gainsAccess := len(a.claims) > 0 || a.PasswordHash != before.PasswordHash
	return reflect.DeepEqual(then, now) && locked.ClaimVersion == before.ClaimVersion && locked.PasswordHash == before.PasswordHash &&
		(!gainsAccess || hasLogin == a.hasLogin)
}

// suspendUnrecorded is SetSuspended that records no change.
func (s *Service) suspendUnrecorded(ctx context.Context, of id.ID) error {
	return s.outbox.Write(ctx, of.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		Suspension.Emit(tx, of)
		return endLogins(ctx, tx, of, 0, updateUser(tx, of).SetState(model.Suspended))
	})
}

// ImportAvatars gives each user the image that was imported for them, unless they have an avatar by now.
func (s *Service) ImportAvatars(ctx context.Context, avatars []media.Attached) error {
	return bulk.Write(ctx, s.shards, avatars, media.Attached.Slot, func(ctx context.Context, tx *shard.Tx, avatars []media.Attached) error {
		for _, avatar := range avatars {
			set, err := tx.User.Update().Where(shard.Keyed(user.FieldID, avatar.To.ID), user.AvatarID(0), user.StateNEQ(model.Deleted)).
				SetAvatarID(int64(avatar.Files[0].ID)).Save(ctx)
			if err == nil && set == 1 {
				err = avatar.Bind(ctx, tx)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
