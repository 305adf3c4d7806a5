package account

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

const (
	displayNameCharacters = 50
	bioCharacters         = 300
	areaCharacters        = 100
	genderCharacters      = 50
	earliestBirthYear     = 1900
)

// ProfileChange is an edit of a profile. A cleared display name falls back to the handle.
type ProfileChange struct {
	Handle, DisplayName, Bio, Gender, Area model.Change[string]
	BirthYear                              model.Change[int]
	Avatar                                 model.Change[id.ID]
	Custom                                 *custom.Patch
}

func (c ProfileChange) check(now time.Time) error {
	if c.Handle.Set && c.Handle.Value == nil {
		return fault.BadInput("handle", "handle cannot be cleared. Leave it out, or give a new one.")
	}
	if year := c.BirthYear.Value; year != nil && (*year < earliestBirthYear || *year > now.Year()) {
		return fault.BadInput("birthYear", "birthYear must be from %d to %d.", earliestBirthYear, now.Year())
	}
	return cmp.Or(
		checkGiven("bio", c.Bio, text.Characters(bioCharacters).Check),
		checkGiven("gender", c.Gender, text.Characters(genderCharacters).Check),
		checkGiven("area", c.Area, text.Characters(areaCharacters).Check),
	)
}

func checkDisplayName(field, name string) error {
	return text.Characters(displayNameCharacters).RequireName(field, name)
}

// validateProfile validates the fields, and then runs the operator's content check on them. It puts a new
// handle into plain letters. of is zero for a new account.
func (s *Service) validateProfile(ctx context.Context, of id.ID, c *ProfileChange) error {
	if err := c.check(s.shards.Now()); err != nil {
		return err
	}
	if err := s.validateNames(ctx, of, c); err != nil {
		return err
	}
	return s.config.Screen.Check(ctx, screen.Write("profile", of, map[string]*string{
		"handle": c.Handle.Value, "displayName": c.DisplayName.Value, "bio": c.Bio.Value, "gender": c.Gender.Value, "area": c.Area.Value,
	}).WithCustom(c.Custom.Written()))
}

// validateNames lets a user send their stored handle and display name again, although today's rules for new
// ones may be stricter than those under which they were stored.
func (s *Service) validateNames(ctx context.Context, of id.ID, c *ProfileChange) error {
	if refusal := checkGiven("displayName", c.DisplayName, checkDisplayName); refusal != nil {
		if of == 0 {
			return refusal
		}
		if stored, err := s.userRow(ctx, of); stored == nil || stored.DisplayName == nil || *stored.DisplayName != *c.DisplayName.Value {
			return cmp.Or(err, refusal)
		}
	}
	if c.Handle.Value == nil {
		return nil
	}
	wanted := *c.Handle.Value
	handle, refusal := text.NewHandle("handle", wanted)
	if refusal == nil && handle == wanted {
		return nil
	}
	if err := text.CheckHandle("handle", wanted); err != nil {
		return err
	}
	switch holder, err := s.holder(ctx, handleClaim(wanted)); {
	case err != nil || holder != nil && holder.ID == of:
		return err
	case refusal == nil && holder != nil:
		return handleClaim(wanted).errTaken(holder)
	}
	c.Handle.Value = &handle
	return refusal
}

func checkGiven(field string, change model.Change[string], check func(field, text string) error) error {
	if change.Value == nil {
		return nil
	}
	return check(field, *change.Value)
}

func (c ProfileChange) applyTo(update *ent.UserUpdate) *ent.UserUpdate {
	if c.Handle.Value != nil {
		update.SetHandle(*c.Handle.Value).SetHandleKey(searchKey(c.Handle.Value))
	}
	if c.DisplayName.Set || c.DisplayName.Value != nil {
		update.SetNameKey(searchKey(c.DisplayName.Value))
	}
	apply(c.DisplayName, update.SetDisplayName, update.ClearDisplayName)
	apply(c.Bio, update.SetBio, update.ClearBio)
	apply(c.Gender, update.SetGender, update.ClearGender)
	apply(c.Area, update.SetArea, update.ClearArea)
	apply(c.BirthYear, update.SetBirthYear, update.ClearBirthYear)
	return update
}

func apply[T any](change model.Change[T], set func(T) *ent.UserUpdate, unset func() *ent.UserUpdate) {
	if change.Value != nil {
		set(*change.Value)
	} else if change.Set {
		unset()
	}
}

// UpdateProfile makes the whole change or none of it. It fails with CONFLICT if
// the new handle is taken.
func (s *Service) UpdateProfile(ctx context.Context, of id.ID, change ProfileChange) error {
	if err := s.validateProfile(ctx, of, &change); err != nil {
		return err
	}
	var claims []claimKey
	if change.Handle.Set {
		claims = append(claims, handleClaim(*change.Handle.Value))
	}
	return s.changeUser(ctx, of, of, model.Active, claims, func(ctx context.Context, tx *outbox.Tx) (*ent.UserUpdate, error) {
		current, err := lockRow(ctx, tx, of)
		if err != nil {
			return nil, err
		}
		update := updateUser(tx, of)
		return update, change.applyLocked(ctx, tx, current, update)
	})
}

// applyLocked is applyTo, and also changes the avatar and the custom data, which depend on the locked row.
func (c ProfileChange) applyLocked(ctx context.Context, tx *outbox.Tx, current *ent.User, update *ent.UserUpdate) error {
	c.applyTo(update)
	c.rename(tx.Tx, *current)
	if c.Custom != nil {
		data, err := c.Custom.Apply(custom.Data(current.Custom))
		if err != nil {
			return err
		}
		update.SetCustom(data.Column())
	}
	switch {
	case !c.Avatar.Set:
		return nil
	case c.Avatar.Value != nil && *c.Avatar.Value == 0:
		return fault.Missing("upload of yours")
	}
	avatar := *cmp.Or(c.Avatar.Value, new(id.ID))
	update.SetAvatarID(int64(avatar))
	return media.ChangeAvatar(ctx, tx, current.ID, id.ID(current.AvatarID), avatar)
}
