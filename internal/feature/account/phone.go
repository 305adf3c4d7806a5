package account

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/nyaruka/phonenumbers"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

// normalPhone returns a number in E.164, the only form that is stored and claimed. It checks only
// that the length is possible, because new number ranges open faster than the library's lists are
// updated.
func (s *Service) normalPhone(written string) (string, error) {
	written = text.WithoutIgnorables(written)
	number, err := phonenumbers.Parse(written, s.config.PhoneRegion)
	// The parser would turn letters into keypad digits and drop an extension, so both are refused.
	if err != nil || strings.ContainsFunc(written, unicode.IsLetter) || number.GetExtension() != "" ||
		phonenumbers.IsPossibleNumberWithReason(number) != phonenumbers.IS_POSSIBLE {
		return "", fault.BadInput("phone", "phone must be a phone number with + and its country code, such as +1 202 555 0143.")
	}
	return phonenumbers.Format(number, phonenumbers.E164), nil
}

// IsPhoneRegion reports whether the region is one that Config.PhoneRegion can be set to.
func IsPhoneRegion(region string) bool { return phonenumbers.GetCountryCodeForRegion(region) != 0 }

// FindByPhone returns the id of the user who has the number and wants to be found by it, or zero.
func (s *Service) FindByPhone(ctx context.Context, written string) (id.ID, error) {
	found, err := s.byPhone(ctx, written)
	if found == nil || !found.FindableByPhone {
		return 0, err
	}
	return found.ID, nil
}

// byPhone returns the user who has the number, or nil.
func (s *Service) byPhone(ctx context.Context, written string) (*ent.User, error) {
	phone, err := s.normalPhone(written)
	if err != nil {
		return nil, err
	}
	return s.holder(ctx, phoneClaim(phone))
}

// FindByPhones is FindByPhone for many numbers. An invalid one gives zero and no error, because address books
// hold short codes, extensions and notes too.
func (s *Service) FindByPhones(ctx context.Context, written []string) ([]id.ID, error) {
	keys := make([]claimKey, len(written))
	for n := range written {
		if phone, err := s.normalPhone(written[n]); err == nil {
			keys[n] = phoneClaim(phone)
		}
	}
	named, err := s.claimants(ctx, slices.DeleteFunc(slices.Clone(keys), func(key claimKey) bool { return key == claimKey{} }))
	return slice.Map(keys, func(key claimKey) id.ID {
		if u := named[key]; key.heldBy(u) && u.FindableByPhone {
			return u.ID
		}
		return 0
	}), err
}

// byCode checks and uses up the code, and returns the user who has the number. If nobody has it,
// the error is the same as for a wrong code.
func (s *Service) byCode(ctx context.Context, written string, purpose model.PhoneCodePurpose, code string) (*ent.User, error) {
	phone, err := s.normalPhone(written)
	if err == nil {
		err = s.spendCode(ctx, phone, purpose, code)
	}
	if err != nil {
		return nil, err
	}
	found, err := s.holder(ctx, phoneClaim(phone))
	if found == nil && err == nil {
		return nil, errWrongCode()
	}
	return found, err
}

// LogInWithCode returns a new token for the number's account.
func (s *Service) LogInWithCode(ctx context.Context, phone, code, userAgent string) (string, error) {
	found, err := s.byCode(ctx, phone, model.ToLogIn, code)
	if err != nil {
		return "", err
	}
	return s.logInVerified(ctx, found, userAgent, nil)
}

// ChangePhone binds a number to the user, in place of any other. It fails with CONFLICT
// if the number has another account.
func (s *Service) ChangePhone(ctx context.Context, of id.ID, written, code string, password *string) error {
	phone, err := s.normalPhone(written)
	if err != nil {
		return err
	}
	owner, err := s.confirmOwner(ctx, of, "password", password)
	if err != nil {
		return err
	}
	if err := s.spendCode(ctx, phone, model.ToChangePhone, code); err != nil {
		return err
	}
	return s.claimFor(ctx, of, of, model.Active, []claimKey{phoneClaim(phone)}, func(ctx context.Context, tx *outbox.Tx) (*ent.UserUpdate, error) {
		return updateUser(tx, of).SetPhone(phone), checkStillVerified(ctx, tx, owner)
	})
}
