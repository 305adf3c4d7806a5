package model

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"pgregory.net/rapid"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/pushtest"
)

var names = []string{"ann", "bob", "cat", "dan", "eve", "fay", "gus"}

// initialUsers is how many users a run starts with, besides the bystander. The other names stay
// free to register.
const initialUsers = 5

// mirroredUsers is how many of the initial users a key makes. They have no password.
const mirroredUsers = 2

// run is one random sequence of operations among new users.
type run struct {
	*trial
	*network
	t    *rapid.T
	dice *rand.Rand
	// story lists the mutations so far, for the report of a failure.
	story []string
	// countsLag is set while other users read before the outbox has drained. Counts are not
	// compared then.
	countsLag bool
	// inboxCursors has the cursors that each user got for their notifications.
	inboxCursors map[*user][]string
	// impostor replaces the credentials of every user while it is set.
	impostor *login
	history  history
	replay   replay
	devices  []*pushtest.Device
}

// seeds generates a seed for each step's own random generator. That generator is uniform, whereas
// rapid's integers favour small values. It also lets rapid shrink a failing run by removing whole
// steps.
var seeds = rapid.Map(rapid.SliceOfN(rapid.Bool(), 32, 32), func(bits []bool) (seed uint64) {
	for at, set := range bits {
		if set {
			seed |= 1 << at
		}
	}
	return seed
})

func (t *trial) play(rt *rapid.T) {
	t.runs++
	r := &run{trial: t, network: newNetwork(), t: rt, inboxCursors: map[*user][]string{}}
	r.roll()
	defer r.dismissLeftovers()
	defer r.dropPushes()
	defer r.retireIDs()
	r.open()
	rt.Repeat(map[string]func(*rapid.T){"step": func(*rapid.T) {
		r.roll()
		r.step()
	}})
	for _, u := range r.activeUsers() {
		r.readEverything(u)
	}
	r.checkRoles()
	r.checkBlockedAdmin()
	r.checkJobs()
	r.readAsOfficial()
	r.checkPresence()
	r.checkKeyAloneCannotSubscribe()
	r.replayLog()
	r.checkLogByType()
	r.checkChanges()
	r.signInNewcomers()
	r.checkMessageRequest()
	r.checkTyping()
	r.checkFriendLimits()
	r.checkPushes()
	r.checkSearches()
	r.checkRareCases()
	r.checkRareEndings()
}

// uncounted keeps the operations from now until stop from counting towards the goal.
func (r *run) uncounted() (stop func()) {
	operations, refused := r.operations, r.refused
	return func() { r.operations, r.refused = operations, refused }
}

func (r *run) roll() {
	r.dice = rand.New(rand.NewPCG(seeds.Draw(r.t, "dice"), 0))
}

// open sets up a state in which the privacy rules matter: friends, followers and strangers, and a
// post for every audience.
func (r *run) open() {
	// A run takes far less than ten minutes, so only advanceHours then changes the hour, and with it the UTC day.
	if r.world.Now().Minute() >= 50 {
		r.moveClock(10 * time.Minute)
	}
	r.startHour = r.world.Now().UTC().Hour()
	r.openKeys()
	r.skipEarlierEvents()
	for _, name := range append([]string{"bystander"}, names[:initialUsers-mirroredUsers]...) {
		r.send(request{nil, register, kit.Vars{"input": kit.Vars{"handle": r.handle(name), "password": kit.Password}}})
	}
	r.bystander().admin = true
	if r.world.App().SetAdmin(r.test.Context(), r.bystander().handle, true, "") != nil {
		r.test.Fatal("the bystander could not be made an admin")
	}
	r.deeds = append(r.deeds, &deed{entity: r.newEntity(), action: "admin.granted", by: "command line", byKind: "COMMAND", subject: r.bystander().key(), told: r.bystander()})
	r.recordChanges(nil)
	for at, name := range names[initialUsers-mirroredUsers : initialUsers] {
		r.send(r.byKey(upsertUsers, kit.Vars{"users": []kit.Vars{{"externalId": r.externalIDs()[4*at], "handle": r.handle(name), "custom": r.anyCustom()}}}))
		r.signIn(r.users[len(r.users)-1])
	}
	r.openPushes()
	for _, p := range r.pairs() {
		if r.chance(70) {
			r.settle(r.by(p.from, onUser("follow"), kit.Vars{"id": p.to.key()}))
		}
	}
	for _, audience := range audiences {
		author, input := pick(r, r.activeUsers()), r.postInput(audience)
		if audience == "PUBLIC" {
			input["mediaIds"] = r.someFiles(author)
		}
		r.settle(r.by(author, createPost, kit.Vars{"input": input}))
	}
	r.openChats()
	if r.amongCommunities {
		r.openCommunities()
	}
	r.openFriends()
}

func (r *run) step() {
	s := r.scene()
	q := r.operation(&s)
	q = r.maybeMisuse(q, s)
	if r.chance(15) && watchable(q) {
		r.watch(s, q)
	} else {
		r.perform(s, q)
	}
	r.signInNewcomers()
	r.maybeFlush()
	r.readSomething(s.other, s)
	r.readSomething(pick(r, r.activeUsers()), s)
	r.maybeReadWrongly(s.actor, s)
	r.maybeReplaceKey(s)
	if r.chance(10) {
		r.replayLog()
	}
}

// signInNewcomers gives a login to each user who is new, or whose suspension has ended.
func (r *run) signInNewcomers() {
	for _, u := range where(r.activeUsers(), func(u *user) bool { return r.loginOf(u) == nil }) {
		r.signIn(u)
	}
}

// perform sends a mutation, and checks what has to hold before the outbox drains.
func (r *run) perform(s scene, q request) {
	activeUsers := r.activeUsers()
	before := mapped(activeUsers, func(u *user) []string { return r.as(u).visibleIDs() })
	created := r.send(q).Get("[data.createPost.id,data.addComment.id].0")
	if q.by != nil && q.by.ended {
		r.replaceLogin(q.by, s)
	}
	r.maybeFlush()

	if q.document == deleteAccount || q.document == deleteUser { // The model has no state for a half-finished erasure.
		r.drain()
	}
	r.countsLag = true
	for at, seen := range before {
		r.readWhatIsLost(activeUsers[at], seen, s)
	}
	if created.Exists() {
		r.send(r.by(s.other, readNode, kit.Vars{"id": created.Str}))
	}
	r.countsLag = false
	r.readSomething(s.actor, s)
	r.drain()
	// A block or a mute is often undone before a random read would show what it left out.
	if q.document == onUser("block") || q.document == onUser("mute") {
		r.readNotifications(s.actor, kit.Vars{})
		r.walk(s.actor, feedList, kit.Vars{"scope": r.scopes()[0]})
	}
}

// replaceLogin checks that an ended login can neither read nor write, and signs its user in again.
func (r *run) replaceLogin(ended *login, s scene) {
	r.send(request{ended, readViewer, nil})
	r.send(request{ended, readPost, kit.Vars{"id": s.post.key()}})
	r.send(request{ended, onID("likePost", postInFull), kit.Vars{"id": s.post.key()}})
	if !ended.user.gone {
		r.signIn(ended.user)
	}
}

func (r *run) signIn(u *user) *login {
	if u.password == "" {
		r.send(r.byKey(createLogin, kit.Vars{"id": u.key()}))
	} else {
		r.send(request{nil, logIn, kit.Vars{"identifier": u.handle, "password": u.password}})
	}
	return r.logins[len(r.logins)-1]
}

func (r *run) settle(q request) {
	r.send(q)
	r.drain()
}

func (r *run) drain() {
	r.world.Settle()
	r.erase()
	r.dissolve()
	r.recordChanges(nil)
}

// moveClock moves the servers' clock. It first deletes the rows of finished events, which would
// otherwise become due and run again.
func (r *run) moveClock(by time.Duration) {
	for _, server := range r.world.Servers {
		if err := server.App.Outbox.Settle(r.test.Context()); err != nil {
			r.test.Fatal(err)
		}
	}
	r.world.Eventually("the outbox is empty", r.world.OutboxIsEmpty)
	r.world.Advance(by)
	r.world.Flush() // The cache has its own clock, so its inboxes would not expire by themselves.
}

func (r *run) advanceHours(hours int) {
	r.postponePushes(time.Duration(hours) * time.Hour)
	r.moveClock(time.Duration(hours) * time.Hour)
	r.hours += hours
	r.closePolls()
	_, refunding := r.world.App().Packets.Finish(r.test.Context())
	// Otherwise chores would do this at an unpredictable time.
	if err := errors.Join(refunding, r.world.App().Posts.EmptyTrash(r.test.Context()), r.world.App().Moderation.Trim(r.test.Context())); err != nil {
		r.test.Fatal(err)
	}
	r.drain()
}

func (r *run) maybeFlush() {
	if r.chance(4) {
		r.story = append(r.story, "the cache is flushed")
		r.world.Flush()
	}
}

// by returns a request from one of the user's active logins, or from a key that acts for them. If
// the user has no login, the request is anonymous.
func (r *run) by(u *user, document string, vars kit.Vars) request {
	l := r.loginOf(u)
	if l != nil && r.chance(actingPercent) {
		l = r.actingFor(u)
	}
	return request{cmp.Or(r.impostor, l), document, vars}
}

func (r *run) loginOf(u *user) *login {
	return first(r.logins, func(l *login) bool { return l.user == u && !l.ended })
}

// bystander returns the run's admin. Until the end of the run nobody blocks or mutes this user, so their
// actions always notify.
func (r *run) bystander() *user { return r.users[0] }

func (r *run) activeUsers() []*user {
	return where(r.users[1:], func(u *user) bool { return !u.gone && !u.suspended })
}

func (r *run) pairs() (all []pair) {
	for _, from := range r.activeUsers() {
		for _, to := range r.activeUsers() {
			all = append(all, pair{from, to})
		}
	}
	return slices.DeleteFunc(all, func(p pair) bool { return p.from == p.to })
}

// handle prefixes the name with the run's number, so that runs in one world do not share handles.
func (r *run) handle(name string) string { return fmt.Sprint("r", r.runs, "_", name) }

func (r *run) chance(percent int) bool { return r.dice.IntN(100) < percent }

func pick[T any](r *run, from []T) T { return from[r.dice.IntN(len(from))] }

// prefer usually picks an item for which suits is true, if there is one. Otherwise it picks any
// item.
func prefer[T any](r *run, from []T, suits func(T) bool) T {
	if suitable := where(from, suits); len(suitable) > 0 && r.chance(85) {
		return pick(r, suitable)
	}
	return pick(r, from)
}

func some[T any](r *run, from []T) []T { return where(from, func(T) bool { return r.chance(50) }) }
