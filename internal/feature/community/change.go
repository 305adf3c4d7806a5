package community

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/outbox"
)

const (
	changesPerCommit = 500
	// moderatorsTold is how many moderators hear of a request to join, beside the owner.
	moderatorsTold = 100
)

// Noticed is the event of invitations, requests to join and approvals.
const Noticed outbox.Topic[Notices] = "community.noticed"

// Notices is the payload of Noticed.
type Notices struct {
	Community id.ID     `json:"community"`
	Notices   []Notice  `json:"notices"`
	At        time.Time `json:"at"`
}

// Notice is something that a user is to be told. The recipient of a request to join is zero: it is for
// those whom Deciders returns.
type Notice struct {
	Kind      model.NotificationKind `json:"kind"`
	Actor     id.ID                  `json:"actor"`
	Recipient id.ID                  `json:"recipient,omitempty"`
}

// Deciders returns the owner and the longest-standing moderators.
func (s *Service) Deciders(ctx context.Context, of id.ID) (users []id.ID, err error) {
	for _, status := range []model.MemberStatus{model.Owner, model.Moderator} {
		rows, err := longestStanding(ctx, s.shards.For(of.Slot()), of, status, moderatorsTold)
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			users = append(users, row.User)
		}
	}
	return users, nil
}

// change is one user's request to change a membership: their own, or another's.
type change struct {
	actor, subject id.ID
	// apply judges the request and carries it out. It changes nothing if it refuses. A refusal fails this change
	// alone, and err fails the transaction.
	apply   func(ctx context.Context, c *locked) (refusal, err error)
	refusal error
}

// change shares a commit with the community's other changes, so that its row is locked once for each batch, however
// many users join at the same time.
func (s *Service) change(ctx context.Context, target id.ID, wanted *change) error {
	if err := s.changes.Do(ctx, target, wanted); err != nil {
		return err
	}
	return wanted.refusal
}

func (s *Service) commitChanges(ctx context.Context, target id.ID, changes []*change) error {
	users := make([]id.ID, 0, 2*len(changes))
	for _, wanted := range changes {
		users = append(users, wanted.actor, wanted.subject)
	}
	return s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		c, err := lock(ctx, tx, target, users...)
		if err != nil {
			return err
		}
		for _, wanted := range changes {
			if wanted.refusal, err = wanted.apply(ctx, c); err != nil {
				return err
			}
			// Even a refusal may answer the retry of a change whose invalidation is still owed. But a stranger must not be
			// able to make every server load a user's memberships again.
			if wanted.refusal == nil || wanted.actor == wanted.subject || privacy.Moderates(c.place(wanted.actor)) {
				tx.Stale(cache.Memberships.Of(wanted.subject))
			}
		}
		c.save()
		return nil
	})
}

// changeAs runs a rule that needs no further reads, if the community exists for the actor.
func (s *Service) changeAs(ctx context.Context, target, actor, subject id.ID, rule func(c *locked, actor privacy.Place) error) error {
	return s.change(ctx, target, &change{actor: actor, subject: subject, apply: func(_ context.Context, c *locked) (refusal, err error) {
		if in := c.place(actor); privacy.FindsCommunity(in) {
			return rule(c, in), nil
		}
		return errMissing(), nil
	}})
}

// room is checkRoom for a change that may turn out not to add a member. It returns the refusal apart from a failure.
func (s *Service) room(ctx context.Context, seat Seat) (refusal, err error) {
	if err = s.checkRoom(ctx, seat); fault.Is(err, fault.LimitExceeded) {
		return err, nil
	}
	return nil, err
}

// Join makes the viewer a member of an OPEN community, or of one that has invited them. Otherwise it asks to join.
func (s *Service) Join(ctx context.Context, gate Gate, target id.ID) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	full, err := s.room(ctx, Seat{target, viewer})
	if err != nil {
		return err
	}
	return s.changeAs(ctx, target, viewer, viewer, func(c *locked, in privacy.Place) error {
		switch {
		case in.Status == model.Banned:
			return fault.New(fault.Forbidden, "You are banned from this community.")
		case in.Status.IsMember(), in.Status == model.Requested && c.row.Access != model.AccessOpen: // An import can leave a request in an OPEN one.
		case full != nil:
			return full
		case in.Status == model.Invited, c.row.Access == model.AccessOpen:
			c.setStatus(viewer, model.Member)
		default:
			c.setStatus(viewer, model.Requested)
			c.notices = append(c.notices, Notice{Kind: model.CommunityJoinRequested, Actor: viewer})
		}
		return nil
	})
}

// Leave ends the viewer's membership, request or invitation. A ban stays.
func (s *Service) Leave(ctx context.Context, gate Gate, target id.ID) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	return s.change(ctx, target, &change{actor: viewer, subject: viewer, apply: func(ctx context.Context, c *locked) (refusal, err error) {
		// A request can be withdrawn even after the community has become secret.
		switch in := c.place(viewer); {
		case c.row.Deleted, !privacy.FindsCommunity(in) && in.Status != model.Requested:
			return errMissing(), nil
		case in.Status == model.Banned:
			return nil, nil
		}
		return nil, c.leave(ctx, viewer, viewer)
	}})
}

// leave makes the user an outsider. An owner is succeeded by the longest-standing moderator, or else member. A
// community that loses its last member is deleted. actor is zero in an erasure.
func (c *locked) leave(ctx context.Context, actor, user id.ID) error {
	wasOwner := privacy.Owns(c.place(user))
	c.setStatus(user, model.Outsider)
	if !wasOwner {
		return nil
	}
	c.flush()
	for _, status := range []model.MemberStatus{model.Moderator, model.Member} {
		heirs, err := longestStanding(ctx, c.tx.DB, c.row.ID, status, 1)
		if err != nil {
			return err
		}
		if len(heirs) > 0 {
			c.learn(heirs)
			c.handOver(actor, heirs[0].User)
			return nil
		}
	}
	c.delete(actor)
	return nil
}

func (c *locked) handOver(actor, heir id.ID) {
	c.setStatus(heir, model.Owner)
	c.row.OwnerID = heir
	c.recordEdit(actor)
}

// Mute sets whether the community's posts are left out of the viewer's feed.
func (s *Service) Mute(ctx context.Context, gate Gate, target id.ID, muted bool) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	return s.changeAs(ctx, target, viewer, viewer, func(c *locked, in privacy.Place) error {
		if !privacy.TakesPart(in) {
			return ErrNotMember()
		}
		in.Muted = muted
		c.current[viewer] = in.Membership
		return nil
	})
}

// other is the user whom a change is about, as the actor knows them.
type other struct {
	id       id.ID
	standing model.Standing
	// account is nil if there is no such user.
	account *model.User
}

// isFound reports whether the user exists for the actor outside the community.
func (o other) isFound() bool { return privacy.Present(o.account) && privacy.FindsUser(o.standing) }

// checkKnown fails with NOT_FOUND unless the actor finds the user, or knows of them from the community's own lists.
func (o other) checkKnown(c *locked) error {
	if o.isFound() || c.status(o.id) != model.Outsider && o.account != nil && o.account.State != model.Deleted {
		return nil
	}
	return fault.Missing("user")
}

// changeOther runs a rule about another user than the viewer.
func (s *Service) changeOther(ctx context.Context, gate Gate, seat Seat, rule func(c *locked, viewer id.ID, in privacy.Place, user other) error) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	account, err := gate.Account(ctx, seat.User)
	circle, circleErr := gate.Circle(ctx)
	if err = cmp.Or(err, circleErr); err != nil {
		return err
	}
	return s.changeAs(ctx, seat.Community, viewer, seat.User, func(c *locked, in privacy.Place) error {
		return rule(c, viewer, in, other{seat.User, circle[seat.User], account})
	})
}
