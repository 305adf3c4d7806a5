package relation

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/pair"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/shard"
)

// MaxFollowing is how many accounts one user may follow or have asked to. Follows that race may
// pass it by a few.
const MaxFollowing = 5000

// Changed is the event of every action, also of one that changed nothing.
const Changed outbox.Topic[Change] = "relation.changed"

// Change is a pair after an action.
type Change struct {
	Pair Pair `json:"pair"`
	// Actor, Other and News are set if the action is one that Other is told of.
	Actor id.ID                  `json:"actor,omitempty"`
	Other id.ID                  `json:"other,omitempty"`
	News  model.NotificationKind `json:"news,omitempty"`
}

// Gate is the acting user's sight.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// Account returns a user as stored, even one who blocks the viewer, or nil.
	Account(ctx context.Context, user id.ID) (*model.User, error)
	Circle(context.Context) (Circle, error)
}

// Act does the action to the other user, and may be repeated. A user who blocks
// the actor, or is suspended, is NOT_FOUND, except to Block and Unblock.
func (s *Service) Act(ctx context.Context, gate Gate, action Action, other id.ID) error {
	actor, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	if other == actor {
		return errOneself()
	}
	target, err := gate.Account(ctx, other)
	if target == nil || target.State == model.Deleted || target.State == model.Suspended && action != Block && action != Unblock {
		return cmp.Or[error](err, fault.Missing("user"))
	}
	circle, err := gate.Circle(ctx)
	if err != nil {
		return err
	}
	if action == Follow && !circle[other].HasAny(wanting|model.Blocking|model.BlockedBy) && circle.following() >= MaxFollowing {
		return errAtLimit()
	}
	if action == Follow && target.IsPrivate {
		action = request
	}
	change, err := s.change(ctx, actor, other, func(p *Pair, now id.ID) error { return p.apply(actor, action, now) })
	if err == nil && change.News == model.Followed {
		return s.demoteIfPrivate(ctx, change)
	}
	return err
}

// change lets edit alter the locked pair. now is an id with which to order a new follow.
func (s *Service) change(ctx context.Context, actor, other id.ID, edit func(p *Pair, now id.ID) error) (change Change, err error) {
	between := strangers(actor, other)
	err = s.outbox.Write(ctx, between.slot(), func(ctx context.Context, tx *outbox.Tx) error {
		before, err := lockPair(ctx, tx.Tx, between)
		if err != nil {
			return err
		}
		change = Change{Pair: before}
		if err := edit(&change.Pair, tx.NewID()); err != nil {
			return err
		}
		if change.News = news(before.standing(actor), change.Pair.standing(actor)); change.News != "" {
			change.Actor, change.Other = actor, other
		}
		staleSides(tx, before, change.Pair)
		if change.Pair != before {
			change.Pair.Version++
			err = savePair(ctx, tx.Tx, change.Pair)
		}
		Changed.Emit(tx, change)
		return err
	})
	return change, err
}

func news(before, after model.Standing) model.NotificationKind {
	switch after &^ before {
	case model.Following:
		return model.Followed
	case model.Requesting:
		return model.FollowRequested
	case model.FollowedBy:
		return model.FollowAccepted
	default:
		return ""
	}
}

func staleSides(tx *outbox.Tx, before, after Pair) {
	for _, side := range before.Sides {
		tx.Stale(cache.FollowCounts.Of(side.User))
		// A fan who comes or goes is in no circle, and must not cost a famous user
		// their inbox. An action that changed nothing may be any action's retry.
		if after == before || max(before.standing(side.User), after.standing(side.User)) > model.Fan {
			tx.Stale(cache.Circle.Of(side.User))
		}
	}
}

func errOneself() error { return fault.BadInput("userId", "userId is your own. Name another user.") }

func errAtLimit() error {
	return fault.TooMuch("", MaxFollowing, "You follow %d accounts, which is the most. Unfollow one first.", MaxFollowing)
}

// lockPair first makes the row if there is none, since an absent row has no lock.
func lockPair(ctx context.Context, tx *shard.Tx, between Pair) (Pair, error) {
	low, high := between.Sides[0].User, between.Sides[1].User
	made, err := tx.InsertNew(ctx, tx.SQL().Insert(pair.Table).Columns(pair.Columns...).Values(between.values()...))
	if err != nil || made == 1 {
		return between, err
	}
	row, err := tx.Pair.Query().Where(pair.Slot(tx.Slot), pair.LowID(low), pair.HighID(high), shard.Locked).Only(ctx)
	if err != nil {
		return Pair{}, err
	}
	return pairOf(row), nil
}

// values are in the order of pair.Columns.
func (p *Pair) values() []any {
	low, high := p.Sides[0], p.Sides[1]
	return []any{low.User, high.User, p.slot(), p.Version, low.Acts, high.Acts, low.FollowedAt, high.FollowedAt}
}

func savePair(ctx context.Context, tx *shard.Tx, p Pair) error {
	low, high := p.Sides[0], p.Sides[1]
	return tx.Pair.Update().Where(pair.Slot(tx.Slot), pair.LowID(low.User), pair.HighID(high.User)).SetVersion(p.Version).
		SetLowActs(low.Acts).SetLowFollowedAt(low.FollowedAt).SetHighActs(high.Acts).SetHighFollowedAt(high.FollowedAt).Exec(ctx)
}
