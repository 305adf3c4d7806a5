package post

import (
	"cmp"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

const (
	maxListed = 1000
	listField = "audienceUserIds"
)

// audienceList returns the list as it is stored.
func audienceList(audience model.Audience, users []id.ID) ([]id.ID, error) {
	users = slices.Compact(slices.Sorted(slices.Values(users)))
	switch {
	case len(users) > maxListed:
		return nil, fault.TooMuch(listField, maxListed, "An audience list holds at most %d users.", maxListed)
	case len(users) > 0 && !audience.HasList():
		// Ignoring the list would show the post to more people than were meant.
		return nil, fault.BadInput(listField, "%s needs the audience SELECTED_FRIENDS or FRIENDS_EXCEPT, not %s.", listField, audience)
	}
	return users, nil
}

// changeAudience keeps the listed users whom the author cannot see, and so could not
// name again: dropping them from FRIENDS_EXCEPT would let them in one day.
func changeAudience(row *ent.Post, edit Edit, hidden func(id.ID) bool) (err error) {
	audience, listed := *cmp.Or(edit.Audience, &row.Audience), id.Unpack(row.Listed)
	if audience == model.AudienceSelectedFriends && row.Audience != audience {
		// A list that kept someone out must not let them in where the author cannot see it.
		listed = slices.DeleteFunc(listed, hidden)
	}
	if edit.Listed != nil {
		kept := slices.DeleteFunc(listed, func(user id.ID) bool { return !hidden(user) || !audience.HasList() })
		listed, err = audienceList(audience, append(kept, edit.Listed...))
	}
	row.Audience, row.Listed = audience, id.Pack(listed)
	return err
}
