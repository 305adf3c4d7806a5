package view

import (
	"cmp"
	"context"
	"reflect"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// watchedRequests is how many of the newest requests of each kind an Appearance holds: one full page.
const watchedRequests = 100

// Appearance is what the viewer sees of a user at one moment. It holds nothing that is hidden from them, so an
// event that is sent when it changes reveals nothing.
type Appearance struct {
	profile    model.User
	externalID *string
	counts     model.FollowCounts
	standing   model.Standing
	request    FriendRequest
	remark     string
	// These are the first pages of the viewer's follow and friend requests. They are set only for their own account.
	requesters, friendRequesters []id.ID
}

// DiffersFrom reports whether the viewer could notice a change since an earlier appearance.
func (a *Appearance) DiffersFrom(earlier *Appearance) bool { return !reflect.DeepEqual(a, earlier) }

// Appearance returns what the viewer sees of the user.
func (u *User) Appearance(ctx context.Context) (*Appearance, error) {
	l, row := u.lens, u.row
	counts, err := slice.Only(FollowCounts(ctx, []*User{u}))
	if err != nil {
		return nil, err
	}
	standings, err := l.standings(ctx, []id.ID{row.ID})
	if err != nil {
		return nil, err
	}
	seen := &Appearance{
		profile: model.User{
			Handle: row.Handle, DisplayName: row.DisplayName, Bio: row.Bio, Gender: row.Gender, Area: row.Area, BirthYear: row.BirthYear,
			Avatar: row.Avatar, Badges: row.Badges, Custom: row.Custom, IsPrivate: row.IsPrivate,
		},
		externalID: u.ExternalID(), standing: privacy.StandingShown(standings[row.ID]),
	}
	if counts != nil {
		seen.counts = *counts
	}
	if row.ID == l.viewer.ID {
		return seen, seen.addRequesters(ctx, viewerOf(l))
	}
	return seen, seen.addFriendship(ctx, u)
}

func (a *Appearance) addFriendship(ctx context.Context, u *User) error {
	requests, requestErr := FriendRequests(ctx, []*User{u})
	remarks, remarkErr := Remarks(ctx, []*User{u})
	a.request, a.remark = requests[0], remarks[0]
	return cmp.Or(requestErr, remarkErr)
}

func (a *Appearance) addRequesters(ctx context.Context, v *Viewer) (err error) {
	newest := paging.Forwards(new(watchedRequests), nil)
	if a.friendRequesters, err = usersOn(v.FriendRequesters(ctx, newest)); err == nil && v.user.IsPrivate() {
		a.requesters, err = usersOn(v.OwnList(ctx, relation.Requesters, newest))
	}
	return err
}

func usersOn(page *UserConnection, err error) ([]id.ID, error) {
	if err != nil {
		return nil, err
	}
	return slice.Map(slice.Present(page.Nodes()), userID), nil
}
