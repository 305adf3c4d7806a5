package model

import "github.com/kith/kith/internal/base/id"

// Circle is how one user stands to everyone who matters to what they see. Those
// who only follow them, or ask to, are left out, and read as strangers.
type Circle map[id.ID]Standing

// Friends returns those who follow the owner and are followed back.
func (c Circle) Friends() (friends []id.ID) {
	for user, standing := range c {
		if standing.Has(Friends) {
			friends = append(friends, user)
		}
	}
	return friends
}
