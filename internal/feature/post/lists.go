package post

import (
	"context"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/audience"
	"github.com/kith/kith/internal/model"
)

const listsField = "audienceListIds"

// withMembers returns the users together with the present members of the author's named lists.
func (s *Service) withMembers(ctx context.Context, author id.ID, to model.Audience, users, lists []id.ID) ([]id.ID, error) {
	switch {
	case lists == nil:
		return users, nil
	case len(lists) > audience.MaxLists:
		return nil, fault.TooMuch(listsField, audience.MaxLists, "%s holds at most %d lists.", listsField, audience.MaxLists)
	case len(lists) > 0 && !to.HasList():
		return nil, errTakesNoList(listsField, to)
	}
	found, err := s.lists.Get(ctx, author, lists)
	if err != nil {
		return nil, err
	}
	all := slices.Clone(users)
	for n, list := range lists {
		if found[list] == nil {
			return nil, &fault.Error{Code: fault.NotFound, Field: listsField, Message: fmt.Sprintf("Item %d of %s is not one of your audience lists.", n+1, listsField)}
		}
		all = append(all, found[list].Members...)
	}
	all = slices.Compact(slices.Sorted(slices.Values(all)))
	if len(all) > maxListed {
		return nil, fault.TooMuch(listsField, maxListed, "A post lists at most %d users, and these lists make it %d. Choose fewer.", maxListed, len(all))
	}
	return append([]id.ID{}, all...), nil // To an edit, nil would mean that the post keeps its users.
}

// listsForReceipt returns the draft's named lists, and not their members, so that a retry still matches after a
// list has changed.
func (d *Draft) listsForReceipt() string {
	return hex.EncodeToString(id.Pack(slices.Compact(slices.Sorted(slices.Values(d.Lists)))))
}
