package model

import "github.com/kith/kith/internal/base/id"

// Circle holds one user's standing towards each user who affects what they see. It leaves out users who
// only follow them or have only asked to. Looking one of those up gives zero, as for a stranger.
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
