package model

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

type audienceList struct {
	entity
	receipt
	owner *user
	name  string
	// members holds ids, which need not be anyone's.
	members map[string]bool
	deleted bool
}

func (v *viewer) seesAudienceList(l *audienceList) bool { return l.owner == v.me && !l.deleted }

func (v *viewer) audienceList(l *audienceList) value {
	if l == nil || !v.seesAudienceList(l) {
		return nil
	}
	return object{"AudienceList", func(name string, args gjson.Result) value {
		if name == "members" {
			return v.userPage(args, func(u *user) int { return rankIf(l.members[u.key()], u.born) })
		}
		return fields{"id": &l.id, "name": l.name}.get(name)
	}}
}

func (v *viewer) ownAudienceLists() value {
	lists := mapped(where(v.audienceLists, v.seesAudienceList), v.audienceList)
	slices.Reverse(lists)
	return lists
}

func (v *viewer) createAudienceList(args gjson.Result) value {
	l := &audienceList{receipt: receiptFor(args), owner: v.me}
	if !l.edit(args.Get("name").Str, kit.Strings(args.Get("userIds")), nil) {
		return limitExceeded
	}
	if earlier := first(v.audienceLists, func(e *audienceList) bool { return e.owner == v.me && e.sharesKey(l.receipt) }); earlier != nil {
		return earlier.replay(l.receipt, v.audienceList(earlier))
	}
	l.entity = v.newEntity()
	v.audienceLists = append(v.audienceLists, l)
	return v.audienceList(l)
}

func (v *viewer) updateAudienceList(args gjson.Result) value {
	l := find(v, v.audienceLists, args.Get("id").Str, v.seesAudienceList)
	switch {
	case l == nil:
		return notFound
	case !l.edit(stringOr(args.Get("name"), l.name), kit.Strings(args.Get("add")), kit.Strings(args.Get("remove"))):
		return limitExceeded
	}
	return v.audienceList(l)
}

// edit returns false, and changes nothing, if the list would be too long.
func (l *audienceList) edit(name string, add, remove []string) bool {
	members := map[string]bool{}
	maps.Copy(members, l.members)
	for _, id := range add {
		members[id] = true
	}
	for _, id := range remove {
		delete(members, id)
	}
	if len(members) > 1000 {
		return false
	}
	l.name, l.members = name, members
	return true
}

func (v *viewer) deleteAudienceList(id string) value {
	l := find(v, v.audienceLists, id, func(l *audienceList) bool { return l.owner == v.me })
	if l == nil {
		return notFound
	}
	l.deleted = true
	return &l.id
}

// refusesLists returns the refusal of a post's audienceListIds, or nil.
func (v *viewer) refusesLists(input gjson.Result, audience string) value {
	named := kit.Strings(input.Get("audienceListIds"))
	if len(named) > 0 && !takesList(audience) {
		return badInput
	}
	missing := where(named, func(id string) bool { return find(v, v.audienceLists, id, v.seesAudienceList) == nil })
	return unless(len(missing) == 0, notFound)
}

// membersOf returns the present members of the lists that a post's input names.
func (v *viewer) membersOf(input gjson.Result) []*user {
	named := where(v.audienceLists, func(l *audienceList) bool { return slices.Contains(kit.Strings(input.Get("audienceListIds")), l.key()) })
	return where(v.users, func(u *user) bool {
		return slices.ContainsFunc(named, func(l *audienceList) bool { return l.members[u.key()] })
	})
}
