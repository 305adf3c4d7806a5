package model

import (
	"time"

	"github.com/kith/kith/test/kit"
)

// focusMessage picks a message, and usually makes two of its readers the scene's users. It returns nil if there is none.
func (r *run) focusMessage(s *scene, suits func(*message) bool) *message {
	if len(r.messages()) == 0 {
		return nil
	}
	m := prefer(r, r.messages(), suits)
	reads := func(u *user) bool { return r.as(u).readsMessage(m) }
	s.actor, s.other = prefer(r, r.activeUsers(), reads), prefer(r, r.activeUsers(), reads)
	return m
}

func (m *message) stands() bool { return m.recalled == 0 && len(m.in.members) > 0 }

func (r *run) drawReply(s *scene) request {
	m := r.focusMessage(s, (*message).stands)
	if m == nil {
		return r.drawMessage(s)
	}
	in := prefer(r, r.conversations, func(c *conversation) bool { return c == m.in })
	return r.by(s.actor, sendMessage, kit.Vars{"input": kit.Vars{"conversationId": in.key(), "text": r.text(), "replyToId": r.target(m.key()), "idempotencyKey": r.newKey()}})
}

func (r *run) drawForward(s *scene) request {
	m := r.focusMessage(s, func(m *message) bool { return len(m.files) > 0 || r.chance(30) })
	if m == nil {
		return r.drawMessage(s)
	}
	if r.chance(20) {
		s.actor = pick(r, r.activeUsers())
	}
	in := prefer(r, r.conversations, r.as(s.actor).inConversation)
	return r.by(s.actor, sendMessage, kit.Vars{"input": kit.Vars{"conversationId": in.key(), "forwardId": r.target(m.key()), "idempotencyKey": r.newKey()}})
}

func (r *run) drawMessageEdit(s *scene) request {
	m := r.focusMessage(s, (*message).stands)
	if m == nil {
		return r.drawMessage(s)
	}
	if r.chance(70) {
		s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return u == m.sender })
	}
	return r.by(s.actor, editMessage, kit.Vars{"id": r.target(m.key()), "text": pick(r, []string{r.text(), r.text(), r.text(), m.text, ""})})
}

func (r *run) drawMessageReaction(s *scene) request {
	m := r.focusMessage(s, func(m *message) bool { return m.stands() && (len(m.reactions) > 0 || r.chance(40)) })
	if m == nil {
		return r.drawMessage(s)
	}
	return r.by(s.actor, reactToMessage, kit.Vars{"id": r.target(m.key()), "emoji": pick(r, []value{"👍", "👍", "👍", "🎉", "🎉", "👍🏽", nil, nil, "nothing like an emoji"})})
}

func (r *run) drawConversationMute(s *scene) request {
	c := r.focusConversation(s, func(c *conversation) bool { return len(c.messages) > 0 })
	s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return c.member(u) != nil && r.as(u).unreadIn(c) > 0 })
	vars := kit.Vars{"id": r.target(c.key()), "muted": r.chance(75)}
	if r.chance(40) {
		// The half hour keeps the end away from the model's whole hours.
		until := r.world.Now().Add(30 * time.Minute).UTC().Format(time.RFC3339Nano)
		if r.muteHours == nil {
			r.muteHours = map[string]int{}
		}
		vars["until"], r.muteHours[until] = until, r.hours
	}
	return r.by(s.actor, muteConversation, vars)
}

// drawAmongStrangers draws the next step of a message request: a policy, an opening, a text or an answer.
func (r *run) drawAmongStrangers(s *scene) request {
	requests := where(r.conversations, func(c *conversation) bool { return c.isRequest() && len(c.members) == 2 })
	if len(requests) == 0 || r.chance(25) {
		p := prefer(r, r.pairs(), func(p pair) bool { return !r.as(p.from).friendOf(p.to) })
		s.actor, s.other = p.from, p.to
		if !p.to.openToMessages || r.chance(15) {
			return r.by(p.to, updatePrivacy, kit.Vars{"input": kit.Vars{"messagePolicy": either(p.to.openToMessages, "FRIENDS", "ANYONE")}})
		}
		return r.by(p.from, openDirect, kit.Vars{"id": p.to.key()})
	}
	c := pick(r, requests)
	inside := where(r.activeUsers(), func(u *user) bool { return c.member(u) != nil })
	if len(inside) == 0 {
		return r.drawDirect(s)
	}
	s.actor, s.other = pick(r, inside), pick(r, inside)
	if c.awaits(s.actor) && r.chance(70) {
		return r.by(s.actor, answerMessageRequest, kit.Vars{"id": r.target(c.key()), "accept": r.chance(50)})
	}
	return r.textTo(c, s.actor)
}

func (r *run) textTo(c *conversation, from *user) request {
	return r.by(from, sendMessage, kit.Vars{"input": kit.Vars{"conversationId": c.key(), "text": r.text(), "idempotencyKey": r.newKey()}})
}

// checkMessageRequest takes one request from its start to an end, which random steps seldom reach. Its operations
// do not count towards the goal.
func (r *run) checkMessageRequest() {
	defer r.uncounted()()
	strangers := where(r.pairs(), func(p pair) bool { return !r.as(p.from).friendOf(p.to) && r.as(p.from).listsUser(p.to) })
	if len(strangers) == 0 || r.amongCommunities {
		return
	}
	p := pick(r, strangers)
	r.settle(r.by(p.to, updatePrivacy, kit.Vars{"input": kit.Vars{"messagePolicy": "ANYONE"}}))
	r.settle(r.by(p.from, openDirect, kit.Vars{"id": p.to.key()}))
	c := r.directBetween(p.from, p.to)
	step := func(q request) {
		r.settle(q)
		r.walk(p.to, conversationList, kit.Vars{})
		r.walk(p.to, messageRequestList, kit.Vars{})
	}
	for range 4 {
		r.settle(r.textTo(c, p.from))
	}
	step(r.by(p.to, `mutation($id: ID!) { markRead(conversationId: $id, seq: 99) `+conversationInFull+` }`, kit.Vars{"id": c.key()}))
	r.watchTyping(c, p.to)
	answer := func(accept bool) request {
		return r.by(p.to, answerMessageRequest, kit.Vars{"id": c.key(), "accept": accept})
	}
	step(answer(r.chance(50)))
	if r.chance(50) {
		r.settle(r.by(p.to, onUser("block"), kit.Vars{"id": p.from.key()}))
		step(r.by(p.to, onUser("unblock"), kit.Vars{"id": p.from.key()}))
	}
	step(r.textTo(c, pick(r, []*user{p.from, p.to})))
	last := c.messages[len(c.messages)-1]
	r.settle(r.by(last.sender, onID("recallMessage", messageInFull), kit.Vars{"id": last.key()}))
	r.walk(c.peer(last.sender).user, conversationList, kit.Vars{})
}

// checkTyping watches a conversation, if possible a group in which two members block each other.
func (r *run) checkTyping() {
	defer r.uncounted()()
	var s scene
	c := r.focusConversation(&s, func(c *conversation) bool { return len(c.members) > 2 })
	if s.actor != s.other && r.chance(50) {
		r.settle(r.by(s.other, onUser("block"), kit.Vars{"id": s.actor.key()}))
	}
	r.watchTyping(c, s.actor)
}

// watchTyping has everyone type in a conversation while one user listens. An event too many is found in the place
// of a later one, or of the subscription's end.
func (r *run) watchTyping(c *conversation, listener *user) {
	watcher, dismiss := r.newWatcher(listener)
	sub := r.subscribe(request{watcher, typing, kit.Vars{"id": c.key()}})
	for _, u := range r.activeUsers() {
		r.send(r.by(u, setTyping, kit.Vars{"id": c.key()}))
		r.receive([]*subscription{sub})
	}
	dismiss()
	if !sub.ended {
		r.requireEnd(sub)
	}
	sub.live.Close()
}
