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

// Canonical returns a phone number in E.164 and a handle in plain letters, so that password guesses are
// counted together however the account is written.
func (s *Service) Canonical(identifier string) string {
	identifier = text.AsMeant(identifier)
	if strings.HasPrefix(identifier, "+") {
		if phone, err := s.normalPhone(identifier); err == nil {
			return phone
		}
	}
	if text.CheckHandle("", identifier) != nil {
		return identifier
	}
	return text.PlainLetters(identifier)
}

// LogIn returns a new token for a handle or a phone number. A wrong password and an unknown account
// give the same error. They also take the same time, unless the account's hash was imported.
func (s *Service) LogIn(ctx context.Context, identifier, password, userAgent string) (token string, err error) {
	if err := text.Characters(longestPassword).Check("password", password); err != nil {
		return "", err
	}
	var found *ent.User
	if meant := text.AsMeant(identifier); strings.HasPrefix(meant, "+") {
		found, err = s.holder(ctx, phoneClaim(s.Canonical(identifier)))
	} else {
		found, err = s.byHandle(ctx, meant)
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
	return s.logInVerified(ctx, found, userAgent, func(ctx context.Context, tx *outbox.Tx) error {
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

// logInVerified creates a login for a user whose password or code has been checked. If first is
// set, it runs before that in the same transaction.
func (s *Service) logInVerified(ctx context.Context, verified *ent.User, userAgent string, first func(context.Context, *outbox.Tx) error) (token string, err error) {
	err = s.writeAsVerified(ctx, verified, func(ctx context.Context, tx *outbox.Tx) (err error) {
		if first != nil {
			err = first(ctx, tx)
		}
		if err == nil {
			token, err = createLogin(ctx, tx.Tx, verified.ID, userAgent)
		}
		return err
	})
	return token, err
}

// writeAsVerified runs work in a transaction that begins with checkStillVerified.
func (s *Service) writeAsVerified(ctx context.Context, verified *ent.User, work func(context.Context, *outbox.Tx) error) error {
	return s.outbox.Write(ctx, verified.Slot, func(ctx context.Context, tx *outbox.Tx) error {
		if err := checkStillVerified(ctx, tx, verified); err != nil {
			return err
		}
		return work(ctx, tx)
	})
}

// checkStillVerified locks the user. It fails if their logins were ended, or the account stopped
// being active, after the credentials were checked. Otherwise a slow request could succeed after a
// password change that was meant to lock it out.
func checkStillVerified(ctx context.Context, tx *outbox.Tx, verified *ent.User) error {
	now, err := tx.User.Query().Where(shard.Keyed(user.FieldID, verified.ID), shard.Locked).Only(ctx)
	switch {
	case err != nil:
		return err
	case now.State == model.Suspended:
		return ErrSuspended(suspensionOf(now))
	case now.LoginEpoch != verified.LoginEpoch || now.State != model.Active:
		return errWrongPassword()
	}
	return nil
}

// confirmOwner checks the password of a signed-in user again, and returns the user. An account
// without a password needs none.
func (s *Service) confirmOwner(ctx context.Context, of id.ID, field string, password *string) (*ent.User, error) {
	owner, err := s.userRow(ctx, of)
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

// HasPasswordOrPhone reports whether the user can sign in to Kith itself.
func (s *Service) HasPasswordOrPhone(ctx context.Context, of id.ID) (bool, error) {
	found, err := s.userRow(ctx, of)
	return found != nil && (found.PasswordHash != "" || found.Phone != nil), err
}

// ChangePassword sets a new password, and ends every login except keep, which is the caller's.
func (s *Service) ChangePassword(ctx context.Context, of, keep id.ID, current *string, password string) error {
	hash, err := s.config.Passwords.hash(ctx, "newPassword", password)
	if err != nil {
		return err
	}
	owner, err := s.confirmOwner(ctx, of, "currentPassword", current)
	if err != nil {
		return err
	}
	return s.writeAsVerified(ctx, owner, func(ctx context.Context, tx *outbox.Tx) error {
		return endLogins(ctx, tx, of, keep, updateUser(tx, of).SetPasswordHash(hash))
	})
}

// ResetPassword sets a new password for the account with that number. It ends every login, and
// returns the token of a new one.
func (s *Service) ResetPassword(ctx context.Context, phone, code, password, userAgent string) (string, error) {
	hash, err := s.config.Passwords.hash(ctx, "newPassword", password)
	if err != nil {
		return "", err
	}
	found, err := s.byCode(ctx, phone, model.ToResetPassword, code)
	if err != nil {
		return "", err
	}
	return s.logInVerified(ctx, found, userAgent, func(ctx context.Context, tx *outbox.Tx) error {
		return endLogins(ctx, tx, found.ID, 0, updateUser(tx, found.ID).SetPasswordHash(hash))
	})
}
