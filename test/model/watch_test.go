package model

import "github.com/kith/kith/test/kit"

// subscription is one that a server and the model both serve.
type subscription struct {
	request
	live  *kit.Subscription
	owed  stream
	ended bool
}

// watch sends an operation while a user has six subscriptions open.
//
// An event that is owed is awaited. One that is not owed shows in the place of a
// sentinel: an event that the stream has to carry next, whatever the operation did.
func (r *run) watch(s scene, q request) {
	watcher := r.signIn(prefer(r, r.cast(), func(u *user) bool { return u == s.actor || u == s.other || u == s.post.author }))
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

	// On a post out of sight no sentinel can arrive, and its author's comment must not.
	commenter := watcher.user
	if v := r.as(commenter); !v.seesPost(s.post) || !v.mayInteract(s.post) {
		commenter = s.post.author
	}
	act(r.by(commenter, addComment, kit.Vars{"input": kit.Vars{"postId": s.post.key(), "text": "sentinel"}}))
	act(r.by(watcher.user, createPost, kit.Vars{"input": kit.Vars{"text": "sentinel", "audience": "PUBLIC"}}))
	act(r.by(r.bystander(), onID("likePost", postInBrief), kit.Vars{"id": r.posts[len(r.posts)-1].key()}))

	r.chatSentinels(watcher.user, act)

	r.send(request{watcher, logOut, nil})
	for _, sub := range open {
		r.requireEnd(sub)
		sub.live.Close()
	}
}

func (r *run) subscribeToAll(watcher *login, p *post) []*subscription {
	replay := kit.Vars{}
	if cursors := r.inboxCursors[watcher.user]; len(cursors) > 0 && r.chance(50) {
		replay["after"] = pick(r, cursors)
	}
	return mapped([]request{
		{watcher, notificationAdded, replay},
		{watcher, feedPostAdded, kit.Vars{"scope": pick(r, scopes)}},
		{watcher, postChanged, kit.Vars{"id": p.key()}},
		{watcher, commentAdded, kit.Vars{"id": p.key()}},
		{watcher, messageReceived, nil},
		{watcher, conversationChanged, nil},
	}, func(q request) *subscription {
		r.story = append(r.story, r.describe(q))
		field := r.rootField(q.document)
		live := r.client(watcher).Subscribe(q.document, q.vars)
		return &subscription{request: q, live: live, owed: r.viewerOf(watcher).subscribe(field.Name, arguments(field, q.vars))}
	})
}

func (r *run) receive(open []*subscription) {
	for _, sub := range where(open, func(sub *subscription) bool { return !sub.ended }) {
		events, ends := sub.owed()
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

// requireEnd allows nothing before the end but the news that the login is over.
func (r *run) requireEnd(sub *subscription) {
	for event, open := sub.live.Wait(); open; event, open = sub.live.Wait() {
		if !sub.by.ended || event.Code() != string(unauthenticated) {
			r.fail("the end of a subscription", "%s\nwant the end\ngot  %s", r.describe(sub.request), event.Raw)
		}
	}
}

// visit has one user watch presence while another, and then a friend, comes and leaves. The
// friend is the sentinel.
func (r *run) visit() {
	friends := where(r.pairs(), func(p pair) bool { return r.as(p.from).friendOf(p.to) })
	if len(friends) == 0 {
		return
	}
	p := pick(r, friends)
	awaitPresence := func(u *user) {
		r.world.Eventually("the servers know who is online", func() bool {
			return r.client(r.by(u, "", nil).by).Must(readPresence, kit.Vars{"id": u.key()}).Get("user.isOnline").Bool() == r.online[u]
		})
	}
	// Until the servers are back on the roster after a flush, presence may flicker.
	r.world.AwaitRoster()
	for _, u := range r.cast() {
		awaitPresence(u)
	}
	watching := r.by(p.from, presenceChanged, nil)
	events := r.client(watching.by).Subscribe(presenceChanged, nil)
	defer events.Close()
	for _, visitor := range []*user{pick(r, where(r.cast(), func(u *user) bool { return u != p.from })), p.to} {
		socket := r.client(r.by(visitor, "", nil).by).Subscribe(notificationAdded, nil)
		for _, r.online[visitor] = range []bool{true, false} {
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
