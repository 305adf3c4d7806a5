package model

import (
	"slices"

	"github.com/kith/kith/test/kit"
)

const maxNodes = 100

// waysToRead returns every way for a user to read the users and the post of a scene.
func (r *run) waysToRead(u *user, s scene) []func() {
	subject := pick(r, []*user{s.actor, s.other, s.post.author})
	ofUser := func(name, node string) func() {
		return func() { r.walk(u, listOf("user", name, node), kit.Vars{"id": subject.key()}) }
	}
	ofPost := func(l list) func() { return func() { r.walk(u, l, kit.Vars{"id": s.post.key()}) } }
	return []func(){
		func() { r.walk(u, feedList, kit.Vars{"scope": "FOLLOWING"}) },
		func() { r.walk(u, feedList, kit.Vars{"scope": pick(r, r.scopes())}) },
		func() { r.walk(u, feedList, kit.Vars{"scope": "FRIENDS"}) },
		func() { r.walk(u, feedList, kit.Vars{"scope": pick(r, r.scopes()), "kind": pick(r, postKinds)}) },
		func() { r.walk(u, profileList, kit.Vars{"id": subject.key(), "kind": pick(r, postKinds)}) },
		func() { r.readByExternalID(u) },
		func() { r.readNotifications(u, r.someKinds()) },
		func() { r.send(r.by(u, readViewer, nil)) },
		func() { r.send(r.by(u, readUser, kit.Vars{"id": r.target(subject.key())})) },
		func() {
			r.send(r.by(u, readUser, kit.Vars{"handle": pick(r, []string{r.spelling(subject.handle), r.anyHandle()})}))
		},
		func() { r.send(r.by(u, readPost, kit.Vars{"id": r.target(s.post.key())})) },
		func() { r.send(r.by(u, readNode, kit.Vars{"id": pick(r, r.knownIDs())})) },
		func() { r.readNodes(u, some(r, r.knownIDs())) },
		func() { r.send(r.by(u, readUser, kit.Vars{"phone": r.anyPhone()})) },
		func() { r.send(r.by(u, pick(r, []string{readLists, readSuggestions}), nil)) },
		func() { r.send(r.by(u, pick(r, []string{readDevices, readArchive}), nil)) },
		func() {
			r.send(r.by(u, readSearches, kit.Vars{"id": subject.key(), "search": r.spelling(pick(r, []string{"a", "dame", "_e"}))}))
		},
		func() {
			r.walk(u, searchList, kit.Vars{"query": r.spelling(r.handle(pick(r, []string{"", "b", "da", "bob", "dame"})))})
		},
		func() { r.searchPosts(u, s) },
		func() { r.searchPosts(u, s) },
		func() {
			r.send(r.by(u, searchTopics, kit.Vars{"query": r.spelling(r.handle(pick(r, []string{"", "t", "rain"})))}))
		},
		func() {
			r.walk(u, ownList(pick(r, []string{"followRequests", "blockedUsers", "mutedUsers", "hiddenFromUsers"})), kit.Vars{})
		},
		func() { r.walk(u, topicList, kit.Vars{"name": r.anyTopic()}) },
		func() { r.readFriends(u) },
		func() { r.readFavorites(u) },
		func() { r.readFiles(u) },
		func() { r.readRecommendations(u) },
		func() { r.send(request{nil, readPost, kit.Vars{"id": s.post.key()}}) },
		func() { r.send(request{nil, readUser, kit.Vars{"id": subject.key()}}) },
		func() { r.walk(u, conversationList, kit.Vars{}) },
		func() { r.readConversation(u) },
		ofUser("posts", postInBrief),
		ofUser(pick(r, []string{"following", "followers", "friends"}), `{ `+userAlone+` }`),
		ofPost(commentList),
		func() { r.readThread(u, s.post) },
		func() { r.walk(u, reactorList, kit.Vars{"id": s.post.key(), "emoji": pick(r, emojiAsSent[:4])}) },
		ofPost(listOf("post", pick(r, []string{"likers", "audienceUsers"}), userInBrief)),
	}
}

func (r *run) readSomething(u *user, s scene) {
	if r.amongCommunities && r.chance(50) {
		pick(r, r.waysToReadCommunities(u, s))()
	} else {
		pick(r, r.waysToRead(u, s))()
	}
}

// readEverything reads all lists and objects at the end of a run, to catch any difference that the
// random reads missed.
func (r *run) readEverything(u *user) {
	for _, scope := range r.scopes() {
		r.walk(u, feedList, kit.Vars{"scope": scope})
	}
	r.readNotifications(u, kit.Vars{})
	r.readNodes(u, r.knownIDs())
	r.readFiles(u)
	for _, c := range r.communities {
		r.send(r.by(u, readCommunity, kit.Vars{"id": c.key()}))
	}
	r.readByExternalID(u)
	r.readFriends(u)
	r.readFavorites(u)
	r.walk(u, conversationList, kit.Vars{})
	r.walk(u, messageRequestList, kit.Vars{})
	r.readConversation(u)
	r.send(r.by(u, readWallet, nil))
	r.walk(u, noticeList, kit.Vars{})
	r.send(r.by(u, readLists, nil))
	r.readRecommendations(u)
	for _, c := range where(r.comments, func(c *comment) bool { return c.deleted && len(r.repliesTo(c)) > 0 }) {
		r.readThread(u, c.post)
	}
	r.walk(u, topicList, kit.Vars{"name": r.anyTopic()})
	r.send(r.by(u, readSuggestions, nil))
	for _, name := range []string{"followRequests", "blockedUsers", "mutedUsers", "hiddenFromUsers"} {
		r.walk(u, ownList(name), kit.Vars{})
	}
	for _, other := range r.activeUsers() {
		r.send(r.by(u, readUser, kit.Vars{"id": other.key()}))
	}
	r.send(request{nil, pick(r, []string{readPost, readNode}), kit.Vars{"id": pick(r, r.posts).key()}})
}

func (r *run) readThread(u *user, p *post) {
	r.walk(u, commentList, kit.Vars{"id": p.key(), "topLevel": true})
	if on := r.commentsOn(p); len(on) > 0 {
		r.walk(u, replyList, kit.Vars{"id": prefer(r, on, func(c *comment) bool { return len(r.repliesTo(c)) > 0 }).key()})
	}
}

// readWhatIsLost tries to read what a user could see before the last operation and may no longer
// see. It reads by id, and through one field that showed it.
func (r *run) readWhatIsLost(u *user, seen []string, s scene) {
	visibleIDs := r.as(u).visibleIDs()
	lost := where(seen, func(id string) bool { return !slices.Contains(visibleIDs, id) })
	if len(lost) == 0 {
		return
	}
	r.readNodes(u, lost)
	author := s.post.author
	if p := lookUp(r.posts, lost[len(lost)-1]); p != nil {
		author = p.author
	}
	pick(r, []func(){
		func() { r.walk(u, feedList, kit.Vars{"scope": pick(r, r.scopes())}) },
		func() { r.walk(u, listOf("user", "posts", postInBrief), kit.Vars{"id": author.key()}) },
		func() { r.send(r.by(u, readPost, kit.Vars{"id": s.post.key()})) },
		func() { r.readNotifications(u, kit.Vars{}) },
	})()
}

// knownIDs returns the ids of the run's objects. It leaves out those that no response has shown
// yet, such as new notifications.
func (r *run) knownIDs() []string {
	viewers := mapped(r.users, func(u *user) string { return string(u.viewerID) })
	wallets := mapped(r.users, func(u *user) string { return string(u.walletID) })
	all := slices.Concat(viewers, wallets, ids(r.users), ids(r.posts), ids(r.comments), ids(r.notifications), ids(r.conversations), ids(r.messages()), ids(r.packets), ids(r.communities), ids(r.audienceLists))
	return where(all, func(id string) bool { return id != "" })
}

func (r *run) readNodes(u *user, ids []string) {
	for chunk := range slices.Chunk(ids, maxNodes) {
		r.send(r.by(u, readNodes, kit.Vars{"ids": chunk}))
	}
}

func (r *run) readNotifications(u *user, vars kit.Vars) {
	cursors := r.walk(u, notificationList, vars)
	if vars["kinds"] == nil {
		cursors = append(cursors, r.walk(u, groupList, kit.Vars{})...)
	}
	if len(cursors) > 0 {
		r.inboxCursors[u] = cursors
	}
}

// walk reads a whole list in pages of random sizes, and returns its cursors. The loop ends because
// every page must agree with the model, whose list is finite.
func (r *run) walk(u *user, l list, vars kit.Vars) (cursors []string) {
	size, from, more, edge := "first", "after", "hasNextPage", "endCursor"
	if l.reversible && r.chance(40) {
		size, from, more, edge = "last", "before", "hasPreviousPage", "startCursor"
	}
	for {
		vars[size] = pick(r, []int{1, 2, 3, 5, 8, 100})
		page := r.send(r.by(u, l.document, vars)).Get(l.path)
		cursors = append(cursors, kit.Strings(page.Get("edges.#.cursor"))...)
		if !page.Get("pageInfo." + more).Bool() {
			return cursors
		}
		vars[from] = page.Get("pageInfo." + edge).Str
	}
}
