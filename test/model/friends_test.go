package model

import (
	"strings"

	"github.com/rivo/uniseg"
	"github.com/tidwall/gjson"
)

// blockedWord is the one word that the content check refuses.
const blockedWord = "balderdash"

// friendRequest is a request that its sender still takes for open.
type friendRequest struct {
	rank, hour int
	greeting   value
	declined   bool
}

// awaited returns the user's request if it awaits the viewer's answer, or nil.
func (v *viewer) awaited(from *user) *friendRequest {
	if request := v.friendRequests[pair{from, v.me}]; request != nil && !request.declined {
		return request
	}
	return nil
}

func (v *viewer) friendRequestRank(from *user) int {
	if request := v.awaited(from); request != nil {
		return request.rank
	}
	return 0
}

// friendship returns the fields of Relationship that are about friend requests and remarks.
func (v *viewer) friendship(u *user) fields {
	out := pair{v.me, u}
	shown := fields{"friendRequested": v.friendRequests[out] != nil, "friendRequestedBy": false, "greeting": nil, "remark": unless(v.remarks[out] == "", v.remarks[out])}
	if request := v.awaited(u); request != nil {
		shown["friendRequestedBy"], shown["greeting"] = true, request.greeting
	}
	return shown
}

// matchesRemark reports whether a search of the owner's list finds a user by the viewer's remark.
func (v *viewer) matchesRemark(owner, u *user, search string) bool {
	return owner == v.me && strings.Contains(folded(v.remarks[pair{v.me, u}]), folded(search))
}

// befriend carries out requestFriend, acceptFriend, unfriend or setRemark.
func (v *viewer) befriend(mutation string, args gjson.Result) value {
	other := find(v, v.users, args.Get("userId").Str, v.findsUser)
	out, in := pair{v.me, other}, pair{other, v.me}
	switch {
	case other == nil:
		return notFound
	case other == v.me:
		return badInput
	case uniseg.GraphemeClusterCount(args.Get("greeting").Str) > 100, uniseg.GraphemeClusterCount(args.Get("remark").Str) > 50:
		return limitExceeded
	case args.Get("greeting").Str == blockedWord:
		return contentRejected
	case mutation == "setRemark":
		v.remarks[out] = args.Get("remark").Str
	case mutation == "unfriend":
		if request := v.friendRequests[in]; request != nil {
			request.declined = true
		}
		delete(v.friendRequests, out)
		v.unfollow(out)
		v.unfollow(in)
	case v.friendOf(other):
	case mutation == "acceptFriend" && v.awaited(other) == nil:
		return notFound
	case v.blocks[out] > 0:
		return forbidden
	case v.friendRequests[in] != nil:
		for _, p := range where([]pair{out, in}, func(p pair) bool { return v.follows[p] == 0 }) {
			v.move(p, v.tick())
		}
		v.announceFollow("", other)
	default:
		v.requestFriend(other, args.Get("greeting").Value())
	}
	return v.user(other)
}

func (v *viewer) requestFriend(other *user, greeting value) {
	if open := v.friendRequests[pair{v.me, other}]; open == nil || open.declined && v.hours-open.hour >= 24 {
		v.friendRequests[pair{v.me, other}] = &friendRequest{rank: v.tick(), hour: v.hours, greeting: greeting}
		v.notifyAgain(cause{kind: "FRIEND_REQUESTED", to: other})
	} else if greeting != nil {
		open.greeting = greeting
	}
}

// announceFollow notifies the other user of a follow between the two that the viewer has just brought about. If
// that makes them friends it ends any friend request, and counts as accepting one that the other user sent.
func (v *viewer) announceFollow(kind string, other *user) {
	if v.friendOf(other) && v.friendRequests[pair{other, v.me}] != nil {
		v.notifyAgain(cause{kind: "FRIEND_ACCEPTED", to: other})
	} else {
		v.notify(cause{kind: kind, to: other})
	}
	if v.friendOf(other) {
		v.endFriendRequests(v.me, other)
	}
}

func (n *network) endFriendRequests(a, b *user) {
	delete(n.friendRequests, pair{a, b})
	delete(n.friendRequests, pair{b, a})
}

// lookup is a call of matchContacts that was answered.
type lookup struct {
	by            *user
	hour, numbers int
}

func (v *viewer) matchContacts(phones []gjson.Result) value {
	spent := len(phones)
	for _, earlier := range where(v.lookups, func(l lookup) bool { return l.by == v.me && v.hours-l.hour < 24 }) {
		spent += earlier.numbers
	}
	switch {
	case len(phones) > 1000:
		return limitExceeded
	case spent > 5000:
		return rateLimited
	}
	v.lookups = append(v.lookups, lookup{v.me, v.hours, len(phones)})
	return mapped(phones, func(phone gjson.Result) value {
		u := first(v.users, func(u *user) bool { return u.phone == phone.Str && u.findable && v.listsUser(u) })
		return unless(u == nil, v.user(u))
	})
}
