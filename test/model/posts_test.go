package model

import (
	"maps"

	"github.com/tidwall/gjson"
)

type post struct {
	entity
	receipt
	author         *user
	text, audience string
	// listed outlasts a change to an audience that takes no list.
	listed   map[*user]bool
	editedAt *opaque
	likes    likes
	hour     int
	deleted  bool
}

// likes holds when each began.
type likes map[*user]int

// receipt is the input that made a post or comment, by which a retry is known.
type receipt struct{ idempotencyKey, input string }

func receiptFor(input gjson.Result) receipt {
	return receipt{input.Get("idempotencyKey").String(), input.Raw}
}

func (r receipt) sharesKey(other receipt) bool {
	return r.idempotencyKey != "" && r.idempotencyKey == other.idempotencyKey
}

// replay answers a request that bears the key of an earlier one.
func (r receipt) replay(again receipt, result value) value {
	switch {
	case r != again:
		return conflict
	case result == nil:
		return notFound
	default:
		return result
	}
}

func takesList(audience string) bool {
	return audience == "SELECTED_FRIENDS" || audience == "FRIENDS_EXCEPT"
}

func (v *viewer) audienceShown(p *post) string {
	if takesList(p.audience) && p.author != v.me {
		return "FRIENDS"
	}
	return p.audience
}

func (v *viewer) createPost(input gjson.Result) value {
	p := &post{receipt: receiptFor(input), author: v.me, audience: "FRIENDS", listed: map[*user]bool{}, likes: likes{}}
	if !v.edit(p, input) {
		return badInput
	}
	if earlier := first(v.posts, func(e *post) bool { return e.author == v.me && e.sharesKey(p.receipt) }); earlier != nil {
		return earlier.replay(p.receipt, v.post(earlier))
	}
	p.entity, p.hour = v.newEntity(), v.hours
	v.posts = append(v.posts, p)
	return v.post(p)
}

func (v *viewer) updatePost(input gjson.Result) value {
	p := find(v, v.posts, input.Get("id").String(), v.seesPost)
	switch {
	case p == nil:
		return notFound
	case p.author != v.me:
		return forbidden
	}
	before := p.text
	if !v.edit(p, input) {
		return badInput
	}
	if p.text != before {
		p.editedAt = new(opaque)
	}
	return v.post(p)
}

// edit applies the whole input to a post, or reports that it is bad.
func (v *viewer) edit(p *post, input gjson.Result) bool {
	text, audience, list := stringOr(input.Get("text"), p.text), stringOr(input.Get("audience"), p.audience), input.Get("audienceUserIds")
	if text == "" || len(list.Array()) > 0 && !takesList(audience) {
		return false
	}
	if audience == "SELECTED_FRIENDS" && p.audience != audience {
		maps.DeleteFunc(p.listed, func(u *user, _ bool) bool { return !v.listsUser(u) })
	}
	p.text, p.audience = text, audience
	if list.Exists() {
		maps.DeleteFunc(p.listed, func(u *user, _ bool) bool { return v.listsUser(u) })
		for _, id := range list.Array() {
			p.listed[lookUp(v.users, id.String())] = true
		}
	}
	return true
}

func stringOr(given gjson.Result, otherwise string) string {
	if given.Exists() {
		return given.String()
	}
	return otherwise
}

func (v *viewer) deletePost(id string) value {
	p := find(v, v.posts, id, func(p *post) bool { return p.author == v.me || v.seesPost(p) })
	switch {
	case p == nil:
		return notFound
	case p.author != v.me:
		return forbidden
	}
	p.deleted = true
	return &p.id
}

func (v *viewer) likePost(id string, liked bool) value {
	p := find(v, v.posts, id, v.seesPost)
	if p == nil {
		return notFound
	}
	v.setLike(p.likes, liked, cause{kind: "POST_LIKED", to: p.author, post: p})
	return v.post(p)
}

func (v *viewer) setLike(of likes, liked bool, news cause) {
	if !liked {
		delete(of, v.me)
	} else if of[v.me] == 0 {
		of[v.me] = v.tick()
		v.notify(news)
	}
}
