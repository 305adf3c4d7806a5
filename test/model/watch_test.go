package model

import (
	"fmt"
	"slices"

	"github.com/kith/kith/test/kit"
)

// subscription is a subscription that is open on a server and in the model.
type subscription struct {
	request
	live     *kit.Subscription
	expected stream
	ended    bool
}

// watchable is false for operations that can end other logins, because they could end the watcher's
// login too. A separate test covers that.
func watchable(q request) bool {
	return !slices.Contains([]string{changePassword, resetPassword, deleteAccount, deleteUser, setSuspended, resolveReport, removeContent, endLogins}, q.document)
}

// watch sends an operation while a user has several subscriptions open.
//
// It waits for each event that the model expects. To detect an unexpected event, it then causes a
// sentinel: an event that the stream must send next, whatever the operation did. An unexpected
// event would arrive in the sentinel's place.
func (r *run) watch(s scene, q request) {
	watcher, dismiss := r.newWatcher(prefer(r, r.activeUsers(), func(u *user) bool { return u == s.actor || u == s.other || u == s.post.author }))
	open := r.subscribeToAll(watcher, s.post)
	act := func(q request) {
		r.settle(q)
		r.receive(open)
	}
	r.receive(open)
	act(q)
	if q.by != nil && q.by.ended {
		r.replaceLogin(q.by, s)
	}

	// If the watcher cannot see the post or comment on it, its author comments instead. On a hidden
	// post no sentinel can arrive, and the test checks that this comment does not.
	commenter := watcher.user
	if v := r.as(commenter); !v.seesPost(s.post) || !v.mayInteract(s.post) {
		commenter = s.post.author
	}
	act(r.by(commenter, addComment, kit.Vars{"input": kit.Vars{"postId": s.post.key(), "text": "sentinel"}}))
	act(r.by(watcher.user, createPost, kit.Vars{"input": kit.Vars{"text": "sentinel", "audience": "PUBLIC"}}))
	act(r.by(r.bystander(), onID("likePost", postInBrief), kit.Vars{"id": r.posts[len(r.posts)-1].key()}))

	r.chatSentinels(watcher.user, act)
	if r.amongCommunities {
		r.communitySentinel(watcher.user, act)
	}

	dismiss()
	for _, sub := range open {
		r.requireEnd(sub)
		sub.live.Close()
	}
}

// newWatcher returns new credentials for the user, and a function that ends them. They are a login,
// or a key that acts for the user.
func (r *run) newWatcher(u *user) (watcher *login, dismiss func()) {
	if !r.chance(30) {
		watcher = r.signIn(u)
		return watcher, func() { r.send(request{watcher, logOut, nil}) }
	}
	k := r.createKey("act")
	return r.acting(k, u), func() { r.revoke(k) }
}

// subscriptions returns the requests of a watcher. replay has the variables of notificationAdded.
func (r *run) subscriptions(watcher *login, p *post, replay kit.Vars) []request {
	return []request{
		{watcher, notificationAdded, replay},
		{watcher, feedPostAdded, kit.Vars{"scope": pick(r, r.scopes())}},
		{watcher, postChanged, kit.Vars{"id": p.key()}},
		{watcher, commentAdded, kit.Vars{"id": p.key()}},
		{watcher, messageReceived, nil},
		{watcher, messageChanged, nil},
		{watcher, conversationChanged, nil},
	}
}

func (r *run) subscribeToAll(watcher *login, p *post) []*subscription {
	replay := kit.Vars{}
	if cursors := r.inboxCursors[watcher.user]; len(cursors) > 0 && r.chance(50) {
		replay["after"] = pick(r, cursors)
	}
	return mapped(r.subscriptions(watcher, p, replay), r.subscribe)
}

func (r *run) subscribe(q request) *subscription {
	r.story = append(r.story, r.describe(q))
	field := r.rootField(q.document)
	live := r.client(q.by).Subscribe(q.document, q.vars)
	return &subscription{request: q, live: live, expected: r.viewerOf(q.by).subscribe(field.Name, arguments(field, q.vars))}
}

func (r *run) receive(open []*subscription) {
	for _, sub := range where(open, func(sub *subscription) bool { return !sub.ended }) {
		events, ends := sub.expected()
		for _, want := range events {
			got, sent := sub.live.Wait()
			if !sent {
				r.fail("the end of a subscription", "%s ended before an event that it owes", r.describe(sub.request))
			}
			r.events++
			r.compare(sub.request, want, got)
		}
		sub.ended = ends
		if ends {
			r.requireEnd(sub)
		}
	}
}

// requireEnd requires the subscription to end without more events. It allows only UNAUTHENTICATED
// errors, and only if the login has ended or the key is revoked.
func (r *run) requireEnd(sub *subscription) {
	for event, open := sub.live.Wait(); open; event, open = sub.live.Wait() {
		if !sub.by.isDead() || event.Code() != string(unauthenticated) {
			r.fail("the end of a subscription", "%s\nwant the end\ngot  %s", r.describe(sub.request), event.Raw)
		}
	}
}

// checkChanges tests the subscriptions that pause between events. They are too slow to be open at
// every watched step, so each run ends with a few operations for them, which do not count towards
// the goal. Half are random, and the others aim at what these subscriptions could leak.
func (r *run) checkChanges() {
	defer r.uncounted()()
	hide := r.relation("hidePostsFrom", func(p pair) bool { return r.hides[p] == 0 })
	for _, draw := range []func(*scene) request{hide, r.drawFriends, r.drawNarrowedLike, r.drawHiddenDeletion, r.drawCommentEdit, r.drawWatchedGrab, r.operation, r.operation, r.operation, r.operation} {
		s := r.scene()
		if q := draw(&s); watchable(q) && slices.Contains(r.activeUsers(), s.other) {
			r.watchChanges(s, q)
		}
	}
}

// drawWatchedGrab grabs a new red packet, if possible one that the other user sees.
// Like every grab, it asks for the amount, without which the model cannot know the winner's balance.
func (r *run) drawWatchedGrab(s *scene) request {
	r.focusConversation(s, func(c *conversation) bool { return c.isGroup() })
	r.settle(r.by(r.bystander(), adjustWallet, kit.Vars{"id": s.actor.key(), "amount": "300", "key": r.newKey()}))
	r.settle(r.drawPacket(s))
	if len(r.packets) == 0 {
		return r.drawPacket(s)
	}
	p := r.packets[len(r.packets)-1]
	s.other = prefer(r, r.activeUsers(), func(u *user) bool { return r.as(u).seesPacket(p) })
	return r.by(s.actor, onID("grabRedPacket", `{ outcome amount }`), kit.Vars{"id": p.key()})
}

// drawNarrowedLike likes a comment, if possible on a MUTUAL_FRIENDS post that the other user reads.
func (r *run) drawNarrowedLike(s *scene) request {
	if len(r.comments) == 0 {
		return r.drawComment(s)
	}
	reads := func(c *comment) func(*user) bool {
		return func(u *user) bool { return u != c.post.author && r.as(u).seesComment(c) }
	}
	c := r.focusComment(s, func(c *comment) bool {
		return c.post.visibility != "EVERYONE" && slices.ContainsFunc(r.activeUsers(), reads(c))
	})
	s.actor, s.other = c.post.author, prefer(r, r.activeUsers(), reads(c))
	return r.by(s.actor, onID("likeComment", commentInFull), kit.Vars{"id": c.key()})
}

// drawHiddenDeletion deletes a comment, if possible one that is hidden from a reader of its post.
// That reader becomes the other user.
func (r *run) drawHiddenDeletion(s *scene) request {
	if len(r.comments) == 0 {
		return r.drawComment(s)
	}
	misses := func(c *comment) func(*user) bool {
		return func(u *user) bool { return r.as(u).seesPost(c.post) && !r.as(u).seesComment(c) }
	}
	c := r.focusComment(s, func(c *comment) bool { return !c.deleted && slices.ContainsFunc(r.activeUsers(), misses(c)) })
	s.actor, s.other = c.author, prefer(r, r.activeUsers(), misses(c))
	return r.by(s.actor, onID("deleteComment", `{ id }`), kit.Vars{"id": c.key()})
}

// watchChanges is watch for the subscriptions of checkChanges. The scene's other user is the watcher.
func (r *run) watchChanges(s scene, q request) {
	watcher, dismiss := r.newWatcher(s.other)
	requests := []request{
		{watcher, commentChanged, kit.Vars{"id": s.post.key()}},
		{watcher, unreadCountsChanged, nil},
		{watcher, userChanged, kit.Vars{"id": s.actor.key()}},
		{watcher, userChanged, kit.Vars{"id": s.other.key()}},
	}
	for _, p := range r.packets[max(len(r.packets)-3, 0):] {
		requests = append(requests, request{watcher, redPacketChanged, kit.Vars{"id": p.key()}})
	}
	open := mapped(requests, r.subscribe)
	r.receive(open)
	r.settle(q)
	r.receive(open[:1])
	for _, sub := range open[1:] {
		r.receiveOutcome(sub)
	}
	if q.by != nil && q.by.ended {
		r.replaceLogin(q.by, s)
	}

	act := func(q request) {
		r.settle(q)
		r.receive(open)
	}
	written := len(r.comments)
	act(r.by(s.post.author, addComment, kit.Vars{"input": kit.Vars{"postId": s.post.key(), "text": "sentinel"}}))
	for _, c := range r.comments[written:] {
		act(r.by(c.author, onID("deleteComment", `{ id }`), kit.Vars{"id": c.key()}))
	}
	for _, u := range slices.Compact([]*user{s.actor, s.other}) {
		act(r.by(u, updateProfile, kit.Vars{"input": kit.Vars{"bio": fmt.Sprint("sentinel ", r.tick())}}))
	}
	act(r.by(r.bystander(), createPost, kit.Vars{"input": kit.Vars{"text": "@" + s.other.handle, "audience": "PUBLIC"}}))

	dismiss()
	for _, sub := range open {
		if !sub.ended {
			r.requireEnd(sub)
		}
		sub.live.Close()
	}
}

// receiveOutcome is receive for a stream of states. An operation may change a state in several
// steps, and the stream may send any of them. So it waits for the final state, and then stops
// checking the subscription.
func (r *run) receiveOutcome(sub *subscription) {
	if sub.ended {
		return
	}
	events, _ := sub.expected()
	for len(events) > 0 && !sub.ended {
		got, sent := sub.live.Wait()
		if !sent {
			r.fail("the end of a subscription", "%s ended before an event that it owes", r.describe(sub.request))
		}
		r.events++
		sub.ended = r.differenceFrom(sub.request, events[0], got) == nil
	}
}

// checkPresence has one user watch presence while a random user, and then a friend, connects and
// disconnects. The friend's events are the sentinel.
func (r *run) checkPresence() {
	friends := where(r.pairs(), func(p pair) bool { return r.as(p.from).friendOf(p.to) })
	if len(friends) == 0 {
		return
	}
	p := pick(r, friends)
	awaitPresence := func(u *user) {
		r.world.Eventually("the servers know who is online", func() bool {
			return r.client(r.loginOf(u)).Must(readPresence, kit.Vars{"id": u.key()}).Get("user.isOnline").Bool() == r.online[u]
		})
	}
	// After a flush, presence is unreliable until both servers have reported their online users
	// again.
	r.world.AwaitRoster()
	for _, u := range r.activeUsers() {
		awaitPresence(u)
	}
	watching := r.by(p.from, presenceChanged, nil)
	events := r.client(watching.by).Subscribe(presenceChanged, nil)
	defer events.Close()
	// A key's socket does not make the user online, so this one must change nothing below.
	defer r.client(r.actingFor(p.to)).Subscribe(notificationAdded, nil).Close()
	r.send(r.by(p.from, readPresence, kit.Vars{"id": p.to.key()}))
	for _, visitor := range []*user{pick(r, where(r.activeUsers(), func(u *user) bool { return u != p.from })), p.to} {
		socket := r.client(r.loginOf(visitor)).Subscribe(notificationAdded, nil)
		for _, online := range []bool{true, false} {
			r.online[visitor] = online
			awaitPresence(visitor)
			r.send(r.by(p.from, readPresence, kit.Vars{"id": visitor.key()}))
			if r.as(p.from).friendOf(visitor) {
				got, _ := events.Wait()
				r.events++
				r.compare(watching, r.as(p.from).user(visitor), got)
			}
			socket.Close()
		}
	}
}
