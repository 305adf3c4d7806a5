package model

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tidwall/gjson"
)

const defaultPageSize = 20

// order is +1 if ranks rise along a list, and -1 if they fall.
type order int

const (
	oldestFirst order = 1
	newestFirst order = -1
)

// entry is a visible item of a list. Its rank is the model's clock when it entered the list.
type entry struct {
	rank int
	node value
	// onEdge has the fields that only some kinds of edge have.
	onEdge fields
}

func entries[T identified](items []T, show func(T) value) []entry {
	all := mapped(items, func(item T) entry { return entry{rank: item.rank(), node: show(item)} })
	return where(all, func(e entry) bool { return e.node != nil })
}

// userPage lists the users who have a rank above zero.
func (v *viewer) userPage(args gjson.Result, rank func(*user) int) value {
	return v.pageAmong(where(v.users, v.listsUser), args, rank)
}

func (v *viewer) pageAmong(users []*user, args gjson.Result, rank func(*user) int) value {
	all := mapped(users, func(u *user) entry { return entry{rank: rank(u), node: v.user(u)} })
	return page(v, "User", newestFirst, args, where(all, func(e entry) bool { return e.rank > 0 }))
}

func rankIf(listed bool, rank int) int {
	if listed {
		return rank
	}
	return 0
}

// page returns the page of the list that the arguments ask for, as a connection.
func page(v *viewer, typename string, by order, args gjson.Result, list []entry) value {
	after, before := args.Get("after"), args.Get("before")
	precedes := func(a, b int) int { return int(by) * cmp.Compare(a, b) }
	list = where(list, func(e entry) bool {
		return (!after.Exists() || precedes(v.cursors[after.String()], e.rank) < 0) &&
			(!before.Exists() || precedes(e.rank, v.cursors[before.String()]) < 0)
	})
	slices.SortFunc(list, func(a, b entry) int { return precedes(a.rank, b.rank) })

	info := fields{"hasPreviousPage": after.Exists(), "hasNextPage": before.Exists(), "startCursor": nil, "endCursor": nil}
	if last := args.Get("last"); last.Exists() {
		skipped := max(len(list)-int(last.Int()), 0)
		list, info["hasPreviousPage"] = list[skipped:], skipped > 0
	} else {
		size := cmp.Or(int(args.Get("first").Int()), defaultPageSize)
		list, info["hasNextPage"] = list[:min(size, len(list))], len(list) > size
	}
	if len(list) > 0 {
		info["startCursor"], info["endCursor"] = cursor(list[0].rank), cursor(list[len(list)-1].rank)
	}
	return fixed(typename+"Connection", fields{
		"edges":    mapped(list, func(e entry) value { return e.edge(typename) }),
		"nodes":    mapped(list, func(e entry) value { return e.node }),
		"pageInfo": fixed("PageInfo", info),
	})
}

func (e entry) edge(typename string) value {
	all := fields{"cursor": cursor(e.rank), "node": e.node}
	maps.Copy(all, e.onEdge)
	return fixed(typename+"Edge", all)
}
