package community

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

func errNotModerator() error {
	return fault.New(fault.Forbidden, "Only the community's moderators may do this.")
}

func errNotOwner() error {
	return fault.New(fault.Forbidden, "Only the community's owner may do this.")
}

// Invite lets a user join. If they have asked to, it approves their request.
func (s *Service) Invite(ctx context.Context, gate Gate, seat Seat) error {
	return s.admit(ctx, gate, seat, func(c *locked, viewer id.ID, in privacy.Place, user other, full error) error {
		switch status := c.status(user.id); {
		case !privacy.MayInvite(in):
			return fault.New(fault.Forbidden, "Only moderators may invite to this community, or any member if it is OPEN.")
		case !user.isFound():
			return fault.Missing("user")
		case !privacy.ListsUser(user.standing):
			return fault.New(fault.Forbidden, "You block this user. Unblock them first.")
		case status == model.Banned:
			return fault.New(fault.Forbidden, "This user cannot be invited to the community.")
		case status == model.Requested:
			return c.approve(viewer, user.id, full)
		case status == model.Outsider:
			c.setStatus(user.id, model.Invited)
			c.notices = append(c.notices, Notice{model.CommunityInvited, viewer, user.id})
		}
		return nil
	})
}

// Approve makes a member of a user who has asked to join.
func (s *Service) Approve(ctx context.Context, gate Gate, seat Seat) error {
	return s.admit(ctx, gate, seat, func(c *locked, viewer id.ID, in privacy.Place, user other, full error) error {
		switch status := c.status(user.id); {
		case !privacy.Moderates(in):
			return errNotModerator()
		case !privacy.Present(user.account), status != model.Requested && !status.IsMember():
			return fault.Missing("request to join")
		case status == model.Requested:
			return c.approve(viewer, user.id, full)
		}
		return nil
	})
}

// admit is changeOther for a rule that may add a member. It gives the rule the refusal for a user who is in too many
// communities, or nil.
func (s *Service) admit(ctx context.Context, gate Gate, seat Seat, rule func(c *locked, viewer id.ID, in privacy.Place, user other, full error) error) error {
	if _, err := gate.ViewerID(ctx); err != nil {
		return err
	}
	full, err := s.room(ctx, seat)
	if err != nil {
		return err
	}
	return s.changeOther(ctx, gate, seat, func(c *locked, viewer id.ID, in privacy.Place, user other) error {
		return rule(c, viewer, in, user, full)
	})
}

func (c *locked) approve(moderator, user id.ID, full error) error {
	if full == nil {
		c.setStatus(user, model.Member)
		c.notices = append(c.notices, Notice{model.CommunityJoinApproved, moderator, user})
	}
	return full
}

// Remove ends a user's membership, request or invitation, and bans them if ban is set. It lifts no ban.
func (s *Service) Remove(ctx context.Context, gate Gate, seat Seat, ban bool) error {
	return s.changeOther(ctx, gate, seat, func(c *locked, viewer id.ID, in privacy.Place, user other) error {
		status := c.status(user.id)
		switch unknown := user.checkKnown(c); {
		case !privacy.Moderates(in):
			return errNotModerator()
		case user.id == viewer:
			return fault.BadInput("userId", "userId is your own. Use leaveCommunity to leave.")
		case unknown != nil:
			return unknown
		case !privacy.MayRemove(in, status):
			return fault.New(fault.Forbidden, "Only the owner may remove a moderator, and nobody may remove the owner.")
		case ban:
			c.setStatus(user.id, model.Banned)
		case status != model.Banned:
			c.setStatus(user.id, model.Outsider)
		}
		return nil
	})
}

// Unban lets a user read and join as any outsider may.
func (s *Service) Unban(ctx context.Context, gate Gate, seat Seat) error {
	return s.changeOther(ctx, gate, seat, func(c *locked, _ id.ID, in privacy.Place, user other) error {
		if !privacy.Moderates(in) {
			return errNotModerator()
		}
		err := user.checkKnown(c)
		if err == nil && c.status(user.id) == model.Banned {
			c.setStatus(user.id, model.Outsider)
		}
		return err
	})
}

// SetRole changes a member's role. An owner who hands the community over becomes a moderator.
func (s *Service) SetRole(ctx context.Context, gate Gate, seat Seat, role model.CommunityRole) error {
	return s.changeOther(ctx, gate, seat, func(c *locked, viewer id.ID, in privacy.Place, user other) error {
		status, wanted := c.status(user.id), role.Status()
		switch {
		case privacy.Moderates(in) && status == model.Owner && wanted == model.Owner: // Perhaps the retry of a handover.
			c.tx.Stale(cache.Community.Of(c.row.ID), cache.Memberships.Of(viewer))
		case !privacy.Owns(in):
			return errNotOwner()
		case user.id == viewer:
			return fault.BadInput("userId", "A community needs an owner. Make another member its OWNER first.")
		case !status.IsMember() || !privacy.Present(user.account):
			return cmp.Or[error](user.checkKnown(c), fault.BadInput("userId", "userId names a user who is suspended, or is no member of the community."))
		case wanted == model.Owner:
			c.setStatus(viewer, model.Moderator)
			c.handOver(viewer, user.id)
		case wanted != status:
			c.setStatus(user.id, wanted)
			c.recordEdit(viewer)
		}
		return nil
	})
}
