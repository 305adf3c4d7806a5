package model

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/pushtest"
)

// The push services throttle every push until a run is over. So all the news of a run is pushed at its end, when much of
// it has been hidden, read or undone, and each push can be compared with what its reader sees then.

const (
	registerPush = `mutation($input: RegisterPushInput!) { registerPush(input: $input) }`
	readPushKey  = `{ webPushKey }`
)

var throttled = pushtest.Answer{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "60"}}

type registration struct {
	entity
	token string
	login *login
	ended bool
}

func (g *registration) isLive() bool { return !g.ended && !g.login.ended && !g.login.user.gone }

func (n *network) registrationOf(token string) *registration {
	return first(n.registrations, func(g *registration) bool { return g.token == token && g.isLive() })
}

func (v *viewer) answerPush(name string, args gjson.Result) value {
	switch name {
	case "webPushKey":
		return &v.pushKey
	case "unregisterPush":
		g := find(v, v.registrations, args.Get("id").Str, func(g *registration) bool { return g.isLive() && g.login.user == v.me })
		if g == nil {
			return notFound
		}
		g.ended = true
		return &g.id
	}
	token := args.Get("input.token").Str
	g := v.registrationOf(token)
	if g != nil && g.login.user != v.me {
		g.ended = true
	}
	if g == nil || g.ended {
		g = &registration{entity: v.newEntity(), token: token}
		v.registrations = append(v.registrations, g)
	}
	g.login = v.login
	return &g.id
}

// openPushes gives each user a device.
func (r *run) openPushes() {
	r.send(r.by(r.bystander(), readPushKey, nil))
	for n, u := range r.activeUsers() {
		d := r.pushServices.NewDevice([]string{pushtest.WebPush, pushtest.APNs, pushtest.FCM}[n%3], string(r.pushKey))
		d.Answers(throttled)
		r.devices = append(r.devices, d)
		r.send(request{r.loginOf(u), registerPush, kit.Vars{"input": d.Input()}})
	}
}

// drawPush mostly registers a device that has lost its owner.
func (r *run) drawPush(s *scene) request {
	if r.chance(35) {
		g := pick(r, r.registrations)
		s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return u == g.login.user })
		return r.by(s.actor, onID("unregisterPush", ""), kit.Vars{"id": r.target(g.key())})
	}
	d := prefer(r, r.devices, func(d *pushtest.Device) bool { return r.registrationOf(d.Token) == nil })
	return r.by(s.actor, registerPush, kit.Vars{"input": d.Input()})
}

// postponePushes keeps the waiting pushes from expiring when the clock is moved by that much.
func (r *run) postponePushes(by time.Duration) {
	r.world.AwaitPushes()
	for _, db := range r.world.App().Shards.All() {
		kit.Must(db.Push.Update().AddQueuedAt(by.Milliseconds()).AddDueAt(by.Milliseconds()).Save(r.test.Context()))
	}
}

// checkPushes lets the pushes through. It moves the clock by less than a run may take, so the hour stays the same.
func (r *run) checkPushes() {
	for _, u := range r.activeUsers() {
		r.readNotifications(u, kit.Vars{}) // The model learns their ids.
	}
	r.outdateSomePushes()
	r.world.AwaitPushes()
	for _, d := range r.devices {
		d.Answers(pushtest.Answer{})
	}
	r.moveClock(2 * time.Minute)
	r.world.AwaitPushes()
	for _, d := range r.devices {
		for _, p := range d.Take() {
			r.pushes++
			g := r.registrationOf(d.Token)
			if g == nil || g.login.user.key() != p.Data["recipientId"] {
				r.fail("a push's device", "it is not the recipient's: %+v", p)
			}
			if !r.as(g.login.user).mayBePushed(p) {
				r.fail("a push", "%s must not be told %+v", g.login.user.key(), p)
			}
		}
	}
}

// dropPushes keeps the pushes of a run that has failed from reaching into the next.
func (r *run) dropPushes() {
	for _, db := range r.world.App().Shards.All() {
		kit.Must(db.Push.Delete().Exec(r.test.Context()))
	}
}

func (v *viewer) mayBePushed(p pushtest.Push) bool {
	if p.Data["messageId"] != "" {
		m := lookUp(v.messages(), p.Data["messageId"])
		if m == nil || !v.readsMessage(m) {
			return false
		}
		own := m.in.member(v.me)
		return m.recalled == 0 && m.seq > own.read && !v.isMuted(own) && !m.in.awaits(v.me) && v.mayBeQueued(m) &&
			!v.muting(m.sender) && v.blocks[pair{v.me, m.sender}] == 0 && strings.Contains(p.Body, strings.TrimSpace(m.text))
	}
	n := lookUp(v.notifications, p.Data["notificationId"])
	if n == nil || !v.seesNotification(n) || n.read || v.me.preferences[n.kind].unpushed || p.Data["actorId"] != n.actor.key() {
		return false
	}
	text, g := "", v.groupOf(n)
	if g.comment != nil {
		text = g.comment.text
	} else if g.post != nil && v.listsPost(g.post) {
		text = g.post.text
	}
	if strings.TrimSpace(text) == "" {
		text = "Open the app to see more."
	}
	var others []*user
	for _, other := range where(v.notifications, v.seesNotification) {
		if v.groupOf(other) == g && other.actor != n.actor && !slices.Contains(others, other.actor) {
			others = append(others, other.actor)
		}
	}
	countsOthers := strings.Contains(p.Title, fmt.Sprint(" and ", len(others), " other")) || len(others) == 0 && !strings.Contains(p.Title, " other")
	return p.Body == text && countsOthers
}

// mayBeQueued reports whether a waiting push can cover the message. The texts of a request queue no push. But a push
// covers a range of messages, which holds those texts if it began before the request and grew after its acceptance.
func (v *viewer) mayBeQueued(m *message) bool {
	queuing := where(m.in.messages, func(other *message) bool { return other.heldFrom != v.me && other.sender != v.me })
	return len(queuing) > 0 && queuing[0].seq <= m.seq && m.seq <= queuing[len(queuing)-1].seq
}
