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

// MaxFollowing is how many accounts one user may follow. Follows that race may
// pass it by a few.
const MaxFollowing = 5000

// Changed is the event of every action, also of one that changed nothing.
const Changed outbox.Topic[Change] = "relation.changed"

// Change is a pair after an action.
type Change struct {
	Pair Pair `json:"pair"`
	// Follower and Followed are set if the action began a follow.
	Follower id.ID `json:"follower,omitempty"`
	Followed id.ID `json:"followed,omitempty"`
}

// Gate is the acting user's sight.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	// Exists reports whether there is such a user, even one who blocks the viewer.
	Exists(ctx context.Context, user id.ID) (bool, error)
	Circle(context.Context) (Circle, error)
}

// Act does the action to the other user, and may be repeated. A user who blocks
// the actor is NOT_FOUND, except to Block and Unblock.
func (s *Service) Act(ctx context.Context, gate Gate, action Action, other id.ID) error {
	actor, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	if other == actor {
		return errOneself()
	}
	if exists, err := gate.Exists(ctx, other); !exists {
		return cmp.Or[error](err, fault.Missing("user"))
	}
	circle, err := gate.Circle(ctx)
	if err != nil {
		return err
	}
	atLimit := action == Follow && circle.following() >= MaxFollowing
	between := strangers(actor, other)
	return s.outbox.Write(ctx, between.slot(), func(ctx context.Context, tx *outbox.Tx) error {
		return act(ctx, tx, between, actor, action, atLimit)
	})
}

func act(ctx context.Context, tx *outbox.Tx, between Pair, actor id.ID, action Action, atLimit bool) error {
	before, err := lockPair(ctx, tx.Tx, between)
	if err != nil {
		return err
	}
	change := Change{Pair: before}
	if err := change.Pair.apply(actor, action, tx.NewID()); err != nil {
		return err
	}
	if change.Pair != before {
		if action == Follow {
			if atLimit {
				return errAtLimit()
			}
			_, other := before.from(actor)
			change.Follower, change.Followed = actor, other.User
		}
		change.Pair.Version++
		if err := savePair(ctx, tx.Tx, change.Pair); err != nil {
			return err
		}
	}
	Changed.Emit(tx, change)
	for _, side := range between.Sides {
		tx.Stale(cache.FollowCounts.Of(side.User))
		// A fan who comes or goes is in no circle, and must not cost a famous user
		// their inbox. An action that changed nothing may be any action's retry.
		if change.Pair == before || max(before.standing(side.User), change.Pair.standing(side.User)) > model.FollowedBy {
			tx.Stale(cache.Circle.Of(side.User))
		}
	}
	return nil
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
