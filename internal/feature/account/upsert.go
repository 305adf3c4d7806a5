package account

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/identity"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// MaxUpserts is how many users one call of Upsert takes.
	MaxUpserts = 100
	// upsertsAtOnce lets the users of one call share commits.
	upsertsAtOnce = 16

	maxBadges       = 10
	badgeCharacters = 32
)

// Upsert is a user as the operator's backend describes them. What it leaves out stays as it is.
type Upsert struct {
	ExternalID string
	// Account, if set, is an existing account that is to have the external id.
	Account *id.ID
	// Profile may not set an avatar.
	Profile   ProfileChange
	IsPrivate *bool
	Badges    model.Change[[]string]

	// User and Err are the outcome. An Upsert that has Err set beforehand is left alone.
	User id.ID
	Err  error
}

// CheckBadges refuses badges that are past their limits.
func CheckBadges(field string, badges []string) error {
	if len(badges) > maxBadges {
		return fault.TooMuch(field, maxBadges, "A user has at most %d badges.", maxBadges)
	}
	return cmp.Or(slice.Map(badges, func(badge string) error {
		if strings.ContainsFunc(badge, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
			return fault.BadInput(field, "A badge must be one line, without control characters.")
		}
		return text.Characters(badgeCharacters).Require(field, badge)
	})...)
}

func (u *Upsert) badges() []string { return *cmp.Or(u.Badges.Value, new([]string)) }

// Upsert creates or changes each user, and sets its outcome. Each succeeds wholly or changes nothing. Those
// that name the same user or handle are applied in order, and the others concurrently.
func (s *Service) Upsert(ctx context.Context, users []*Upsert) {
	var running errgroup.Group
	running.SetLimit(upsertsAtOnce)
	named := map[string]bool{}
	for _, u := range users {
		if u.Err != nil {
			continue
		}
		names := u.names()
		if cmp.Or(slice.Map(names, func(name string) bool { return named[name] })...) {
			_ = running.Wait() // The errors are in the outcomes.
			clear(named)
		}
		for _, name := range names {
			named[name] = true
		}
		running.Go(func() error {
			u.User, u.Err = s.upsert(ctx, u)
			return nil
		})
	}
	_ = running.Wait()
}

// names returns the things that another Upsert could compete for.
func (u *Upsert) names() []string {
	names := []string{externalClaim(u.ExternalID).digest}
	if u.Profile.Handle.Value != nil {
		names = append(names, handleClaim(text.PlainLetters(*u.Profile.Handle.Value)).digest)
	}
	if u.Account != nil {
		names = append(names, id.User.Of(*u.Account).String())
	}
	return names
}

func (s *Service) upsert(ctx context.Context, u *Upsert) (id.ID, error) {
	if err := cmp.Or(text.CheckExternalID("externalId", u.ExternalID), CheckBadges("badges", u.badges())); err != nil {
		return 0, err
	}
	if u.Account != nil {
		return *u.Account, s.upsertAccount(ctx, *u.Account, u)
	}
	user, made, err := s.findOrCreateExternal(ctx, u.ExternalID, func() (*ent.User, error) { return s.newRow(ctx, u) })
	if made || err != nil {
		return user, err
	}
	return user, s.update(ctx, user, u, true)
}

func (s *Service) newRow(ctx context.Context, u *Upsert) (*ent.User, error) {
	data, err := u.Profile.Custom.Apply("")
	if err = cmp.Or(err, s.validateProfile(ctx, 0, &u.Profile)); err != nil {
		return nil, err
	}
	row := &ent.User{
		DisplayName: u.Profile.DisplayName.Value, Bio: u.Profile.Bio.Value,
		IsPrivate: u.IsPrivate != nil && *u.IsPrivate, Badges: model.Pack(u.badges()), Custom: data.Column(),
	}
	if u.Profile.Handle.Value == nil {
		row.Handle = randomHandleInSlot(externalClaim(u.ExternalID).slot)
	} else {
		row.Handle = *u.Profile.Handle.Value
	}
	return row, nil
}

// upsertAccount is upsert for an account that the backend has named by its id in Kith.
func (s *Service) upsertAccount(ctx context.Context, user id.ID, u *Upsert) error {
	found, err := s.FindByExternalIDs(ctx, []string{u.ExternalID})
	switch holder := found[u.ExternalID]; {
	case err != nil:
		return err
	case holder != 0 && holder != user:
		return errExternalIDTaken()
	case holder == 0 && s.config.Provider != nil:
		// An account that a provider's token made has that token's subject as its external id, stored or not.
		if linked, err := s.shards.For(user.Slot()).Identity.Query().Where(shard.Keyed(identity.FieldUserID, user)).Exist(ctx); linked || err != nil {
			return cmp.Or(err, errOtherExternalID())
		}
	}
	return s.update(ctx, user, u, found[u.ExternalID] == user)
}

// update applies an Upsert to an account. isTheirs is set if the account was found by the external id.
func (s *Service) update(ctx context.Context, user id.ID, u *Upsert, isTheirs bool) error {
	before, err := s.userRow(ctx, user)
	if before == nil || before.State == model.Deleted {
		return cmp.Or[error](err, fault.Missing("user"))
	}
	if err := s.validateProfile(ctx, user, &u.Profile); err != nil {
		return err
	}
	var claims []claimKey
	profile := u.Profile
	if string(before.ExternalID) != u.ExternalID {
		claims = append(claims, externalClaim(u.ExternalID))
	}
	if handle := profile.Handle.Value; handle != nil && *handle != before.Handle {
		claims = append(claims, handleClaim(*handle))
	} else {
		profile.Handle = model.Change[string]{} // Without its claim, it must not undo a concurrent rename.
	}
	err = s.changeUser(ctx, 0, user, before.State, claims, func(ctx context.Context, tx *outbox.Tx) (*ent.UserUpdate, error) {
		current, err := lockRow(ctx, tx, user)
		if err != nil {
			return nil, err
		}
		if current.IsAdmin && !isTheirs {
			return nil, errAdmin("given an external id")
		}
		update := updateUser(tx, user)
		if u.Badges.Set {
			update.SetBadges(model.Pack(u.badges()))
		}
		if u.IsPrivate != nil && *u.IsPrivate != current.IsPrivate {
			setPrivate(tx, user, *u.IsPrivate, update)
		}
		return update, cmp.Or(setExternalID(current, u.ExternalID, update), profile.applyLocked(ctx, tx, current, update))
	})
	if fault.Is(err, fault.Unauthenticated) { // That is how claimFor tells a user that their state has changed.
		return fault.New(fault.Unavailable, "The account was suspended, restored or deleted just now. Try again.")
	}
	return err
}

// errAdmin refuses what would let a key become an admin, or lock the admins out.
func errAdmin(what string) error {
	return fault.New(fault.Forbidden, "An admin cannot be "+what+" this way. Revoke the role first, with `kith admin revoke` or in the console. For an admin's token, run `kith token HANDLE`.")
}

// CreateLogin returns a new token for a user whom the operator's backend has signed in.
func (s *Service) CreateLogin(ctx context.Context, order model.Order, of id.ID, userAgent string) (token string, err error) {
	err = s.outbox.Write(ctx, of.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		switch current, err := lockRow(ctx, tx, of); {
		case err != nil:
			return err
		case current.IsAdmin:
			return errAdmin("signed in")
		case current.State == model.Suspended:
			return ErrSuspended(suspensionOf(current))
		}
		auditlog.Write(tx.Tx, order, loginDeed(of))
		token, err = storeLogin(ctx, tx.Tx, &ent.Login{UserID: of, UserAgent: userAgent, ByKey: true})
		return err
	})
	return token, err
}
