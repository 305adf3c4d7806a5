package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/test/kit"
)

const (
	audienceListInFull = `{ id name members { nodes { id } } }`

	requestFriend      = `mutation($id: ID!, $greeting: String) { requestFriend(userId: $id, greeting: $greeting) ` + userInFull + ` }`
	setRemark          = `mutation($id: ID!, $remark: String) { setRemark(userId: $id, remark: $remark) ` + userInFull + ` }`
	createAudienceList = `mutation($name: String!, $ids: [ID!]!, $key: String) { createAudienceList(name: $name, userIds: $ids, idempotencyKey: $key) ` + audienceListInFull + ` }`
	updateAudienceList = `mutation($id: ID!, $name: String, $add: [ID!], $remove: [ID!]) { updateAudienceList(id: $id, name: $name, add: $add, remove: $remove) ` + audienceListInFull + ` }`

	readAudienceLists = `{ viewer { audienceLists ` + audienceListInFull + ` } }`
	readContacts      = `query($phones: [String!]!) { matchContacts(phones: $phones) { id } }`
)

// openFriends gives one user an audience list, and sends one friend request.
func (r *run) openFriends() {
	s := r.scene()
	r.settle(r.drawAudienceList(&s))
	r.settle(r.drawFriendRequest(&s))
}

// drawFriends draws an operation on friend requests, remarks or audience lists.
func (r *run) drawFriends(s *scene) request {
	isAsked := func(p pair) bool { return r.friendRequests[pair{p.to, p.from}] != nil }
	switch roll := r.dice.IntN(20); {
	case roll < 6:
		return r.drawFriendRequest(s)
	case roll < 9:
		return r.relation("acceptFriend", isAsked)(s)
	case roll < 11:
		return r.relation("unfriend", isAsked)(s)
	case roll == 11:
		return r.relation(pick(r, []string{"unfriend", "block"}), func(p pair) bool { return r.friendRequests[p] != nil })(s)
	case roll == 12:
		return r.relation("unfriend", func(p pair) bool { return r.as(p.from).friendOf(p.to) })(s)
	case roll < 15:
		q := r.relation("setRemark", func(p pair) bool { return r.follows[p] > 0 })(s)
		q.document, q.vars["remark"] = setRemark, pick(r, []value{"Old Chum", "Old Chum", "Old Chum", strings.Repeat("é", 50+r.dice.IntN(2)), nil})
		return q
	default:
		return r.drawAudienceList(s)
	}
}

func (r *run) drawFriendRequest(s *scene) request {
	q := r.relation("requestFriend", pick(r, []func(pair) bool{
		func(p pair) bool { return !r.as(p.from).friendOf(p.to) },
		func(p pair) bool { return r.friendRequests[p] != nil || r.friendRequests[pair{p.to, p.from}] != nil },
	}))(s)
	q.document, q.vars["greeting"] = requestFriend, pick(r, []value{r.text(), r.text(), r.text(), r.text(), blockedWord, strings.Repeat("é", 100+r.dice.IntN(2)), nil})
	return q
}

func (r *run) drawAudienceList(s *scene) request {
	someUsers := func() []string { return ids(some(r, r.activeUsers())) }
	if len(r.audienceLists) == 0 || r.chance(25) {
		members := someUsers()
		if r.chance(15) {
			for n := range 1001 {
				members = append(members, fmt.Sprint("user_", n+1))
			}
		}
		return r.by(s.actor, createAudienceList, kit.Vars{"name": r.text(), "ids": members, "key": fmt.Sprint("key", r.hours, r.dice.IntN(4))})
	}
	l := prefer(r, r.audienceLists, func(l *audienceList) bool { return !l.deleted })
	s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return u == l.owner })
	input := kit.Vars{"audience": pick(r, []string{"SELECTED_FRIENDS", "SELECTED_FRIENDS", "FRIENDS_EXCEPT", "FRIENDS_EXCEPT", "FRIENDS"}), "audienceListIds": []string{r.target(l.key())}}
	switch roll := r.dice.IntN(8); {
	case roll == 0 || len(r.audienceLists) > 2 && roll == 1:
		return r.by(s.actor, onID("deleteAudienceList", ""), kit.Vars{"id": r.target(l.key())})
	case roll < 3:
		vars := kit.Vars{"id": r.target(l.key()), "add": someUsers(), "remove": someUsers()}
		if r.chance(50) {
			vars["name"] = r.text()
		}
		return r.by(s.actor, updateAudienceList, vars)
	case roll < 5:
		s.post = prefer(r, r.posts, func(p *post) bool { return p.author == s.actor && !p.deleted })
		input["id"] = s.post.key()
		return r.by(s.actor, updatePost, kit.Vars{"input": input})
	default:
		input["text"], input["audienceUserIds"], input["idempotencyKey"] = r.prose(), someUsers(), fmt.Sprint("key", r.clock)
		return r.by(s.actor, createPost, kit.Vars{"input": input})
	}
}

// readFriends reads the user's friend requests, audience lists and contacts, and searches a list for a remark.
func (r *run) readFriends(u *user) {
	r.walk(u, ownList("friendRequests"), kit.Vars{})
	r.send(r.by(u, readAudienceLists, nil))
	r.send(r.by(u, readSearches, kit.Vars{"id": pick(r, []*user{u, pick(r, r.activeUsers())}).key(), "search": r.spelling("chum")}))
	r.send(r.by(u, readContacts, kit.Vars{"phones": []string{r.anyPhone(), "no number", r.anyPhone(), r.anyPhone()}}))
}

// checkFriendLimits ends a run with what random operations rarely reach: a request that is made again on the
// same day and on the next, and more phone numbers than a call or a day allows.
func (r *run) checkFriendLimits() {
	defer r.uncounted()()
	p := pick(r, r.pairs())
	r.settle(r.by(p.from, onUser("unfriend"), kit.Vars{"id": p.to.key()}))
	ask, decline := "requestFriend", "unfriend"
	if p.to.private {
		ask, decline = "follow", "removeFollower"
	}
	for _, hours := range []int{0, 0, 24} {
		r.send(r.by(p.to, onUser(decline), kit.Vars{"id": p.from.key()}))
		if hours > 0 {
			r.advanceHours(hours)
		}
		r.settle(r.by(p.from, onUser(ask), kit.Vars{"id": p.to.key()}))
		r.readNotifications(p.to, kit.Vars{})
	}
	for _, count := range []int{1001, 1000, 1000, 1000, 1000, 1000, 1} {
		r.send(r.by(p.from, readContacts, kit.Vars{"phones": slices.Repeat([]string{"none"}, count)}))
	}
}
