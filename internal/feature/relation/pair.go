package relation

import (
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// Action is something that one user does to another.
type Action int

// The actions.
const (
	Follow Action = iota
	Unfollow
	RemoveFollower
	Block
	Unblock
	Mute
	Unmute
	HidePosts
	ShowPosts
	Accept
	Unfriend
	// request is what Follow becomes for a private account.
	request
)

// Side is what one user of a pair does to the other.
type Side struct {
	User id.ID `json:"user"`
	// Acts holds only Following, Requesting, Blocking, Hiding and Muting.
	Acts model.Standing `json:"acts"`
	// FollowedAt is the position of the follow or the request in both users' lists. A side that has
	// neither has one only as the mark of a friend request.
	FollowedAt id.ID `json:"followedAt"`
}

// Pair is the whole relation between two users. The side with the lower id comes first.
type Pair struct {
	Sides   [2]Side `json:"sides"`
	Version int     `json:"version"`
	// request is set only where the pair was read together with it. It is not part of an event.
	request FriendRequest
}

func emptyPair(a, b id.ID) Pair { return Pair{Sides: [2]Side{{User: min(a, b)}, {User: max(a, b)}}} }

func pairOf(row *ent.Pair) Pair {
	return Pair{Version: row.Version, Sides: [2]Side{
		{row.LowID, row.LowActs, row.LowFollowedAt},
		{row.HighID, row.HighActs, row.HighFollowedAt},
	}}
}

func (p *Pair) slot() id.Slot { return id.SlotOf(id.Pack([]id.ID{p.Sides[0].User, p.Sides[1].User})) }

// from returns the user's side and then the other.
func (p *Pair) from(user id.ID) (own, other *Side) {
	if p.Sides[0].User == user {
		return &p.Sides[0], &p.Sides[1]
	}
	return &p.Sides[1], &p.Sides[0]
}

// standing returns the user's standing towards the other. It leaves out whether the other has muted
// them, because nothing that the user sees may depend on that.
func (p *Pair) standing(user id.ID) model.Standing {
	own, other := p.from(user)
	standing := own.Acts
	if other.Acts.Has(model.Following) {
		standing |= model.FollowedBy
	}
	if other.Acts.Has(model.Requesting) {
		standing |= model.RequestedBy
	}
	if other.Acts.Has(model.Blocking) {
		standing |= model.BlockedBy
	}
	if other.Acts.Has(model.Hiding) {
		standing |= model.HiddenBy
	}
	return standing
}

// apply changes the pair as the action says. now is the list position of a new follow or request.
func (p *Pair) apply(actor id.ID, action Action, now id.ID) error {
	own, other := p.from(actor)
	if other.Acts.Has(model.Blocking) && action != Block && action != Unblock {
		return fault.Missing("user")
	}
	switch action {
	case Follow, request:
		if own.Acts.Has(model.Blocking) {
			return fault.New(fault.Forbidden, "You have blocked this user. Unblock them to follow them.")
		}
		if action == Follow {
			own.follow(now)
		} else if !own.Acts.HasAny(followOrRequest) {
			own.Acts, own.FollowedAt = own.Acts|model.Requesting, now
		}
	case Accept:
		if !other.Acts.HasAny(followOrRequest) {
			return fault.Missing("follow request")
		}
		other.follow(now)
	case Unfollow:
		own.unfollow()
	case RemoveFollower:
		other.unfollow()
	case Unfriend:
		p.unfriend(actor)
	case Block:
		own.unfollow()
		other.unfollow()
		own.Acts |= model.Blocking
	case Unblock:
		own.Acts &^= model.Blocking
	case Mute:
		own.Acts |= model.Muting
	case Unmute:
		own.Acts &^= model.Muting
	case HidePosts:
		own.Acts |= model.Hiding
	case ShowPosts:
		own.Acts &^= model.Hiding
	}
	return nil
}

// followOrRequest matches a follow or a request for one. Both count towards MaxFollowing.
const followOrRequest = model.Following | model.Requesting

func (s *Side) follow(now id.ID) {
	if !s.Acts.Has(model.Following) {
		s.Acts, s.FollowedAt = s.Acts&^followOrRequest|model.Following, now
	}
}

func (s *Side) unfollow() { s.Acts, s.FollowedAt = s.Acts&^followOrRequest, 0 }

// since returns FollowedAt if the side's Acts include act, and otherwise zero.
func (s *Side) since(act model.Standing) id.ID {
	if s.Acts.Has(act) {
		return s.FollowedAt
	}
	return 0
}

// copyFor returns the user's copy of the pair, which is stored in the user's slot.
func (p *Pair) copyFor(user id.ID) *ent.Relation {
	own, other := p.from(user)
	row := &ent.Relation{
		OwnerID: user, OtherID: other.User, Slot: user.Slot(), Version: p.Version,
		Standing:    p.standing(user),
		FollowingAt: own.since(model.Following), FollowerAt: other.since(model.Following), RequesterAt: other.since(model.Requesting),
	}
	if row.Standing.Has(model.Friends) {
		row.FriendAt = max(own.FollowedAt, other.FollowedAt)
	}
	return row
}
