package relation

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

const (
	greetingCharacters = 100
	// declineHolds is how long after a request its sender cannot undo a decline by asking again.
	declineHolds = 24 * time.Hour
)

// Befriending is the event of a friend request that was made or accepted. It is not part of Changed, because a
// worker of the first release would turn that into a notification which its own server cannot show.
const Befriending outbox.Topic[FriendNews] = "relation.befriending"

// FriendNews is the payload of Befriending. Other is the user to notify.
type FriendNews struct {
	Actor id.ID                  `json:"actor"`
	Other id.ID                  `json:"other"`
	Kind  model.NotificationKind `json:"kind"`
	// At is an id from the time of the action.
	At id.ID `json:"at"`
}

// RequestFriend asks the other user to be the viewer's friend, and is safe to repeat. If they have asked the
// viewer already, it accepts their request. A greeting replaces that of the viewer's open request.
func (s *Service) RequestFriend(ctx context.Context, gate Gate, other id.ID, greeting *string) error {
	between, err := findParties(ctx, gate, other, false)
	if err != nil {
		return err
	}
	written := *cmp.Or(greeting, new(""))
	if err := text.Characters(greetingCharacters).Check("greeting", written); err != nil {
		return err
	}
	if text.IsBlank(written) {
		written = ""
	}
	if err := s.screen.Check(ctx, screen.Write("greeting", between.actor, map[string]*string{"greeting": &written})); err != nil {
		return err
	}
	return s.changeWithinLimits(ctx, between, func(p *Pair, now id.ID) error { return p.requestFriend(between.actor, written, now) })
}

// AcceptFriend makes the viewer and a user who has asked follow each other. It succeeds again for friends.
func (s *Service) AcceptFriend(ctx context.Context, gate Gate, other id.ID) error {
	between, err := findParties(ctx, gate, other, false)
	if err != nil {
		return err
	}
	return s.changeWithinLimits(ctx, between, func(p *Pair, now id.ID) error { return p.acceptFriend(between.actor, now) })
}

// changeWithinLimits is change for an edit that may make friends, which needs room for a follow on both sides.
func (s *Service) changeWithinLimits(ctx context.Context, between parties, edit func(p *Pair, now id.ID) error) error {
	actor, other := between.actor, between.other.ID
	if lacksRoom(between.circle, other) {
		return errAtLimit()
	}
	theirs, err := s.Circles.One(ctx, s.cache.Snapshot(), other)
	if err != nil {
		return err
	}
	otherLacksRoom := lacksRoom(*theirs, actor)
	_, err = s.change(ctx, actor, other, func(p *Pair, now id.ID) error {
		err := edit(p, now)
		if err == nil && otherLacksRoom && p.areFriends() {
			return fault.TooMuch("", MaxFollowing, "That user follows %d accounts, which is the most. They must unfollow one first.", MaxFollowing)
		}
		return err
	})
	return err
}

func (p *Pair) areFriends() bool { return p.standing(p.Sides[0].User).Has(model.Friends) }

func (p *Pair) requestFriend(actor id.ID, greeting string, now id.ID) error {
	own, other := p.from(actor)
	switch {
	case other.Acts.Has(model.Blocking):
		return fault.Missing("user")
	case own.Acts.Has(model.Blocking):
		return fault.New(fault.Forbidden, "You have blocked this user. Unblock them to send them a friend request.")
	case p.areFriends():
	case p.request.Sender == other.User: // Even if it was declined, since its sender still waits for an answer.
		p.makeFriends(now)
	case p.request.Sender == actor && !p.request.declined:
		p.request.Greeting = cmp.Or(greeting, p.request.Greeting)
	case p.request.Sender == actor && now.Time().Sub(p.request.madeAt.Time()) < declineHolds: // It may be a mere retry.
	default:
		p.request = FriendRequest{Sender: actor, Greeting: greeting, madeAt: now}
	}
	return nil
}

func (p *Pair) acceptFriend(actor, now id.ID) error {
	_, other := p.from(actor)
	switch {
	case other.Acts.Has(model.Blocking):
		return fault.Missing("user")
	case !p.areFriends() && !p.request.AwaitsAnswerOf(actor):
		return fault.Missing("friend request")
	}
	p.makeFriends(now)
	return nil
}

func (p *Pair) makeFriends(now id.ID) {
	p.Sides[0].follow(now)
	p.Sides[1].follow(now)
}

// unfriend ends both follows, withdraws the actor's request and declines the other user's.
func (p *Pair) unfriend(actor id.ID) {
	own, other := p.from(actor)
	if p.request.Sender == other.User {
		p.request.Greeting, p.request.declined = "", true
	} else {
		p.request = FriendRequest{}
	}
	own.unfollow()
	other.unfollow()
}

// friendNews returns the notification that the other user gets about a friend request, or "" if there is none.
// A recipient accepts by whatever action makes the two friends, even a plain follow.
func friendNews(actor id.ID, before, after Pair) model.NotificationKind {
	switch earlier := before.openRequest(); {
	case after.areFriends() && earlier.exists() && earlier.Sender != actor:
		return model.FriendAccepted
	case after.request.exists() && after.request.madeAt != earlier.madeAt:
		return model.FriendRequested
	default:
		return ""
	}
}
