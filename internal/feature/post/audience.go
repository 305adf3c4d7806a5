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

// audienceList validates the users of an audience list, and returns them sorted and without
// duplicates.
func audienceList(audience model.Audience, users []id.ID) ([]id.ID, error) {
	users = slices.Compact(slices.Sorted(slices.Values(users)))
	switch {
	case len(users) > maxListed:
		return nil, fault.TooMuch(listField, maxListed, "An audience list holds at most %d users.", maxListed)
	case len(users) > 0 && !audience.HasList():
		return nil, errTakesNoList(listField, audience)
	}
	return users, nil
}

// errTakesNoList refuses a list that the audience has no use for. Ignoring the list would show the post to more
// people than were meant.
func errTakesNoList(field string, audience model.Audience) error {
	return fault.BadInput(field, "%s needs the audience SELECTED_FRIENDS or FRIENDS_EXCEPT, not %s.", field, audience)
}

// changeAudience applies an edit's audience and list to the row. A new list still includes the
// users of the old one who are hidden from the author, because the author could not have named them
// again. Dropping them from FRIENDS_EXCEPT would show them the post once they are no longer hidden.
func changeAudience(row *ent.Post, edit Edit, hidden func(id.ID) bool) (err error) {
	audience, listed := *cmp.Or(edit.Audience, &row.Audience), id.Unpack(row.Listed)
	if audience == model.AudienceSelectedFriends && row.Audience != audience {
		// The list is about to grant access, and may have denied it until now. Hidden users are
		// removed, because the author cannot see that they are on it.
		listed = slices.DeleteFunc(listed, hidden)
	}
	if edit.Listed != nil {
		kept := slices.DeleteFunc(listed, func(user id.ID) bool { return !hidden(user) || !audience.HasList() })
		listed, err = audienceList(audience, append(kept, edit.Listed...))
	}
	row.Audience, row.Listed = audience, id.Pack(listed)
	return err
}
