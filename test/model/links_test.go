package model

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

type shortLink struct {
	entity
	owner   *user
	target  string
	url     opaque
	deleted bool
}

func (v *viewer) shortLink(l *shortLink) value {
	return unless(l.owner != v.me || l.deleted, fixed("ShortLink", fields{"id": &l.id, "targetUrl": l.target, "shortUrl": &l.url}))
}

func (v *viewer) changeLinks(args gjson.Result) value {
	if target := args.Get("url"); target.Exists() {
		v.links = append(v.links, &shortLink{entity: v.newEntity(), owner: v.me, target: target.String()})
		return v.shortLink(v.links[len(v.links)-1])
	}
	l := find(v, v.links, args.Get("id").String(), func(l *shortLink) bool { return l.owner == v.me })
	if l == nil {
		return notFound
	}
	l.deleted = true
	return &l.id
}

func (r *run) drawLink(s *scene) request {
	if len(r.links) == 0 || r.chance(40) {
		return r.by(s.actor, createShortLink, kit.Vars{"url": fmt.Sprint("https://example.com/", r.clock)})
	}
	l := pick(r, r.links)
	s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return u == l.owner })
	return r.by(s.actor, onID("deleteShortLink", ""), kit.Vars{"id": l.key()})
}
