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
}

// cause is the action that a notification reports. No cause notifies twice.
type cause struct {
	kind      string
	to, actor *user
	post      *post
	comment   *comment
}

func (v *viewer) notify(c cause) {
	c.actor = v.me
	if c.to != v.me && !slices.ContainsFunc(v.notifications, func(n *notification) bool { return n.cause == c }) {
		v.notifications = append(v.notifications, &notification{entity: v.newEntity(), cause: c})
	}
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
