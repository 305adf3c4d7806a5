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
	// ErrInUse refuses only a row's password and phone. The existing account with that handle may
	// belong to a different person than the file means, who must not get access to it.
	ErrInUse = errors.New("the account has its own password, phone or login")
)

// Imported is an account from a file, with the result of importing it. An empty field is unset.
type Imported struct {
	Handle, DisplayName, Bio, Phone, PasswordHash string

	// Made is set if the import created the account, and Filled if it stored any field.
	Made, Filled bool
	// Refusal is ErrPhoneTaken, ErrInUse, or the fault of an invalid field.
	Refusal error

	user id.ID
	// phoneVersion is the claim_version at which the phone becomes the user's, or zero.
	phoneVersion int
}

// Import creates the accounts that are missing, and fills in the fields that are still unset. It
// invalidates no cache key.
func (s *Service) Import(ctx context.Context, rows []*Imported) error {
	for _, row := range rows {
		row.Refusal = s.checkImported(row)
	}
	return retryClaimRaces(func() error {
		phones, err := s.refuseTakenPhones(ctx, unrefused(rows))
		if err != nil {
			return err
		}
		accepted := unrefused(rows)
		if err := s.assignAccounts(ctx, accepted); err != nil {
			return err
		}
		if err := s.claimPhones(ctx, accepted, phones); err != nil {
			return err
		}
		return bulk.Write(ctx, s.shards, accepted, func(row *Imported) id.Slot { return row.user.Slot() }, fillAccounts)
	})
}

func unrefused(rows []*Imported) []*Imported {
	return slices.DeleteFunc(slices.Clone(rows), func(row *Imported) bool { return row.Refusal != nil })
}

// checkImported validates a row, and rewrites its phone in E.164.
func (s *Service) checkImported(row *Imported) error {
	err := ProfileChange{
		Handle:      model.Change[string]{Set: true, Value: &row.Handle},
		DisplayName: model.Change[string]{Value: nilIfEmpty(row.DisplayName)},
		Bio:         model.Change[string]{Value: nilIfEmpty(row.Bio)},
	}.check(s.shards.Now())
	if err == nil && row.PasswordHash != "" {
		err = checkHash("password_hash", row.PasswordHash)
	}
	if err == nil && row.Phone != "" {
		row.Phone, err = s.normalPhone(row.Phone)
	}
	return err
}

func nilIfEmpty(field string) *string {
	if field == "" {
		return nil
	}
	return &field
}

// refuseTakenPhones refuses each row whose number belongs to another handle. A number belongs to
// the account that holds it, or else to the first row that has it. It returns the stored claims on
// the numbers.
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
		holder, taken := handleOf[phone]
		if !taken {
			handleOf[phone] = handle
		} else if holder != handle {
			row.Refusal = ErrPhoneTaken
		}
	}
	return stored, nil
}

func (s *Service) assignAccounts(ctx context.Context, rows []*Imported) error {
	found, made, err := s.FindOrCreate(ctx, slice.Map(rows, func(row *Imported) string { return row.Handle }))
	for _, row := range rows {
		row.user = found[row.Handle]
		row.Made = row.Made || made[row.user]
		delete(made, row.user)
	}
	return err
}

// claimPhones does the first of the two steps that claim.go describes, and fillAccounts does the
// second. For each account without a phone, it claims the first number that the rows give.
func (s *Service) claimPhones(ctx context.Context, rows []*Imported, stored map[claimKey]*ent.User) error {
	var requests []*claimRequest
	claiming := map[id.ID]bool{}
	rows = slices.DeleteFunc(slices.Clone(rows), func(row *Imported) bool { return row.Phone == "" })
	for chunk := range slices.Chunk(rows, claimsPerLookup) {
		users, err := s.claimantsByID(ctx, usersOf(chunk))
		if err != nil {
			return err
		}
		for _, row := range chunk {
			row.phoneVersion = 0
			if u := users[row.user]; u != nil && u.Phone == nil && !claiming[u.ID] {
				claiming[u.ID], row.phoneVersion = true, u.ClaimVersion+1
				requests = append(requests, &claimRequest{key: phoneClaim(row.Phone), user: u.ID, version: row.phoneVersion})
			}
		}
	}
	for _, request := range requests {
		if err := s.freeIfStored(ctx, request, stored); err != nil {
			return err
		}
	}
	return bulk.Write(ctx, s.shards, requests, (*claimRequest).slot, takeAll)
}

func usersOf(rows []*Imported) []id.ID {
	return slice.Map(rows, func(row *Imported) id.ID { return row.user })
}
