package relation

import (
	"cmp"
	"context"
	"errors"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pair"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// MaxFollowing is how many accounts one user may follow or have asked to. Follows that race may
// pass it by a few.
const MaxFollowing = 5000

// Changed is the event of an action that changed a pair.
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
	Circle(context.Context) (model.Circle, error)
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
	if action == Follow && !circle[other].HasAny(wanting|model.Blocking|model.BlockedBy) && countFollowing(circle) >= MaxFollowing {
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

// change lets edit alter the locked pair. now is an id with which to order a new follow. An edit
// that changes nothing stores nothing, so repeating one costs the other user nothing.
func (s *Service) change(ctx context.Context, actor, other id.ID, edit func(p *Pair, now id.ID) error) (change Change, err error) {
	between, before := strangers(actor, other), Pair{}
	err = s.outbox.Write(ctx, between.slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		now, trial := tx.NewID(), between
		needsRow := edit(&trial, now) == nil && trial != between
		if before, err = lockPair(ctx, tx.Tx, between, needsRow); err != nil {
			return err
		}
		change = Change{Pair: before}
		if err := edit(&change.Pair, now); err != nil || change.Pair == before {
			return err
		}
		change.News = news(before.standing(actor), change.Pair.standing(actor))
		if change.News != "" {
			change.Actor, change.Other = actor, other
		}
		change.Pair.Version++
		staleSides(tx, before, change.Pair)
		Changed.Emit(tx, change)
		recordActs(tx, before, change.Pair)
		return savePair(ctx, tx.Tx, change.Pair)
	})
	if err == nil && change.Pair == before && before.Version > 0 {
		err = s.finishEarlier(ctx, before)
	}
	return change, err
}

// finishEarlier is for an action that changed nothing. It may be the retry of one whose copies
// or invalidations are still to come, and must not answer before them.
func (s *Service) finishEarlier(ctx context.Context, p Pair) error {
	owed, unfinished, err := Changed.Unfinished(ctx, s.outbox, p.slot(), func(c Change) bool { return c.Pair.key() == p.key() })
	if err != nil {
		return err
	}
	// An event that is gone may have left its invalidation as an errand, and an import copies its pairs without an event.
	low, high := p.Sides[0].User, p.Sides[1].User
	errands, errandsErr := s.shards.HasPendingInvalidations(ctx, p.slot())
	copies, err := shard.GatherBy(ctx, s.shards, []key{{low, high}, {high, low}}, key.copySlot, shard.MaxKeys, readCopies)
	if err = cmp.Or(errandsErr, err); err != nil {
		return err
	}
	behind := len(copies) < 2 || min(copies[0].Version, copies[1].Version) < p.Version
	if errands || behind && !unfinished {
		owed = cache.Stale(cache.FollowCounts.Of(low), cache.FollowCounts.Of(high), cache.Circle.Of(low), cache.Circle.Of(high))
	}
	ctx = context.WithoutCancel(ctx)
	if behind {
		err = s.copyPair(ctx, Change{Pair: p})
	}
	if len(owed) == 0 {
		return err
	}
	return errors.Join(err, s.cache.Deliver(ctx, p.slot(), owed))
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

// recordActs records the follows and blocks that began or ended, on either side.
func recordActs(tx *outbox.Tx, before, after Pair) {
	for n, side := range after.Sides {
		other := id.User.Of(after.Sides[1-n].User)
		began, ended := side.Acts&^before.Sides[n].Acts, before.Sides[n].Acts&^side.Acts
		if began.Has(model.Following) {
			tx.Record(model.FollowCreated, side.User, other)
		}
		if ended.Has(model.Following) {
			tx.Record(model.FollowDeleted, side.User, other)
		}
		if began.Has(model.Blocking) {
			tx.Record(model.BlockCreated, side.User, other)
		}
		if ended.Has(model.Blocking) {
			tx.Record(model.BlockDeleted, side.User, other)
		}
	}
}

func staleSides(tx *outbox.Tx, before, after Pair) {
	for _, side := range before.Sides {
		tx.Stale(cache.FollowCounts.Of(side.User))
		// A fan who comes or goes is in no circle, and must not cost a famous user
		// their inbox. Nor must being muted, which changes nothing on that side.
		if was, is := before.standing(side.User), after.standing(side.User); was != is && max(was, is) > model.Fan {
			tx.Stale(cache.Circle.Of(side.User))
		}
	}
}

func errOneself() error { return fault.BadInput("userId", "userId is your own. Name another user.") }

func errAtLimit() error {
	return fault.TooMuch("", MaxFollowing, "You follow %d accounts, which is the most. Unfollow one first.", MaxFollowing)
}

// lockPair returns strangers if the pair has no row. An absent row has no lock, so a caller who
// is going to change strangers has it made first.
func lockPair(ctx context.Context, tx *shard.Tx, between Pair, needsRow bool) (Pair, error) {
	if needsRow {
		made, err := tx.InsertNew(ctx, shard.Insert(tx, between.row()))
		if err != nil || made == 1 {
			return between, err
		}
	}
	row, err := tx.Pair.Query().Where(pair.Slot(tx.Slot), pair.LowID(between.Sides[0].User), pair.HighID(between.Sides[1].User), shard.Locked).Only(ctx)
	if err != nil {
		return between, ent.MaskNotFound(err)
	}
	return pairOf(row), nil
}

func (p *Pair) row() *ent.Pair {
	low, high := p.Sides[0], p.Sides[1]
	return &ent.Pair{
		LowID: low.User, HighID: high.User, Version: p.Version,
		LowActs: low.Acts, HighActs: high.Acts, LowFollowedAt: low.FollowedAt, HighFollowedAt: high.FollowedAt,
	}
}

func savePair(ctx context.Context, tx *shard.Tx, p Pair) error {
	low, high := p.Sides[0], p.Sides[1]
	return tx.Pair.Update().Where(pair.Slot(tx.Slot), pair.LowID(low.User), pair.HighID(high.User)).SetVersion(p.Version).
		SetLowActs(low.Acts).SetLowFollowedAt(low.FollowedAt).SetHighActs(high.Acts).SetHighFollowedAt(high.FollowedAt).Exec(ctx)
}
