package model

import "github.com/kith/kith/test/kit"

// subscription is a subscription that is open on a server and in the model.
type subscription struct {
	request
	live     *kit.Subscription
	expected stream
	ended    bool
}

// watch sends an operation while a user has six subscriptions open.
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
		{watcher, feedPostAdded, kit.Vars{"scope": pick(r, scopes)}},
		{watcher, postChanged, kit.Vars{"id": p.key()}},
		{watcher, commentAdded, kit.Vars{"id": p.key()}},
		{watcher, messageReceived, nil},
		{watcher, conversationChanged, nil},
	}
}

func (r *run) subscribeToAll(watcher *login, p *post) []*subscription {
	replay := kit.Vars{}
	if cursors := r.inboxCursors[watcher.user]; len(cursors) > 0 && r.chance(50) {
		replay["after"] = pick(r, cursors)
	}
	return mapped(r.subscriptions(watcher, p, replay), func(q request) *subscription {
		r.story = append(r.story, r.describe(q))
		field := r.rootField(q.document)
		live := r.client(watcher).Subscribe(q.document, q.vars)
		return &subscription{request: q, live: live, expected: r.viewerOf(watcher).subscribe(field.Name, arguments(field, q.vars))}
	})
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
