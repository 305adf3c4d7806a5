package importfile

import (
	"strings"
	"unicode"
)

// role is what a column's name says about the direction of a follow.
type role int

const (
	unknownRole role = iota
	eitherRole
	followerRole
	followeeRole
)

func roleOf(heading string) role {
	key := strings.TrimRightFunc(headingKey(heading), unicode.IsDigit)
	for _, suffix := range []string{"id", "handle", "name", "user", "node", "account"} {
		if rest, ok := strings.CutSuffix(key, suffix); ok && rest != "" {
			key = rest
		}
	}
	switch key {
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

// direction returns the columns of the follower and the followee. One heading that implies a direction is
// enough: in "user_id, follower_id" the second follows the first.
func direction(headings []string) (from, to int) {
	from, to = -1, -1
	take := func(want role) int {
		for i, heading := range headings {
			if i != from && i != to && !isBlank(heading) && roleOf(heading) == want {
				return i
			}
		}
		return -1
	}
	from, to = take(followerRole), take(followeeRole)
	for _, fallback := range []role{eitherRole, unknownRole} {
		if from < 0 {
			from = take(fallback)
		}
		if to < 0 {
			to = take(fallback)
		}
	}
	if from < 0 || to < 0 {
		return 0, 1
	}
	return from, to
}
