package view

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// Community is a community that exists for the viewer. They may not be able to read it.
type Community struct {
	place privacy.Place
	lens  *Lens
	Batched[Community]
}

func (c *Community) ID() id.Global                   { return id.Community.Of(communityID(c)) }
func (c *Community) Name() string                    { return c.place.Community.Name }
func (c *Community) Description() *string            { return c.place.Community.Description }
func (c *Community) Access() model.CommunityAccess   { return c.place.Community.Access }
func (c *Community) Posting() model.CommunityPosting { return c.place.Community.Posting }
func (c *Community) Custom() *custom.JSON            { return c.place.Community.Custom.JSON() }
func (c *Community) CustomData() custom.Data         { return c.place.Community.Custom }
func (c *Community) CreatedAt() time.Time            { return communityID(c).Time() }
func (c *Community) ViewerHasRequested() bool        { return c.place.Status == model.Requested }
func (c *Community) ViewerIsInvited() bool           { return c.place.Status == model.Invited }
func (c *Community) ViewerHasMuted() bool            { return c.place.Muted }

func (c *Community) ExternalID() *string {
	return c.lens.externalID(c.place.Community.Owner, c.place.Community.ExternalID)
}

func (c *Community) ViewerRole() *model.CommunityRole {
	if !c.place.Status.IsMember() {
		return nil
	}
	return new(c.place.Status.Role())
}

// AvatarURL expires like the address of any other file, since the community may be secret.
func (c *Community) AvatarURL(ctx context.Context) *string {
	if c.place.Community.Avatar == 0 {
		return nil
	}
	return new(caller.From(ctx).Origin + c.lens.gate.features.Files.Address(c.place.Community.Avatar, media.Thumbnail, c.lens.facts.Now))
}

func communityID(c *Community) id.ID { return c.place.Community.ID }

func (c *Community) bytes() int { return len(*cmp.Or(c.Description(), new(""))) + len(c.CustomData()) }

func placesByID(communities []*Community) map[id.ID]privacy.Place {
	places := make(map[id.ID]privacy.Place, len(communities))
	for _, c := range communities {
		places[communityID(c)] = c.place
	}
	return places
}

// communityAt is the only place where a Community is made. It returns nil unless that exists for the viewer.
func (l *Lens) communityAt(in privacy.Place) *Community {
	if !privacy.FindsCommunity(in) {
		return nil
	}
	return &Community{place: in, lens: l}
}

func (l *Lens) communities(ctx context.Context, ids []id.ID) ([]*Community, error) {
	places, err := l.places(ctx, ids)
	return slice.Map(ids, func(target id.ID) *Community { return l.communityAt(places[target]) }), err
}

// Community returns nil unless the community exists for the viewer.
func (l *Lens) Community(ctx context.Context, target id.ID) (*Community, error) {
	err := l.authenticateOptional(ctx, func(viewer id.ID) []cache.Key {
		return []cache.Key{cache.Community.Of(target), cache.MemberCount.Of(target), cache.Timeline.Of(target), cache.Memberships.Of(viewer)}
	})
	if err != nil {
		return nil, err
	}
	return slice.Only(l.communities(ctx, []id.ID{target}))
}

// CommunityByExternalID is like Community, but finds only one whose external id the viewer may see.
func (l *Lens) CommunityByExternalID(ctx context.Context, externalID string) (*Community, error) {
	if err := l.authenticateOptional(ctx, nil); err != nil {
		return nil, err
	}
	rows, err := l.gate.features.Communities.ByExternalIDs(ctx, []string{externalID})
	if rows[externalID] == nil {
		return nil, err
	}
	found, err := l.Community(ctx, rows[externalID].ID)
	if found == nil || found.ExternalID() == nil {
		return nil, err
	}
	return found, nil
}

// MemberCounts returns each community's number of members, which is the same for every viewer.
func MemberCounts(ctx context.Context, communities []*Community) ([]*int, error) {
	l := communities[0].lens
	return l.gate.features.Communities.MemberCounts.Get(ctx, l.snapshot, slice.Map(communities, communityID))
}

// JoinedCommunities returns a page of the communities that the viewer is a member of.
func (v *Viewer) JoinedCommunities(ctx context.Context, args paging.Args) (*CommunityConnection, error) {
	return v.user.lens.ownCommunities(ctx, cursor.Communities, model.MemberStatus.IsMember, args)
}

// InvitingCommunities returns a page of the communities that have invited the viewer.
func (v *Viewer) InvitingCommunities(ctx context.Context, args paging.Args) (*CommunityConnection, error) {
	return v.user.lens.ownCommunities(ctx, cursor.CommunityInvitations, func(s model.MemberStatus) bool { return s == model.Invited }, args)
}

func (l *Lens) ownCommunities(ctx context.Context, kind cursor.Kind, wanted func(model.MemberStatus) bool, args paging.Args) (*CommunityConnection, error) {
	memberships, err := l.memberships(ctx)
	if err != nil {
		return nil, err
	}
	var entries []model.Entry
	for in, m := range memberships {
		if wanted(m.Status) {
			entries = append(entries, model.Entry{Position: m.ID, Item: in})
		}
	}
	slices.SortFunc(entries, func(a, b model.Entry) int { return cmp.Compare(a.Position, b.Position) })
	return paging.List[Community]{
		Kind: kind, Scan: paging.InMemory(map[id.ID]model.Run{l.viewer.ID: {Entries: entries}}),
		Admit: paging.ByItem(l.communities), Batch: FormBatch[Community], Bytes: (*Community).bytes,
	}.Page(ctx, l, l.viewer.ID, args)
}

// communitiesNoticed returns the community of each notification: the one that it is about, or the one that its
// post is in. It returns nil where an invitation, a request or its approval has been undone.
func (l *Lens) communitiesNoticed(ctx context.Context, rows []*model.Notification, posts []*Post) ([]*Community, error) {
	var named []id.ID
	var requests []community.Seat
	for _, row := range rows {
		if row.Community != 0 {
			named = append(named, row.Community)
		}
		if row.Kind == model.CommunityJoinRequested {
			requests = append(requests, community.Seat{Community: row.Community, User: row.Actor})
		}
	}
	places, err := l.places(ctx, named)
	requesters, requesterErr := l.gate.features.Communities.Seats(ctx, requests)
	shown := make([]*Community, len(rows))
	for n, row := range rows {
		in := places[row.Community]
		if posts[n] != nil {
			shown[n] = l.communityAt(posts[n].place())
		} else if privacy.NoticeHolds(row.Kind, in, requesters[community.Seat{Community: row.Community, User: row.Actor}].Status) {
			shown[n] = l.communityAt(in)
		}
	}
	return shown, cmp.Or(err, requesterErr)
}
