package importfile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// role is what a column's name says about the direction of a follow, block or mute.
type role int

const (
	unknownRole role = iota
	eitherRole
	followerRole
	followeeRole
)

func roleOf(heading string) role {
	return cmp.Or(usualRole(heading), rarerRole(heading))
}

func usualRole(heading string) role {
	switch stem(heading) {
	case "from", "follower", "followers", "followedby", "source", "src", "subscriber":
		return followerRole
	case "to", "followee", "followees", "followed", "following", "follows", "target", "dst", "dest", "destination":
		return followeeRole
	case "user", "usera", "userb", "friend", "node", "nodea", "nodeb", "account", "handle", "name", "person":
		return eitherRole
	default:
		return unknownRole
	}
}

// rarerRole knows names that a column beside the pair may have too, as in "user_id, friend_id, blocked".
func rarerRole(heading string) role {
	switch stem(heading) {
	case "requester", "requestor", "initiator", "sender", "actor", "blocker", "blockedby", "muter", "mutedby":
		return followerRole
	case "addressee", "requestee", "requested", "recipient", "receiver", "subscribedto", "blocked", "blockee", "muted", "mutee":
		return followeeRole
	default:
		return unknownRole
	}
}

// stem reduces "From User ID" to "from".
func stem(heading string) string {
	key := strings.TrimRightFunc(headingKey(heading), unicode.IsDigit)
	for _, suffix := range []string{"id", "external", "handle", "name", "user", "node", "account"} {
		if rest, ok := strings.CutSuffix(key, suffix); ok && rest != "" {
			key = rest
		}
	}
	return key
}

// direction returns the columns of the follower and the followee. from and to are those that --map has chosen,
// or -1. One heading that implies a direction is enough: in "user_id, follower_id" the second follows the first.
// The rarer names count only if the usual ones do not make a pair.
func direction(headings []string, from, to int) (int, int) {
	roleFor := roleOf
	if usual := slices.DeleteFunc(slices.Clone(headings), func(h string) bool { return usualRole(h) == unknownRole }); len(usual) >= 2 {
		roleFor = usualRole
	}
	take := func(want role) int {
		for i, heading := range headings {
			if i != from && i != to && !isBlank(heading) && roleFor(heading) == want {
				return i
			}
		}
		return -1
	}
	for _, wanted := range [][2]role{{followerRole, followeeRole}, {eitherRole, eitherRole}, {unknownRole, unknownRole}} {
		if from < 0 {
			from = take(wanted[0])
		}
		if to < 0 {
			to = take(wanted[1])
		}
	}
	return from, to
}
