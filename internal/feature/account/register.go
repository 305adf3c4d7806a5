package account

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Registration is what a new user gives: a password, or a phone with its code, or both.
type Registration struct {
	Handle                             string
	DisplayName, Password, Phone, Code *string
	UserAgent                          string
}

func (r Registration) profile() ProfileChange {
	return ProfileChange{
		Handle:      model.Change[string]{Set: true, Value: &r.Handle},
		DisplayName: model.Change[string]{Value: r.DisplayName},
	}
}

func (r Registration) checkProof(requirePhone bool) error {
	switch {
	case r.Phone == nil && requirePhone:
		return fault.BadInput("phone", "This server needs a phone number and its code to sign up.")
	case r.Phone == nil && r.Code != nil:
		return fault.BadInput("phone", "code needs the phone that it was sent to.")
	case r.Phone != nil && r.Code == nil:
		return fault.BadInput("code", "phone needs its code. Ask for one with requestPhoneCode.")
	case r.Phone == nil && r.Password == nil:
		return fault.BadInput("password", "Give a password, or a phone with its code, or both.")
	}
	return nil
}

// Register makes an account and returns a token for it. It fails with CONFLICT if
// the handle or the phone is taken.
func (s *Service) Register(ctx context.Context, r Registration) (token string, err error) {
	profile := r.profile()
	if err := cmp.Or(s.validateProfile(ctx, 0, &profile), r.checkProof(s.config.RequirePhone)); err != nil {
		return "", err
	}
	r.Handle = *profile.Handle.Value
	var hash string
	if r.Password != nil {
		if hash, err = s.config.Passwords.hash(ctx, "password", *r.Password); err != nil {
			return "", err
		}
	}
	if r.Phone != nil {
		return s.registerWithPhone(ctx, r, hash)
	}
	// The user takes the slot of their first handle, so that account, claim and
	// login commit together.
	handle := handleClaim(r.Handle)
	err = retryClaimRaces(func() error {
		stale, err := s.ensureFree(ctx, handle, 0)
		if err != nil {
			return err
		}
		return s.outbox.Write(ctx, handle.slot, func(ctx context.Context, tx *outbox.Tx) error {
			row := &ent.User{ID: tx.NewID(), Handle: r.Handle, DisplayName: r.DisplayName, PasswordHash: hash}
			err := insertUser(ctx, tx, stale, row)
			if err == nil {
				token, err = createLogin(ctx, tx.Tx, row.ID, r.UserAgent)
			}
			return err
		})
	})
	return token, err
}

// insertUser creates a user with the claim on their handle, replacing the stale claim if there is
// one. The transaction must be in the slot of that claim.
func insertUser(ctx context.Context, tx *outbox.Tx, stale *ent.Claim, row *ent.User) error {
	tx.Stale(cache.User.Of(row.ID), cache.FollowCounts.Of(row.ID))
	tx.Count(model.SignUps, 1)
	tx.Record(model.UserCreated, row.ID, id.User.Of(row.ID))
	if err := handleClaim(row.Handle).take(ctx, tx.Tx, stale, row.ID, 0); err != nil {
		return err
	}
	row.HandleKey, row.NameKey = searchKey(&row.Handle), searchKey(row.DisplayName)
	addNameKeys(tx.Tx, row)
	return insertNewUser(ctx, tx.Tx, row)
}

// registerWithPhone needs two claims, which may be in different slots. It first creates a blank
// account in the deleted state, and then claims both for it as a rename would. After a crash in
// between, both the handle and the number are still free.
func (s *Service) registerWithPhone(ctx context.Context, r Registration, hash string) (token string, err error) {
	phone, err := s.normalPhone(*r.Phone)
	if err != nil {
		return "", err
	}
	// A taken handle is reported before the code is used up. A taken number is reported only after
	// the code has been checked.
	handle := handleClaim(r.Handle)
	if _, holder, err := s.claimant(ctx, handle); err != nil || handle.heldBy(holder) {
		return "", cmp.Or(err, handle.errTaken(holder))
	}
	if err := s.spendCode(ctx, phone, model.ToRegister, *r.Code); err != nil {
		return "", err
	}
	var blank id.ID
	err = s.shards.Tx(ctx, handle.slot, func(ctx context.Context, tx *shard.Tx) error {
		blank = tx.NewID()
		return tx.Create(ctx, &ent.User{ID: blank, State: model.Deleted})
	})
	if err != nil {
		return "", err
	}
	err = s.claimFor(ctx, blank, blank, model.Deleted, []claimKey{phoneClaim(phone), handle}, func(ctx context.Context, tx *outbox.Tx) (_ *ent.UserUpdate, err error) {
		tx.Stale(cache.User.Of(blank), cache.FollowCounts.Of(blank))
		tx.Count(model.SignUps, 1)
		r.profile().rename(tx.Tx, ent.User{ID: blank})
		token, err = createLogin(ctx, tx.Tx, blank, r.UserAgent)
		return r.profile().applyTo(tx.User.Update()).SetState(model.Active).SetPhone(phone).SetPasswordHash(hash), err
	})
	return token, err
}
