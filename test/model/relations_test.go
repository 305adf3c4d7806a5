package model

// relate carries out one of the mutations that take a userId.
func (v *viewer) relate(mutation, id string) value {
	other := find(v, v.users, id, func(u *user) bool { return v.findsUser(u) || mutation == "block" || mutation == "unblock" })
	out, in := pair{v.me, other}, pair{other, v.me}
	switch {
	case other == nil:
		return notFound
	case other == v.me:
		return badInput
	case mutation == "follow" && v.blocks[out]:
		return forbidden
	}
	switch mutation {
	case "follow":
		if !v.following(other) {
			v.follows[out] = v.tick()
		}
		v.notify(cause{kind: "FOLLOWED", to: other})
	case "unfollow":
		delete(v.follows, out)
	case "removeFollower":
		delete(v.follows, in)
	case "block":
		v.blocks[out] = true
		delete(v.follows, out)
		delete(v.follows, in)
	case "unblock":
		delete(v.blocks, out)
	case "mute", "unmute":
		v.mutes[out] = mutation == "mute"
	case "hidePostsFrom", "showPostsTo":
		v.hides[out] = mutation == "hidePostsFrom"
	}
	return v.user(other)
}

// since tells when other entered one of the owner's lists, or zero if they are not in it.
func (n *network) since(list string, owner, other *user) int {
	out, in := n.follows[pair{owner, other}], n.follows[pair{other, owner}]
	switch {
	case list == "following":
		return out
	case list == "followers":
		return in
	case out > 0 && in > 0:
		return max(out, in)
	default:
		return 0
	}
}

func (n *network) size(list string, owner *user) count {
	return count(len(where(n.users, func(other *user) bool { return n.since(list, owner, other) > 0 })))
}
