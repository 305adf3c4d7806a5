package resolvers

import (
	"cmp"
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

type communityWrites interface {
	Create(ctx context.Context, gate community.Gate, draft community.Draft) (created id.ID, err error)
	Update(ctx context.Context, gate community.Gate, edit community.Edit) error
	Delete(ctx context.Context, gate community.Gate, target id.ID) error
	Join(ctx context.Context, gate community.Gate, target id.ID) error
	Leave(ctx context.Context, gate community.Gate, target id.ID) error
	Mute(ctx context.Context, gate community.Gate, target id.ID, muted bool) error
	Invite(ctx context.Context, gate community.Gate, seat community.Seat) error
	Approve(ctx context.Context, gate community.Gate, seat community.Seat) error
	Remove(ctx context.Context, gate community.Gate, seat community.Seat, ban bool) error
	Unban(ctx context.Context, gate community.Gate, seat community.Seat) error
	SetRole(ctx context.Context, gate community.Gate, seat community.Seat, role model.CommunityRole) error
}

type communityResolver struct{ *Root }

func (r *Root) Community() graph.CommunityResolver { return communityResolver{r} }

func (q query) Community(ctx context.Context, communityID, externalID *string) (*view.Community, error) {
	switch {
	case (communityID == nil) == (externalID == nil):
		return nil, fault.BadInput("id", "Give exactly one of id and externalId.")
	case communityID != nil:
		return q.lens(ctx).Community(ctx, id.Community.Parse(*communityID))
	default:
		return q.lens(ctx).CommunityByExternalID(ctx, *externalID)
	}
}

func (viewerResolver) Communities(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.CommunityConnection, error) {
	return withNodeErrors[view.Community](ctx)(v.JoinedCommunities(ctx, paging.Forwards(first, after)))
}

func (viewerResolver) CommunityInvitations(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.CommunityConnection, error) {
	return withNodeErrors[view.Community](ctx)(v.InvitingCommunities(ctx, paging.Forwards(first, after)))
}

func (communityResolver) MemberCount(ctx context.Context, c *view.Community) (*int, error) {
	return loaders.Load(ctx, "memberCount", c, view.MemberCounts)
}

func (communityResolver) Posts(ctx context.Context, c *view.Community, kind *string, first *int, after *string) (*view.PostConnection, error) {
	if err := post.CheckKind(kind); err != nil {
		return nil, err
	}
	return loaders.LoadWith(ctx, "posts", c, view.Timeline{Kind: orZero(kind), Page: paging.Forwards(first, after)}, view.CommunityTimelines)
}

func (communityResolver) Members(ctx context.Context, c *view.Community, role *model.CommunityRole, first *int, after *string) (*view.CommunityMemberConnection, error) {
	if role == nil {
		return roll(ctx, c, community.AnyRole, first, after)
	}
	return roll(ctx, c, role.Status(), first, after)
}

func (communityResolver) JoinRequests(ctx context.Context, c *view.Community, first *int, after *string) (*view.UserConnection, error) {
	return usersOf(roll(ctx, c, model.Requested, first, after))
}

func (communityResolver) InvitedUsers(ctx context.Context, c *view.Community, first *int, after *string) (*view.UserConnection, error) {
	return usersOf(roll(ctx, c, model.Invited, first, after))
}

func (communityResolver) BannedUsers(ctx context.Context, c *view.Community, first *int, after *string) (*view.UserConnection, error) {
	return usersOf(roll(ctx, c, model.Banned, first, after))
}

func roll(ctx context.Context, c *view.Community, status model.MemberStatus, first *int, after *string) (*view.CommunityMemberConnection, error) {
	page, err := loaders.LoadWith(ctx, "roll", c, view.Roll{Status: status, Page: paging.Forwards(first, after)}, view.Rolls)
	if err == nil {
		_, err = withNodeErrors[view.User](ctx)(page.Users(), nil)
	}
	return page, err
}

func usersOf(page *view.CommunityMemberConnection, err error) (*view.UserConnection, error) {
	if err != nil {
		return nil, err
	}
	return page.Users(), nil
}

func (m mutation) CreateCommunity(ctx context.Context, input graph.CreateCommunityInput) (*view.Community, error) {
	return writeThenRead(ctx, m, (*view.Lens).Community, func(lens *view.Lens) (id.ID, error) {
		data, err := m.newData(custom.Community, input.Custom, input.Data)
		if err = cmp.Or(mayGiveExternalID(ctx, lens, "community", input.ExternalID), err); err != nil {
			return 0, err
		}
		return m.features.Communities.Create(ctx, lens, community.Draft{
			Name: input.Name, Description: input.Description, Avatar: optionalID(id.Media, input.AvatarID), Access: input.Access, Posting: input.Posting,
			Custom: data, ExternalID: input.ExternalID, IdempotencyKey: input.IdempotencyKey,
		})
	})
}

func (m mutation) UpdateCommunity(ctx context.Context, input graph.UpdateCommunityInput) (*view.Community, error) {
	return m.inCommunity(ctx, input.ID, func(lens *view.Lens, target id.ID) error {
		_, signInErr := lens.ViewerID(ctx)
		patch, err := m.patch(custom.Community, input.Custom, input.Data)
		if err = cmp.Or(signInErr, err); err != nil {
			return err
		}
		return m.features.Communities.Update(ctx, lens, community.Edit{
			Community: target, Name: input.Name, Description: change(input.Description), Access: input.Access, Posting: input.Posting, Custom: patch,
			Avatar: model.Change[id.ID]{Set: input.AvatarID.IsSet(), Value: optionalID(id.Media, input.AvatarID.Value())},
		})
	})
}

// inCommunity runs a write, and then reads the community.
func (m mutation) inCommunity(ctx context.Context, communityID string, write func(lens *view.Lens, target id.ID) error) (*view.Community, error) {
	target := id.Community.Parse(communityID)
	return writeThenRead(ctx, m, (*view.Lens).Community, func(lens *view.Lens) (id.ID, error) { return target, write(lens, target) })
}

// aboutUser is inCommunity for a write about another user.
func (m mutation) aboutUser(ctx context.Context, communityID, userID string, write func(context.Context, community.Gate, community.Seat) error) (*view.Community, error) {
	return m.inCommunity(ctx, communityID, func(lens *view.Lens, target id.ID) error {
		return write(ctx, lens, community.Seat{Community: target, User: id.User.Parse(userID)})
	})
}

func (m mutation) DeleteCommunity(ctx context.Context, communityID string) (*string, error) {
	return &communityID, m.features.Communities.Delete(ctx, m.lens(ctx), id.Community.Parse(communityID))
}

func (m mutation) JoinCommunity(ctx context.Context, communityID string) (*view.Community, error) {
	return m.inCommunity(ctx, communityID, func(lens *view.Lens, target id.ID) error { return m.features.Communities.Join(ctx, lens, target) })
}

func (m mutation) LeaveCommunity(ctx context.Context, communityID string) (*string, error) {
	return &communityID, m.features.Communities.Leave(ctx, m.lens(ctx), id.Community.Parse(communityID))
}

func (m mutation) MuteCommunity(ctx context.Context, communityID string, muted bool) (*view.Community, error) {
	return m.inCommunity(ctx, communityID, func(lens *view.Lens, target id.ID) error {
		return m.features.Communities.Mute(ctx, lens, target, muted)
	})
}

func (m mutation) InviteToCommunity(ctx context.Context, communityID, userID string) (*view.Community, error) {
	return m.aboutUser(ctx, communityID, userID, m.features.Communities.Invite)
}

func (m mutation) ApproveJoinRequest(ctx context.Context, communityID, userID string) (*view.Community, error) {
	return m.aboutUser(ctx, communityID, userID, m.features.Communities.Approve)
}

func (m mutation) UnbanFromCommunity(ctx context.Context, communityID, userID string) (*view.Community, error) {
	return m.aboutUser(ctx, communityID, userID, m.features.Communities.Unban)
}

func (m mutation) RemoveFromCommunity(ctx context.Context, communityID, userID string, ban bool) (*view.Community, error) {
	return m.aboutUser(ctx, communityID, userID, func(ctx context.Context, gate community.Gate, seat community.Seat) error {
		return m.features.Communities.Remove(ctx, gate, seat, ban)
	})
}

func (m mutation) SetCommunityRole(ctx context.Context, communityID, userID string, role model.CommunityRole) (*view.Community, error) {
	return m.aboutUser(ctx, communityID, userID, func(ctx context.Context, gate community.Gate, seat community.Seat) error {
		return m.features.Communities.SetRole(ctx, gate, seat, role)
	})
}
