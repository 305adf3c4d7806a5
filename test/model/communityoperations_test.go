package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kith/kith/test/kit"
)

const (
	communityAlone = `id name description avatarUrl access posting custom externalId createdAt memberCount
		viewerRole viewerHasRequested viewerIsInvited viewerHasMuted`
	communityInFull = `{ ` + communityAlone + ` posts(first: 5) { nodes { id } } members { edges { role node { id } } }
		joinRequests { nodes { id } } invitedUsers { nodes { id } } bannedUsers { nodes { id } } }`

	readCommunity   = `query($id: ID, $externalId: String) { community(id: $id, externalId: $externalId) ` + communityInFull + ` }`
	createCommunity = `mutation($input: CreateCommunityInput!) { createCommunity(input: $input) ` + communityInFull + ` }`
	updateCommunity = `mutation($input: UpdateCommunityInput!) { updateCommunity(input: $input) ` + communityInFull + ` }`
	muteCommunity   = `mutation($id: ID!, $muted: Boolean!) { muteCommunity(id: $id, muted: $muted) ` + communityInFull + ` }`
	expelMember     = `mutation($id: ID!, $user: ID!, $ban: Boolean!) { removeFromCommunity(id: $id, userId: $user, ban: $ban) ` + communityInFull + ` }`
	setRole         = `mutation($id: ID!, $user: ID!, $role: CommunityRole!) { setCommunityRole(id: $id, userId: $user, role: $role) ` + communityInFull + ` }`
)

func onMember(mutation string) string {
	return fmt.Sprintf(`mutation($id: ID!, $user: ID!) { %s(id: $id, userId: $user) %s }`, mutation, communityInFull)
}

var (
	accesses        = []string{"OPEN", "CLOSED", "SECRET"}
	communityScopes = []string{"COMMUNITIES", "EVERYTHING", "EVERYTHING", "FOLLOWING"}

	communityPostList = list{path: "data.community.posts", document: `query($id: ID!, $kind: String, ` + forwardVars + `) {
		community(id: $id) { posts(kind: $kind, ` + forwardArgs + `) ` + connection(postInBrief) + ` } }`}
	communityMemberList = list{path: "data.community.members", document: `query($id: ID!, $role: CommunityRole, ` + forwardVars + `) {
		community(id: $id) { members(role: $role, ` + forwardArgs + `) ` + strings.Replace(connection(userInFull), "cursor", "cursor role joinedAt", 1) + ` } }`}
)

func ownCommunityList(name string) list {
	return list{path: "data.viewer." + name, document: fmt.Sprintf(`query(%s) { viewer { %s(%s) %s } }`, forwardVars, name, forwardArgs, connection(communityInFull))}
}

// isAboutCommunities tells which fields the runs among communities have to test. The other runs have none.
func isAboutCommunities(field string) bool {
	return strings.Contains(strings.ToLower(field), "communit") || field == "Mutation.approveJoinRequest"
}

// scopes returns the scopes of the feed that the run reads.
func (r *run) scopes() []string {
	if r.amongCommunities {
		return communityScopes
	}
	return []string{"FOLLOWING", "FRIENDS"}
}

// openCommunities makes a community of each access. Each has a moderator and a plain member with their posts, a former member
// who has posted, and a fifth user who is banned, invited or waiting.
func (r *run) openCommunities() {
	for at, access := range accesses {
		users := r.activeUsers()
		r.dice.Shuffle(len(users), func(a, b int) { users[a], users[b] = users[b], users[a] })
		owner := users[0]
		r.settle(r.by(owner, createCommunity, kit.Vars{"input": kit.Vars{"name": r.text() + " " + r.runWord(), "access": access}}))
		c := r.communities[len(r.communities)-1]
		about := func(document string, u *user) {
			r.settle(r.by(owner, document, kit.Vars{"id": c.key(), "user": u.key(), "role": "MODERATOR", "ban": true}))
		}
		for _, u := range users[1:4] {
			about(onMember("inviteToCommunity"), u)
			r.settle(r.by(u, onID("joinCommunity", `{ id }`), kit.Vars{"id": c.key()}))
			r.settle(r.by(u, createPost, kit.Vars{"input": r.communityPostInput(c)}))
		}
		about(setRole, users[1+r.dice.IntN(2)])
		r.settle(r.by(users[3], onID("leaveCommunity", ""), kit.Vars{"id": c.key()}))
		switch (r.runs + at) % 3 {
		case 0:
			about(onMember("inviteToCommunity"), users[4])
		case 1:
			about(expelMember, users[4])
		default:
			r.settle(r.by(users[4], onID("joinCommunity", `{ id }`), kit.Vars{"id": c.key()}))
		}
		if r.chance(40) {
			r.settle(r.by(owner, updateCommunity, kit.Vars{"input": kit.Vars{"id": c.key(), "posting": "MODERATORS"}}))
		}
	}
	r.tryAsEveryone(r.communities[r.runs%len(accesses)])
}

// tryAsEveryone has each user try each thing that a role or a status decides. Random steps reach only some of those
// pairs. These operations do not count towards the goal.
func (r *run) tryAsEveryone(c *community) {
	defer r.uncounted()()
	postsThere := func() []*post { return where(r.posts, func(p *post) bool { return p.community == c }) }
	try := func(u *user, document string, vars kit.Vars) {
		r.settle(r.by(u, document, vars))
		for _, reader := range r.activeUsers() {
			r.readNotifications(reader, kit.Vars{})
		}
	}
	onOwnPost := func(u *user) string {
		return prefer(r, postsThere(), func(p *post) bool { return p.author == u }).key()
	}
	aboutEach := func(document string, vars kit.Vars, suits func(*user) bool) func(*user) {
		return func(u *user) {
			vars["id"], vars["user"] = c.key(), prefer(r, r.activeUsers(), func(other *user) bool { return other != u && suits(other) }).key()
			try(u, document, vars)
		}
	}
	isOutside := func(u *user) bool { return !c.has(u) }
	for _, attempt := range []func(*user){
		func(u *user) { r.send(r.by(u, readCommunity, kit.Vars{"id": c.key()})) },
		func(u *user) { r.settle(r.by(u, createPost, kit.Vars{"input": r.communityPostInput(c)})) },
		func(u *user) {
			r.settle(r.by(u, addComment, kit.Vars{"input": kit.Vars{"postId": pick(r, postsThere()).key(), "text": "@" + pick(r, r.activeUsers()).handle}}))
		},
		func(u *user) {
			r.settle(r.by(u, updatePost, kit.Vars{"input": kit.Vars{"id": onOwnPost(u), "text": r.prose()}}))
		},
		func(u *user) {
			r.settle(r.by(u, createPost, kit.Vars{"input": kit.Vars{"originalId": pick(r, postsThere()).key()}}))
		},
		func(u *user) {
			r.settle(r.by(u, onID("deletePost", ""), kit.Vars{"id": pick(r, []string{onOwnPost(u), pick(r, postsThere()).key()})}))
			r.send(r.by(u, readLists, nil))
		},
		func(u *user) { try(u, updateCommunity, kit.Vars{"input": kit.Vars{"id": c.key(), "access": "OPEN"}}) },
		func(u *user) {
			// The block lasts for one invitation, in either direction.
			other := prefer(r, r.activeUsers(), isOutside)
			p := pick(r, []pair{{u, other}, {other, u}})
			r.settle(r.by(p.from, onUser("block"), kit.Vars{"id": p.to.key()}))
			try(u, onMember("inviteToCommunity"), kit.Vars{"id": c.key(), "user": other.key()})
			r.settle(r.by(p.from, onUser("unblock"), kit.Vars{"id": p.to.key()}))
		},
		aboutEach(onMember("inviteToCommunity"), kit.Vars{}, isOutside),
		func(u *user) {
			if isOutside(u) {
				for _, document := range []string{onID("leaveCommunity", ""), onID("joinCommunity", communityInFull), onID("leaveCommunity", ""), onID("joinCommunity", `{ id }`)} {
					try(u, document, kit.Vars{"id": c.key()})
				}
			}
		},
		aboutEach(expelMember, kit.Vars{"ban": false}, c.moderatedBy),
	} {
		for _, u := range r.activeUsers() {
			attempt(u)
		}
	}
	if r.chance(50) {
		try(c.owner, onID("leaveCommunity", ""), kit.Vars{"id": c.key()})
		r.send(r.by(c.owner, readCommunity, kit.Vars{"id": c.key()}))
	}
}

func (r *run) communityPostInput(c *community) kit.Vars {
	input := r.postInput("COMMUNITY")
	input["communityId"], input["text"] = c.key(), r.prose()
	if r.chance(70) {
		input["interactionVisibility"] = "EVERYONE"
	}
	return input
}

// drawInCommunity draws an operation on a community, or on what is written there.
func (r *run) drawInCommunity(s *scene) request {
	c := prefer(r, r.communities, func(c *community) bool { return !c.deleted })
	s.post = prefer(r, r.posts, func(p *post) bool { return p.community == c && !p.deleted })
	is := func(statuses ...string) func(*user) bool {
		return func(u *user) bool { return slices.Contains(statuses, c.status(u)) }
	}
	own := func(suits func(*user) bool, document string, vars kit.Vars) request {
		s.actor = prefer(r, r.activeUsers(), suits)
		s.other, vars["id"] = s.actor, r.target(c.key())
		return r.by(s.actor, document, vars)
	}
	// The actor is often of the rank just below the one that is needed.
	about := func(actor, subject func(*user) bool, document string, vars kit.Vars) request {
		s.actor = prefer(r, r.activeUsers(), pick(r, []func(*user) bool{actor, actor, actor, c.has}))
		named := prefer(r, r.users[1:], func(u *user) bool { return u != s.actor && (subject(u) || r.chance(10)) })
		s.other = prefer(r, r.activeUsers(), func(u *user) bool { return u == named })
		vars["id"], vars["user"] = r.target(c.key()), r.target(named.key())
		return r.by(s.actor, document, vars)
	}
	switch roll := r.dice.IntN(100); {
	case roll < 18:
		return own(func(u *user) bool { return !c.has(u) && r.as(u).findsCommunity(c) }, onID("joinCommunity", communityInFull), kit.Vars{})
	case roll < 24:
		return own(func(u *user) bool { return c.status(u) != "" }, onID("leaveCommunity", ""), kit.Vars{})
	case roll < 27:
		return own(c.has, muteCommunity, kit.Vars{"muted": r.chance(60)})
	case roll < 29:
		return own(c.moderatedBy, onID("deleteCommunity", ""), kit.Vars{})
	case roll < 39:
		return about(c.moderatedBy, func(u *user) bool { return !c.has(u) }, onMember("inviteToCommunity"), kit.Vars{})
	case roll < 45:
		c = prefer(r, r.communities, func(c *community) bool {
			return slices.ContainsFunc(r.users, func(u *user) bool { return c.status(u) == "requested" })
		})
		return about(c.moderatedBy, is("requested"), onMember("approveJoinRequest"), kit.Vars{})
	case roll < 54:
		return about(c.moderatedBy, func(u *user) bool { return c.status(u) != "" }, expelMember, kit.Vars{"ban": r.chance(60)})
	case roll < 58:
		return about(c.moderatedBy, is("banned"), onMember("unbanFromCommunity"), kit.Vars{})
	case roll < 64:
		return about(is("OWNER"), c.has, setRole, kit.Vars{"role": pick(r, []string{"OWNER", "MODERATOR", "MODERATOR", "MEMBER"})})
	case roll < 70:
		return r.drawSettings(s, c)
	case roll < 74:
		return r.drawFounding(s)
	case roll < 82:
		return r.drawCommunityModeration(s, c)
	case roll < 86:
		return r.drawPin(s)
	}
	return r.drawCommunityPost(s, c)
}

func (r *run) maybeAvatar(input kit.Vars, u *user) {
	if r.chance(40) {
		input["avatarId"] = nil
		for _, file := range r.someFiles(u) {
			input["avatarId"] = file
		}
	}
}

func (r *run) drawSettings(s *scene, c *community) request {
	s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return u == c.owner || c.moderatedBy(u) && r.chance(40) })
	input := kit.Vars{"id": r.target(c.key())}
	choices := map[string]value{
		"name": r.text(), "description": pick(r, []value{r.text(), nil}), "custom": r.anyCustom(),
		"access": pick(r, accesses), "posting": pick(r, []string{"MEMBERS", "MODERATORS"}),
	}
	for _, name := range some(r, []string{"name", "description", "custom", "access", "posting"}) {
		input[name] = choices[name]
	}
	r.maybeAvatar(input, s.actor)
	return r.by(s.actor, updateCommunity, kit.Vars{"input": input})
}

func (r *run) drawFounding(s *scene) request {
	if earlier := pick(r, r.communities); earlier.idempotencyKey != "" && r.hours == 0 && r.chance(50) {
		input := decode(earlier.input)
		input["name"] = pick(r, []value{input["name"], "second thoughts"})
		return r.by(earlier.founder, createCommunity, kit.Vars{"input": input})
	}
	input := kit.Vars{"name": pick(r, []string{r.text(), r.text(), r.text(), ""}), "description": r.text(), "access": pick(r, accesses), "custom": r.anyCustom()}
	r.maybeAvatar(input, s.actor)
	q := r.by(s.actor, createCommunity, kit.Vars{"input": input})
	if r.chance(50) {
		input["idempotencyKey"] = fmt.Sprint("key", r.tick())
		return q
	}
	input["externalId"] = pick(r, r.externalIDs()[:2])
	if r.chance(85) {
		q.by = r.actingFor(s.actor)
	}
	return q
}

// drawCommunityModeration draws what tells moderators from members: deleting what others wrote, and blocks.
func (r *run) drawCommunityModeration(s *scene, c *community) request {
	s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return u != s.post.author && (c.moderatedBy(u) || c.has(u) && r.chance(40)) })
	s.other = prefer(r, r.activeUsers(), func(u *user) bool { return u == s.post.author })
	comments := where(r.comments, func(m *comment) bool { return m.post.community == c && !m.deleted })
	switch roll := r.dice.IntN(10); {
	case roll < 3 && len(comments) > 0:
		m := pick(r, comments)
		s.post = m.post
		return r.by(s.actor, onID("deleteComment", `{ id post `+postInFull+` }`), kit.Vars{"id": m.key()})
	case roll < 5:
		return r.by(s.actor, onID("deletePost", ""), kit.Vars{"id": s.post.key()})
	case roll < 8:
		s.actor, s.other = s.other, s.actor
		return r.by(s.actor, onUser("block"), kit.Vars{"id": s.other.key()})
	}
	return r.by(s.actor, makeReport, kit.Vars{"id": c.key()})
}

func (r *run) drawCommunityPost(s *scene, c *community) request {
	s.actor = prefer(r, r.activeUsers(), c.has)
	input := r.communityPostInput(c)
	switch r.dice.IntN(12) {
	case 0:
		input["audience"] = "PUBLIC"
	case 1:
		delete(input, "communityId")
	case 2:
		input["communityId"] = neverExisted(c.key())
		if r.chance(50) { // This input has no other fault, because no rule says which of two is reported.
			input = kit.Vars{"audience": "COMMUNITY", "communityId": "malformed", "text": r.text()}
		}
	case 3, 4:
		input["mediaIds"] = r.someFiles(s.actor)
	case 5:
		input["originalId"], input["text"] = prefer(r, r.posts, (*post).forEveryone).key(), pick(r, []string{r.prose(), ""})
	case 6, 7, 8:
		s.other = prefer(r, r.activeUsers(), func(u *user) bool { return !c.has(u) })
		input["text"] = "@" + s.other.handle
	}
	return r.by(s.actor, createPost, kit.Vars{"input": input})
}

// waysToReadCommunities is waysToRead for communities.
func (r *run) waysToReadCommunities(u *user, s scene) []func() {
	c := prefer(r, r.communities, func(c *community) bool { return c == s.post.community })
	return []func(){
		func() { r.send(r.by(u, readCommunity, kit.Vars{"id": r.target(c.key())})) },
		func() { r.send(request{nil, readCommunity, kit.Vars{"id": c.key()}}) },
		func() { r.send(r.by(u, readCommunity, kit.Vars{"externalId": pick(r, r.externalIDs()[:2])})) },
		func() {
			r.walk(u, communityPostList, kit.Vars{"id": c.key(), "kind": pick(r, []value{nil, nil, pick(r, postKinds)})})
		},
		func() {
			r.walk(u, communityMemberList, kit.Vars{"id": c.key(), "role": pick(r, []value{nil, pick(r, roles)})})
		},
		func() { r.searchPosts(u, s) },
		func() {
			r.walk(u, communitySearchList, kit.Vars{"query": r.spelling(r.runWord() + pick(r, []string{"", " ext", " 1"}))})
		},
		func() { r.walk(u, ownCommunityList("communities"), kit.Vars{}) },
		func() { r.walk(u, ownCommunityList("communityInvitations"), kit.Vars{}) },
		func() { r.walk(u, feedList, kit.Vars{"scope": "COMMUNITIES"}) },
		func() { r.walk(u, feedList, kit.Vars{"scope": "EVERYTHING"}) },
		func() { r.readNotifications(u, kit.Vars{}) },
	}
}

// communitySentinel makes the watcher's feed of communities send an event. The community is new, so the post may
// come before the subscription has heard of it.
func (r *run) communitySentinel(watcher *user, act func(request)) {
	r.send(r.by(watcher, createCommunity, kit.Vars{"input": kit.Vars{"name": "sentinel", "access": "SECRET"}}))
	c := r.communities[len(r.communities)-1]
	act(r.by(watcher, createPost, kit.Vars{"input": kit.Vars{"text": "sentinel", "audience": "COMMUNITY", "communityId": c.key()}}))
	act(r.by(watcher, onID("deleteCommunity", ""), kit.Vars{"id": c.key()}))
}
