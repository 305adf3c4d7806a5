package account

import (
	"cmp"
	"context"
	"strings"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Canonical gives every spelling of a phone number one form, so that guesses at its
// password are counted together. It leaves anything else as it is.
func (s *Service) Canonical(identifier string) string {
	if strings.HasPrefix(identifier, "+") {
		if phone, err := s.normalPhone(identifier); err == nil {
			return phone
		}
	}
	return identifier
}

// LogIn returns a new token for a handle or a phone number. It fails alike for a wrong
// password and for an account that does not exist, and as slowly unless the hash is imported.
func (s *Service) LogIn(ctx context.Context, identifier, password, userAgent string) (token string, err error) {
	if err := text.Characters(longestPassword).Check("password", password); err != nil {
		return "", err
	}
	var found *ent.User
	if strings.HasPrefix(identifier, "+") {
		found, err = s.holder(ctx, phoneClaim(s.Canonical(identifier)))
	} else {
		found, err = s.byHandle(ctx, identifier)
	}
	if err != nil {
		return "", err
	}
	found = cmp.Or(found, &ent.User{})
	if matched, err := s.config.Passwords.matches(ctx, password, found.PasswordHash); !matched {
		return "", cmp.Or(err, errWrongPassword())
	}
	hash, err := s.config.Passwords.upgrade(ctx, password, found.PasswordHash)
	if err != nil {
		return "", err
	}
	return s.admit(ctx, found, userAgent, func(ctx context.Context, tx *outbox.Tx) error {
		if hash == found.PasswordHash {
			return nil
		}
		return tx.User.Update().Where(shard.Keyed(user.FieldID, found.ID)).SetPasswordHash(hash).Exec(ctx)
	})
}

// HasPassword tells whether the handle's account has that password. Unlike LogIn, it
// writes nothing, and its speed gives away whether the account exists.
func (s *Service) HasPassword(ctx context.Context, handle, password string) (bool, error) {
	found, err := s.byHandle(ctx, handle)
	if found == nil {
		return false, err
	}
	return s.config.Passwords.matches(ctx, password, found.PasswordHash)
}

func errWrongPassword() error {
	return fault.New(fault.InvalidCredentials, "The account or the password is wrong.")
}

// admit makes a login for a user who has proved themselves, after first, if that is set.
func (s *Service) admit(ctx context.Context, proved *ent.User, userAgent string, first func(context.Context, *outbox.Tx) error) (token string, err error) {
	err = s.asProved(ctx, proved, func(ctx context.Context, tx *outbox.Tx) (err error) {
		if first != nil {
			err = first(ctx, tx)
		}
		if err == nil {
			token, err = createLogin(ctx, tx.Tx, proved.ID, userAgent)
		}
		return err
	})
	return token, err
}

func (s *Service) asProved(ctx context.Context, proved *ent.User, work func(context.Context, *outbox.Tx) error) error {
	return s.outbox.Write(ctx, proved.Slot, func(ctx context.Context, tx *outbox.Tx) error {
		if err := stillProved(ctx, tx, proved); err != nil {
			return err
		}
		return work(ctx, tx)
	})
}

// stillProved locks the user, and fails if the password or the account has changed since
// the proof was checked: a slow request must not outlive what ended all logins.
func stillProved(ctx context.Context, tx *outbox.Tx, proved *ent.User) error {
	now, err := tx.User.Query().Where(shard.Keyed(user.FieldID, proved.ID), shard.Locked).Only(ctx)
	switch {
	case err != nil:
		return err
	case now.State == model.Suspended:
		return fault.New(fault.Forbidden, "This account is suspended.")
	case now.LoginEpoch != proved.LoginEpoch || now.State != model.Active:
		return errWrongPassword()
	}
	return nil
}

// confirmOwner asks a signed-in user for their password again, if they have one.
func (s *Service) confirmOwner(ctx context.Context, of id.ID, field string, password *string) (*ent.User, error) {
	owner, err := s.row(ctx, of)
	if owner == nil || owner.PasswordHash == "" {
		return owner, err
	}
	wrong := &fault.Error{Code: fault.InvalidCredentials, Field: field, Message: field + " must be the account's password."}
	if password == nil || text.Characters(longestPassword).Check(field, *password) != nil {
		return nil, wrong
	}
	if matched, err := s.config.Passwords.matches(ctx, *password, owner.PasswordHash); !matched {
		return nil, cmp.Or[error](err, wrong)
	}
	return owner, nil
}

// ChangePassword also ends every login but the one that asks.
func (s *Service) ChangePassword(ctx context.Context, of, keep id.ID, current *string, password string) error {
	hash, err := s.config.Passwords.hash(ctx, "newPassword", password)
	if err != nil {
		return err
	}
	owner, err := s.confirmOwner(ctx, of, "currentPassword", current)
	if err != nil {
		return err
	}
	return s.asProved(ctx, owner, func(ctx context.Context, tx *outbox.Tx) error {
		return endLogins(ctx, tx, of, keep, updateUser(tx, of).SetPasswordHash(hash))
	})
}

// ResetPassword ends every login, and returns the token of a new one.
func (s *Service) ResetPassword(ctx context.Context, phone, code, password, userAgent string) (string, error) {
	hash, err := s.config.Passwords.hash(ctx, "newPassword", password)
	if err != nil {
		return "", err
	}
	found, err := s.byCode(ctx, phone, model.ToResetPassword, code)
	if err != nil {
		return "", err
	}
	return s.admit(ctx, found, userAgent, func(ctx context.Context, tx *outbox.Tx) error {
		return endLogins(ctx, tx, found.ID, 0, updateUser(tx, found.ID).SetPasswordHash(hash))
	})
}
