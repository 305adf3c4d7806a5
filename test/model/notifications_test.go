package model

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

const maxUnread = 100

type notification struct {
	entity
	cause
	read bool
	hour int
}

// cause is the action that a notification reports. It has at most one notification.
type cause struct {
	kind      string
	to, actor *user
	post      *post
	comment   *comment
	community *community
}

func (v *viewer) notify(c cause) {
	c.actor = v.me
	if c.to != v.me && !slices.ContainsFunc(v.notifications, func(n *notification) bool { return n.cause == c }) {
		v.notifications = append(v.notifications, &notification{entity: v.newEntity(), cause: c, hour: v.hours})
	}
}

// notifyAgain is notify for a request. It replaces a notification of the same cause that is a day old.
func (v *viewer) notifyAgain(c cause) {
	c.actor = v.me
	v.notifications = where(v.notifications, func(n *notification) bool { return n.cause != c || v.hours-n.hour < 24 })
	v.notify(c)
}

// addressed returns the viewer's notifications of those kinds, the hidden ones too.
func (v *viewer) addressed(kinds gjson.Result) []*notification {
	return where(v.notifications, func(n *notification) bool {
		return n.to == v.me && (!kinds.IsArray() || slices.Contains(kit.Strings(kinds), n.kind))
	})
}

func (v *viewer) unread(kinds gjson.Result) count {
	unread := where(v.addressed(kinds), func(n *notification) bool { return !n.read && v.seesNotification(n) })
	return count(min(len(unread), maxUnread))
}

func (v *viewer) markNotificationsRead(upTo, kinds gjson.Result) value {
	for _, n := range v.addressed(kinds) {
		n.read = n.read || !upTo.Exists() || n.born <= v.cursors[upTo.String()]
	}
	return v.self()
}
