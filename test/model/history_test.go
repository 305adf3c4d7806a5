package model

import (
	"fmt"
	"maps"
	"slices"
)

// This file derives the events that the log must hold from the differences between the model's
// states. So the rules of the mutations say nothing of events, and a log that holds exactly these
// events replays to the model's state.

// thing is what a series of events is about: a user, post, comment, message, report or community, or
// one user's follow, block, like or membership of something.
type thing struct {
	family  string
	subject *entity
	// by is the follower, blocker, liker or member.
	by *user
}

// state is what the log has to tell about a thing.
type state struct {
	// status is the last word of the event that leads to it, such as "created" or "suspended".
	status string
	// details differ whenever an "updated" event is due.
	details string
	// erased is set if Kith itself has removed the thing, together with an account or a post.
	erased bool
}

// change is an event that the log must hold.
type change struct {
	eventType string
	subject   *entity
	actor     *user
	// operation orders the changes. Those of one operation may be logged in any order.
	operation int
	// These are the external ids at the time of the change.
	actorExternalID, subjectExternalID string
	optional                           bool
}

type history struct {
	last       map[thing]state
	operations int
	// due holds the changes that the log has not shown yet, oldest first.
	due []*change
}

// recordChanges notes what has changed since the last call, and that cause did it.
func (r *run) recordChanges(cause *user) {
	h, now := &r.history, r.states()
	h.operations++
	for t, is := range now {
		if verb := verbFor(h.last[t], is); verb != "" {
			h.due = append(h.due, r.newChange(t, verb, r.actorOf(t, verb, is, cause)))
		}
	}
	for t := range h.last {
		if _, remains := now[t]; remains || t.by == nil {
			continue
		}
		// Likes and votes that go with their post or comment are not logged. If their user is erased at the same
		// time, either can come first.
		c := r.newChange(t, "deleted", t.by)
		c.optional = (t.family == "like" || t.family == "vote") && r.likesOf()[t.subject] == nil
		if !c.optional || t.by.gone {
			h.due = append(h.due, c)
		}
	}
	h.last = now
}

func verbFor(was, is state) string {
	switch {
	case was.status == is.status && is.status != "deleted" && was.details != is.details:
		return "updated"
	case was.status == is.status:
		return ""
	case was.status != "" && is.status == "created":
		return "restored"
	default:
		return is.status
	}
}

func (r *run) actorOf(t thing, verb string, is state, cause *user) *user {
	switch {
	case t.by != nil:
		return t.by
	case t.family == "user" && verb == "created":
		return lookUp(r.users, t.subject.key())
	case is.erased || cause == nil || cause.born == 0:
		return nil
	default:
		return cause
	}
}

func (r *run) newChange(t thing, verb string, actor *user) *change {
	if t.family == "message" && verb == "updated" {
		verb = "edited"
	}
	c := &change{eventType: t.family + "." + verb, subject: t.subject, actor: actor, operation: r.history.operations}
	switch t.family {
	case "pin":
		c.eventType = "post." + verb
	case "vote": // The log does not tell who has voted, or how.
		c.eventType, c.actor, actor = "poll.voted", nil, nil
	}
	c.subjectExternalID = r.externalIDOf(t.subject.key())
	if actor != nil {
		c.actorExternalID = actor.externalID
	}
	return c
}

// externalIDOf returns the external id of a user, post or community, also after it is erased.
func (n *network) externalIDOf(id string) string {
	if u := lookUp(n.users, id); u != nil {
		return u.externalID
	}
	if p := lookUp(n.posts, id); p != nil {
		return p.externalID
	}
	if c := lookUp(n.communities, id); c != nil {
		return c.externalID
	}
	return ""
}

// states returns the state of everything that the log tells about. A follow, block or like is left
// out once it has ended.
func (n *network) states() map[thing]state {
	all := map[thing]state{}
	for _, u := range n.users {
		status := either(u.gone, "deleted", either(u.suspended, "suspended", "created"))
		all[thing{"user", &u.entity, nil}] = state{status: status, details: u.details()}
	}
	for _, p := range n.posts {
		all[thing{"post", &p.entity, nil}] = state{either(p.deleted || p.author.gone, "deleted", "created"), p.details(), p.author.gone}
	}
	for _, c := range n.comments {
		erased := n.isCommentErased(c)
		all[thing{"comment", &c.entity, nil}] = state{either(c.deleted || erased, "deleted", "created"), c.details(), erased}
	}
	for _, m := range n.messages() {
		all[thing{"message", &m.entity, nil}] = state{status: either(m.recalled > 0 || m.sender.gone, "recalled", "sent"), details: either(m.sender.gone, "", m.text), erased: m.sender.gone}
	}
	for _, r := range n.reports {
		all[thing{"report", &r.entity, nil}] = state{status: either(r.action == "", "created", "resolved")}
	}
	for _, c := range n.communities {
		all[thing{"community", &c.entity, nil}] = state{status: either(c.deleted, "deleted", "created"), details: c.details()}
		for u, s := range c.seats {
			if slices.Contains(roles, s.status) {
				all[thing{"membership", &c.entity, u}] = state{status: "created"}
			}
		}
	}
	for family, relation := range map[string]map[pair]int{"follow": n.follows, "block": n.blocks} {
		for p, since := range relation {
			if since > 0 && !p.from.gone && !p.to.gone {
				all[thing{family, &p.to.entity, p.from}] = state{status: "created"}
			}
		}
	}
	// The likes and votes of a deleted account last until its erasure, which can delete their post first.
	for subject, likers := range n.likesOf() {
		for u, like := range likers {
			all[thing{"like", subject, u}] = state{status: "created", details: like.emoji}
		}
	}
	n.addPinsAndVotes(all)
	return all
}

func (n *network) isCommentErased(c *comment) bool {
	return c.author.gone || c.post.author.gone || n.isErased(c.post)
}

// likesOf returns the likes of each post and comment that is still stored, as a deleted comment is.
func (n *network) likesOf() map[*entity]likes {
	all := map[*entity]likes{}
	for _, p := range where(n.posts, func(p *post) bool { return !p.author.gone && !n.isErased(p) }) {
		all[&p.entity] = p.likes
	}
	for _, c := range where(n.comments, func(c *comment) bool { return !n.isCommentErased(c) }) {
		all[&c.entity] = c.likes
	}
	return all
}

func (u *user) details() string {
	profile := maps.Clone(u.profile)
	maps.DeleteFunc(profile, func(_ string, set value) bool { return set == nil })
	return fmt.Sprintln(u.handle, profile, u.custom, u.badges, u.externalID, u.private, u.window, u.findable, u.openToMessages, u.admin, u.phone, u.preferences, u.terms)
}

func (p *post) details() string {
	listed := slices.Sorted(slices.Values(ids(slices.Collect(maps.Keys(p.listed)))))
	return fmt.Sprintln(p.text, p.area, ids(p.files), p.custom, p.audience, listed, p.policy)
}

func (c *community) details() string {
	return fmt.Sprintf("%s %v %p %s %s %s %d", c.name, c.description, c.avatar, c.access, c.posting, c.custom, c.roleChanges)
}

func either[T any](condition bool, then, otherwise T) T {
	if condition {
		return then
	}
	return otherwise
}
