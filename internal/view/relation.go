package view

import (
	"context"

	"github.com/kith/kith/internal/cursor"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/relation"
)

// Relationship is how the viewer stands to a user. It has no way to tell what that
// user hides from the viewer.
type Relationship struct {
	other    id.ID
	standing model.Standing
}

func (r *Relationship) ID() id.Global     { return id.Global{Kind: id.Relationship, ID: r.other} }
func (r *Relationship) Following() bool   { return r.standing.Has(model.Following) }
func (r *Relationship) FollowedBy() bool  { return r.standing.Has(model.FollowedBy) }
func (r *Relationship) Friends() bool     { return r.standing.Has(model.Friends) }
func (r *Relationship) Blocking() bool    { return r.standing.Has(model.Blocking) }
func (r *Relationship) Muting() bool      { return r.standing.Has(model.Muting) }
func (r *Relationship) HidingPosts() bool { return r.standing.Has(model.Hiding) }

// Relationships returns how the viewer stands to each of the users.
func Relationships(ctx context.Context, users []*User) ([]*Relationship, error) {
	l := users[0].lens
	standings, err := l.standings(ctx, mapped(users, userID))
	return mapped(users, func(u *User) *Relationship { return &Relationship{u.row.ID, standings[u.row.ID]} }), err
}

// standings asks the database only about those who are not in the circle, and so
// may be fans.
func (l *Lens) standings(ctx context.Context, users []id.ID) (map[id.ID]model.Standing, error) {
	var outside []id.ID
	for _, user := range users {
		if _, inside := l.circle[user]; !inside && user != l.viewer.ID {
			outside = append(outside, user)
		}
	}
	standings, err := l.gate.features.Relations.Standings(ctx, l.viewer.ID, outside)
	for _, user := range users {
		if standing, inside := l.circle[user]; inside {
			standings[user] = standing
		}
	}
	return standings, err
}

// FollowCounts returns the sizes of each user's lists, which are the same for all.
func FollowCounts(ctx context.Context, users []*User) ([]*model.FollowCounts, error) {
	l := users[0].lens
	return l.gate.features.Relations.Counts.Get(ctx, l.snapshot, mapped(users, userID))
}

// Following returns a page of those whom each user follows.
func Following(ctx context.Context, users []*User, paging Paging) ([]*UserConnection, error) {
	return related(ctx, users, paging, cursor.Following, relation.Following)
}

// Followers returns a page of those who follow each user.
func Followers(ctx context.Context, users []*User, paging Paging) ([]*UserConnection, error) {
	return related(ctx, users, paging, cursor.Followers, relation.Followers)
}

// Friends returns a page of each user's mutual follows.
func Friends(ctx context.Context, users []*User, paging Paging) ([]*UserConnection, error) {
	return related(ctx, users, paging, cursor.Friends, relation.Friends)
}

func related(ctx context.Context, users []*User, paging Paging, kind cursor.Kind, which relation.List) ([]*UserConnection, error) {
	l := users[0].lens
	li := l.userList(kind, func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		return l.gate.features.Relations.Scan(ctx, which, ranges)
	})
	li.closed = func(owner id.ID) bool { return !privacy.FindsUser(l.circle[owner]) }
	return li.pages(ctx, l, mapped(users, userID), paging)
}
