package model

import (
	"fmt"
	"slices"

	"github.com/kith/kith/test/kit"
)

const maxPins = 3

type pin struct {
	// pinned is the model's clock when the post was pinned, or zero.
	pinned int
	// wasPinned is set if it has been since it was written or restored.
	wasPinned bool
}

// pinsOf returns the pins of a community or, if that is nil, of a user's profile. The last one pinned is first.
func (n *network) pinsOf(u *user, in *community) []*post {
	pins := where(n.posts, func(p *post) bool {
		return p.pinned > 0 && !p.author.gone && p.community == in && (in != nil || p.author == u)
	})
	slices.SortFunc(pins, func(a, b *post) int { return b.pinned - a.pinned })
	return pins
}

func (v *viewer) pinnedPosts(u *user, in *community) value {
	return mapped(where(v.pinsOf(u, in), v.listsPost), v.post)
}

func (v *viewer) pinPost(id string, pinned bool) value {
	p := find(v, v.posts, id, v.seesPost)
	switch {
	case p == nil:
		return notFound
	case !p.community.moderatedBy(v.me) && (p.community != nil || p.author != v.me):
		return forbidden
	case !pinned:
		p.pinned = 0
	case p.pinned == 0:
		if pins := v.pinsOf(p.author, p.community); len(pins) == maxPins {
			hidden := where(pins, func(p *post) bool { return !v.listsPost(p) })
			if len(hidden) == 0 {
				return limitExceeded
			}
			hidden[len(hidden)-1].pinned = 0
		}
		p.pin = pin{v.tick(), true}
	}
	return v.post(p)
}

func (n *network) addPinsAndVotes(all map[thing]state) {
	for _, p := range where(n.posts, func(p *post) bool { return !p.author.gone && !n.isErased(p) }) {
		if p.wasPinned {
			all[thing{"pin", &p.entity, nil}] = state{status: either(p.pinned > 0, "pinned", "unpinned")}
		}
		for _, u := range where(n.users, func(u *user) bool { return p.poll != nil && p.poll.votes[u] != nil }) {
			all[thing{"vote", &p.entity, u}] = state{status: "created", details: fmt.Sprint(p.poll.votes[u])}
		}
	}
}

// drawPin favours the profiles and communities that have pins, so that some reach the limit.
func (r *run) drawPin(s *scene) request {
	pinned := r.chance(85)
	r.focusPost(s, func(p *post) bool {
		return (p.pinned == 0) == pinned && (p.community != nil) == r.amongCommunities && (len(r.pinsOf(p.author, p.community)) > 0 || r.chance(25))
	})
	s.actor = prefer(r, r.activeUsers(), func(u *user) bool {
		return s.post.community.moderatedBy(u) || s.post.community == nil && u == s.post.author
	})
	return r.by(s.actor, pinPost, kit.Vars{"id": r.target(s.post.key()), "pinned": pinned})
}
