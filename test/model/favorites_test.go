package model

import (
	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

type favorite struct {
	entity
	owner            *user
	itemType, itemID string
	details          value
}

func (v *viewer) favorite(f *favorite) value {
	return fixed("Favorite", fields{
		"id": &f.id, "itemType": f.itemType, "itemId": f.itemID, "details": f.details, "createdAt": &f.createdAt,
		"post": unless(f.itemType != "post", v.post(lookUp(v.posts, f.itemID))),
	})
}

func (v *viewer) saved(itemType, itemID string) *favorite {
	return first(v.favorites, func(f *favorite) bool { return f.owner == v.me && f.itemType == itemType && f.itemID == itemID })
}

func (v *viewer) setFavorite(args gjson.Result, saves bool) value {
	itemType, itemID := args.Get("itemType").Str, args.Get("itemId").Str
	f := v.saved(itemType, itemID)
	switch {
	case !saves && f == nil:
		return nil
	case !saves:
		v.favorites = where(v.favorites, func(other *favorite) bool { return other != f })
	case itemType == "post" && find(v, v.posts, itemID, v.seesPost) == nil:
		return notFound
	case f == nil:
		f = &favorite{entity: v.newEntity(), owner: v.me, itemType: itemType, itemID: itemID}
		v.favorites = append(v.favorites, f)
	}
	if details := args.Get("details"); details.Exists() {
		f.details = details.Str
	}
	return v.favorite(f)
}

func (v *viewer) favoritePage(args gjson.Result) value {
	return page(v, "Favorite", newestFirst, args, entries(where(v.favorites, func(f *favorite) bool {
		return f.owner == v.me && stringOr(args.Get("itemType"), f.itemType) == f.itemType
	}), v.favorite))
}

var itemTypes = []string{"post", "post", "song", "Song"}

func (r *run) drawFavorite(s *scene) request {
	vars := kit.Vars{"type": pick(r, itemTypes), "id": s.post.key()}
	switch own := where(r.favorites, func(f *favorite) bool { return !f.owner.gone }); {
	case len(own) > 0 && r.chance(25):
		f := pick(r, own)
		s.actor = prefer(r, r.activeUsers(), func(u *user) bool { return u == f.owner })
		return r.by(s.actor, removeFavorite, kit.Vars{"type": f.itemType, "id": f.itemID})
	case r.chance(40):
		vars["details"] = r.text()
	}
	// One user gets most of the favorites, so that their list grows too long to be cached in full.
	s.actor = pick(r, []*user{s.actor, r.activeUsers()[0]})
	return r.by(s.actor, addFavorite, vars)
}

func (r *run) readFavorites(u *user) {
	vars := kit.Vars{"asked": pick(r, itemTypes), "ids": ids(r.posts[:min(len(r.posts), maxNodes)])}
	if r.chance(50) {
		vars["type"] = vars["asked"]
	}
	r.walk(u, favoriteList, vars)
}
