package view

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// This file loads the facts that the rules need about communities. They are loaded only once a request meets a
// community, so a page without one costs nothing more.

func (l *Lens) memberships(ctx context.Context) (model.Memberships, error) {
	if l.viewer.ID == 0 {
		return nil, nil
	}
	if loaded := l.joined.Load(); loaded != nil {
		return *loaded, nil
	}
	loaded, err := l.gate.features.Communities.Memberships.One(ctx, l.snapshot, l.viewer.ID)
	if err != nil {
		return nil, err
	}
	l.joined.Store(loaded)
	return *loaded, nil
}

// isKnownCommunity reports whether the source of a timeline is one of the viewer's communities, as far as the lens
// knows without a read. It is good only for choosing what to prefetch.
func (l *Lens) isKnownCommunity(source id.ID) bool {
	loaded := l.joined.Load()
	return loaded != nil && (*loaded)[source].Status != model.Outsider
}

// places returns the viewer's place in each of the communities, whether or not they may see it.
func (l *Lens) places(ctx context.Context, communities []id.ID) (map[id.ID]privacy.Place, error) {
	if len(communities) == 0 {
		return nil, nil
	}
	l.snapshot.Prefetch(ctx, append(cache.Community.OfEach(communities), cache.Memberships.Of(l.viewer.ID))...)
	// Both are always read, so that an outage fails a hidden community and an absent one alike.
	rows, err := l.gate.features.Communities.Communities.Get(ctx, l.snapshot, communities)
	memberships, membershipErr := l.memberships(ctx)
	if err = cmp.Or(err, membershipErr); err != nil {
		return nil, err
	}
	places := make(map[id.ID]privacy.Place, len(rows))
	for _, row := range slice.Present(rows) {
		places[row.ID] = privacy.Place{Community: row, Membership: memberships[row.ID]}
	}
	return places, nil
}

// placesOf is places for the communities of posts, which may be nil.
func (l *Lens) placesOf(ctx context.Context, posts []*model.Post) (map[id.ID]privacy.Place, error) {
	var communities []id.ID
	for _, p := range posts {
		if p != nil && p.Community != 0 {
			communities = append(communities, p.Community)
		}
	}
	return l.places(ctx, communities)
}

// placesAmong returns each user's place in one community. It accepts zero for no community.
func (l *Lens) placesAmong(ctx context.Context, in id.ID, users []id.ID) ([]privacy.Place, error) {
	if in == 0 {
		return make([]privacy.Place, len(users)), nil
	}
	communities := l.gate.features.Communities
	seats := slice.Map(users, func(user id.ID) community.Seat { return community.Seat{Community: in, User: user} })
	row, err := communities.Communities.One(ctx, l.snapshot, in)
	memberships, membershipErr := communities.Seats(ctx, seats)
	return slice.Map(seats, func(seat community.Seat) privacy.Place {
		return privacy.Place{Community: row, Membership: memberships[seat]}
	}), cmp.Or(err, membershipErr)
}
