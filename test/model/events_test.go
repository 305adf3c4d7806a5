package model

import (
	"fmt"

	"github.com/tidwall/gjson"
)

// stream returns the events that a subscription must have sent since the last call, and whether it
// ends after them.
type stream func() (events []value, ends bool)

func (v *viewer) subscribe(name string, args gjson.Result) stream {
	switch name {
	case "notificationAdded":
		since := v.clock
		if after := args.Get("after"); after.Exists() {
			since = v.cursors[after.String()]
		}
		return v.arrivals("Notification", since, func() []entry { return entries(v.notifications, v.notification) })
	case "feedPostAdded":
		return v.arrivals("Post", v.clock, func() []entry { return v.feed(args) })
	case "commentAdded":
		p := find(v, v.posts, args.Get("postId").String(), v.seesPost)
		if p == nil {
			return func() ([]value, bool) { return []value{notFound}, true }
		}
		return v.arrivals("Comment", v.clock, func() []entry { return entries(v.commentsOn(p), v.comment) })
	case "messageReceived":
		return v.newMessages()
	case "conversationChanged":
		return v.conversationChanges()
	case "postChanged":
		return v.changes(find(v, v.posts, args.Get("id").String(), v.seesPost))
	default:
		panic("the model has no subscription " + name)
	}
}

// arrivals sends the items that are added to a list. It does not send older items that have only
// become visible.
func (v *viewer) arrivals(typename string, since int, list func() []entry) stream {
	return func() ([]value, bool) {
		fresh := where(list(), func(e entry) bool { return e.rank > since })
		since = v.clock
		return mapped(fresh, func(e entry) value { return e.edge(typename) }), false
	}
}

func (v *viewer) changes(p *post) stream {
	last, _ := v.appearance(p)
	return func() ([]value, bool) {
		now, visible := v.appearance(p)
		if visible && now == last {
			return nil, false
		}
		last = now
		return []value{v.post(p)}, !visible
	}
}

// appearance holds the parts of a post whose change sends the viewer a postChanged event.
type appearance struct {
	text, audience, policy, list, files, custom string
	area                                        value
	likes, comments                             count
}

func (v *viewer) appearance(p *post) (seen appearance, visible bool) {
	if v.post(p) == nil {
		return appearance{}, false
	}
	list := where(v.users, func(u *user) bool { return p.author == v.me && p.listed[u] })
	return appearance{p.text, v.audienceShown(p), p.policy, fmt.Sprint(ids(list)), fmt.Sprint(ids(p.files)), p.custom.String(), p.area, v.likeCount(p, p.likes), v.commentCount(p)}, true
}
