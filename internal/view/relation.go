package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// Relationship is the viewer's standing with another user. It has no field for what that user keeps secret
// from the viewer, such as a mute.
type Relationship struct {
	other    *User
	standing model.Standing
}

func (r *Relationship) ID() id.Global     { return id.Global{Kind: id.Relationship, ID: r.other.row.ID} }
func (r *Relationship) Other() *User      { return r.other }
func (r *Relationship) Following() bool   { return r.standing.Has(model.Following) }
func (r *Relationship) FollowedBy() bool  { return r.standing.Has(model.FollowedBy) }
func (r *Relationship) Friends() bool     { return r.standing.Has(model.Friends) }
func (r *Relationship) Requested() bool   { return r.standing.Has(model.Requesting) }
func (r *Relationship) RequestedBy() bool { return r.standing.Has(model.RequestedBy) }
func (r *Relationship) Blocking() bool    { return r.standing.Has(model.Blocking) }
func (r *Relationship) Muting() bool      { return r.standing.Has(model.Muting) }
func (r *Relationship) HidingPosts() bool { return r.standing.Has(model.Hiding) }

// Relationships returns the viewer's relationship with each user.
func Relationships(ctx context.Context, users []*User) ([]*Relationship, error) {
	l := users[0].lens
	if l.viewer.ID == 0 {
		return make([]*Relationship, len(users)), nil
	}
	standings, err := l.standings(ctx, slice.Map(users, userID))
	return slice.Map(users, func(u *User) *Relationship { return &Relationship{u, standings[u.row.ID]} }), err
}

// standings returns the viewer's standing with each user. It queries the database only for users outside the
// circle, because the circle omits those who merely follow the viewer.
func (l *Lens) standings(ctx context.Context, users []id.ID) (map[id.ID]model.Standing, error) {
	var outside []id.ID
	for _, user := range users {
		if _, inside := l.facts.Circle[user]; !inside && user != l.viewer.ID {
			outside = append(outside, user)
		}
	}
	standings, err := l.gate.features.Relations.Standings(ctx, l.viewer.ID, outside)
	for _, user := range users {
		if standing, inside := l.facts.Circle[user]; inside {
			standings[user] = standing
		}
	}
	return standings, err
}

// FollowCounts returns each user's follower and following counts, which are the same for every viewer.
func FollowCounts(ctx context.Context, users []*User) ([]*model.FollowCounts, error) {
	l := users[0].lens
	return l.gate.features.Relations.Counts.Get(ctx, l.snapshot, slice.Map(users, userID))
}

// Listing holds the arguments of a user's following, followers or friends field.
type Listing struct {
	List relation.List
	Page paging.Args
	// Search, if set, filters the list. Related must then be called with only one user.
	Search string
}

var cursorKinds = map[relation.List]cursor.Kind{
	relation.Following: cursor.Following, relation.Followers: cursor.Followers, relation.Friends: cursor.Friends,
	relation.Requesters: cursor.Requesters, relation.Blocked: cursor.Blocked, relation.Muted: cursor.Muted, relation.HiddenFrom: cursor.HiddenFrom,
}

func (l *Lens) relationList(which relation.List) paging.List[User] {
	return l.userList(cursorKinds[which], func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		return l.gate.features.Relations.Scan(ctx, which, ranges)
	})
}

// A search may read thousands of rows for one result. So an operation may contain only a few searches, and
// each is charged to its budget like a long list.
const (
	maxSearches     = 20
	checksPerSearch = 1000
)

func (l *Lens) countSearch(ctx context.Context) error {
	if l.searches.Add(1) > maxSearches {
		return fault.TooMuch("", maxSearches, "An operation holds at most %d searches. Split it.", maxSearches)
	}
	return budget.SpendChecks(ctx, checksPerSearch)
}

// Related returns a page of each user's following, followers or friends.
func Related(ctx context.Context, users []*User, listing Listing) ([]*UserConnection, error) {
	l, owners := users[0].lens, rowsByID(users)
	search, err := account.SearchText("search", listing.Search)
	if err != nil {
		return nil, err
	}
	li := l.relationList(listing.List)
	if search != "" {
		if err := l.countSearch(ctx); err != nil {
			return nil, err
		}
		li.Scan = paging.Single(func(ctx context.Context, r model.Range) (model.Run, error) {
			return l.gate.features.Relations.Search(ctx, l.viewer.ID, listing.List, search, r)
		})
	}
	li.Closed = func(owner id.ID) bool {
		row, standing := owners[owner], l.facts.Circle[owner]
		return !privacy.Present(row) || !privacy.FindsUser(standing) || !privacy.OpenTo(l.viewer.ID, row, standing)
	}
	return li.Pages(ctx, l, slice.Map(users, userID), listing.Page)
}

// OwnList returns a page of one of the lists that only the viewer sees.
func (v *Viewer) OwnList(ctx context.Context, which relation.List, args paging.Args) (*UserConnection, error) {
	l := v.user.lens
	li := l.relationList(which)
	if which == relation.Blocked {
		li.Admit = func(ctx context.Context, entries []model.Entry) ([]*User, error) {
			return l.usersEvenSuspended(ctx, model.Items(entries), anyStanding)
		}
	}
	return li.Page(ctx, l, l.viewer.ID, args)
}

// SuggestedUsers returns friends of friends, those with most mutual friends first.
func (l *Lens) SuggestedUsers(ctx context.Context, first *int) ([]*User, error) {
	size, err := paging.Forwards(first, nil).Size()
	if err = cmp.Or(l.authenticate(ctx), err, l.countSearch(ctx)); err != nil {
		return nil, err
	}
	ranked, err := l.gate.features.Relations.FriendsOfFriends(ctx, l.viewer.ID, func(ids []id.ID) ([]id.ID, error) {
		friends, err := l.users(ctx, ids, privacy.ListsUser)
		return slice.Map(slice.Present(friends), userID), err
	})
	if err != nil {
		return nil, err
	}
	ranked = slices.DeleteFunc(ranked, func(user id.ID) bool { return user == l.viewer.ID || !privacy.Suggestible(l.facts.Circle[user]) })
	suggested := make([]*User, 0, size)
	for chunk := range slices.Chunk(ranked[:min(len(ranked), paging.MaxSkipped)], size+1) {
		users, err := l.users(ctx, chunk, privacy.ListsUser)
		if err != nil {
			return nil, err
		}
		suggested = append(suggested, slice.Present(users)...)
		if len(suggested) >= size {
			suggested = suggested[:size]
			break
		}
	}
	FormBatch(suggested)
	return suggested, nil
}
