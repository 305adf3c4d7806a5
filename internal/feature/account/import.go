package account

import (
	"context"
	"errors"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
)

var (
	// ErrPhoneTaken refuses a whole row, since one number has one account.
	ErrPhoneTaken = errors.New("the phone number belongs to another account")
	// ErrInUse refuses only a row's password and phone. Whoever has the handle here
	// may not be whom the file means, and must not be given a second owner.
	ErrInUse = errors.New("the account has its own password, phone or login")
)

// Imported is an account from a file, and what became of it. Empty fields are unset.
type Imported struct {
	Handle, DisplayName, Bio, Phone, PasswordHash string

	// Made is set if there was no such account, and Filled if any field was stored.
	Made, Filled bool
	// Refusal is ErrPhoneTaken, ErrInUse, or the fault of an invalid field.
	Refusal error

	user id.ID
	// phoneVersion is the claim_version at which the phone becomes the user's, or zero.
	phoneVersion int
}

// Import makes the accounts that are missing, and fills in the fields that are still
// unset. Nothing is invalidated.
func (s *Service) Import(ctx context.Context, rows []*Imported) error {
	for _, row := range rows {
		row.Refusal = s.checkImported(row)
	}
	return retryClaimRaces(func() error {
		phones, err := s.refuseTakenPhones(ctx, unrefused(rows))
		if err != nil {
			return err
		}
		admitted := unrefused(rows)
		if err := s.giveAccounts(ctx, admitted); err != nil {
			return err
		}
		if err := s.claimPhones(ctx, admitted, phones); err != nil {
			return err
		}
		return bulk.Write(ctx, s.shards, admitted, func(row *Imported) id.Slot { return row.user.Slot() }, fillAccounts)
	})
}

func unrefused(rows []*Imported) []*Imported {
	return slices.DeleteFunc(slices.Clone(rows), func(row *Imported) bool { return row.Refusal != nil })
}

// checkImported also puts the phone in E.164.
func (s *Service) checkImported(row *Imported) error {
	err := ProfileChange{
		Handle:      model.Change[string]{Set: true, Value: &row.Handle},
		DisplayName: model.Change[string]{Value: given(row.DisplayName)},
		Bio:         model.Change[string]{Value: given(row.Bio)},
	}.check(s.shards.Now())
	if err == nil && row.PasswordHash != "" {
		err = checkHash("password_hash", row.PasswordHash)
	}
	if err == nil && row.Phone != "" {
		row.Phone, err = s.normalPhone(row.Phone)
	}
	return err
}

func given(field string) *string {
	if field == "" {
		return nil
	}
	return &field
}

// refuseTakenPhones leaves each number to its holder, or else to its first row, and
// returns the stored claims on the numbers.
func (s *Service) refuseTakenPhones(ctx context.Context, rows []*Imported) (map[claimKey]*ent.User, error) {
	rows = slices.DeleteFunc(rows, func(row *Imported) bool { return row.Phone == "" })
	keys := slice.Map(rows, func(row *Imported) claimKey { return phoneClaim(row.Phone) })
	stored, err := s.claimants(ctx, keys)
	if err != nil {
		return nil, err
	}
	handleOf := map[claimKey]claimKey{}
	for n, row := range rows {
		phone, handle := keys[n], handleClaim(row.Handle)
		if phone.heldBy(stored[phone]) {
			handleOf[phone] = handleClaim(stored[phone].Handle)
		}
		if holder, taken := handleOf[phone]; !taken {
			handleOf[phone] = handle
		} else if holder != handle {
			row.Refusal = ErrPhoneTaken
		}
	}
	return stored, nil
}

func (s *Service) giveAccounts(ctx context.Context, rows []*Imported) error {
	found, made, err := s.FindOrMake(ctx, slice.Map(rows, func(row *Imported) string { return row.Handle }))
	for _, row := range rows {
		row.user = found[row.Handle]
		row.Made = row.Made || made[row.user]
		delete(made, row.user)
	}
	return err
}

// claimPhones is the first of a claim's two steps, for the first number of each
// account that has none. fillAccounts is the second.
func (s *Service) claimPhones(ctx context.Context, rows []*Imported, stored map[claimKey]*ent.User) error {
	var bids []*bid
	bidding := map[id.ID]bool{}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *Imported) bool { return row.Phone == "" })
	for chunk := range slices.Chunk(rows, claimsPerLookup) {
		users, err := s.claimantsByID(ctx, usersOf(chunk))
		if err != nil {
			return err
		}
		for _, row := range chunk {
			row.phoneVersion = 0
			if u := users[row.user]; u != nil && u.Phone == nil && !bidding[u.ID] {
				bidding[u.ID], row.phoneVersion = true, u.ClaimVersion+1
				bids = append(bids, &bid{key: phoneClaim(row.Phone), user: u.ID, version: row.phoneVersion})
			}
		}
	}
	for _, b := range bids {
		if err := s.prepare(ctx, b, stored); err != nil {
			return err
		}
	}
	return bulk.Write(ctx, s.shards, bids, (*bid).slot, takeAll)
}

func usersOf(rows []*Imported) []id.ID {
	return slice.Map(rows, func(row *Imported) id.ID { return row.user })
}
