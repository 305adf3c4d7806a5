package view

import (
	"context"
	"reflect"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// watchedRequests is how many of the newest follow requests an Appearance holds: one full page.
const watchedRequests = 100

// Appearance is what the viewer sees of a user at one moment. It holds nothing that is hidden from them, so an
// event that is sent when it changes reveals nothing.
type Appearance struct {
	profile    model.User
	externalID *string
	counts     model.FollowCounts
	standing   model.Standing
	// requesters is the first page of the viewer's follow requests. It is set only for their own account.
	requesters []id.ID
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
	if row.ID == l.viewer.ID && row.IsPrivate {
		seen.requesters, err = l.newestRequesters(ctx)
	}
	return seen, err
}

func (l *Lens) newestRequesters(ctx context.Context) ([]id.ID, error) {
	page, err := l.relationList(relation.Requesters).Page(ctx, l, l.viewer.ID, paging.Forwards(new(watchedRequests), nil))
	if err != nil {
		return nil, err
	}
	return slice.Map(slice.Present(page.Nodes()), userID), nil
}
