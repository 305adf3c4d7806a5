package resolvers

import (
	"context"

	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
	"github.com/kith/kith/loaders"
)

func related(ctx context.Context, u *view.User, list relation.List, search *string, args paging.Args) (*view.UserConnection, error) {
	listing := view.Listing{List: list, Search: orZero(search), Page: args}
	if listing.Search != "" { // A search may be refused for one user and not for the next.
		return withNodeErrors[view.User](ctx)(loaders.LoadAlone(ctx, "related", u, listing, view.Related))
	}
	return withNodeErrors[view.User](ctx)(loaders.LoadWith(ctx, "related", u, listing, view.Related))
}

func (userResolver) Following(ctx context.Context, u *view.User, search *string, first *int, after *string) (*view.UserConnection, error) {
	return related(ctx, u, relation.Following, search, paging.Forwards(first, after))
}

func (userResolver) Followers(ctx context.Context, u *view.User, search *string, first *int, after *string) (*view.UserConnection, error) {
	return related(ctx, u, relation.Followers, search, paging.Forwards(first, after))
}

func (userResolver) Friends(ctx context.Context, u *view.User, search *string, first *int, after *string) (*view.UserConnection, error) {
	return related(ctx, u, relation.Friends, search, paging.Forwards(first, after))
}

func (viewerResolver) FollowRequests(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return withNodeErrors[view.User](ctx)(v.OwnList(ctx, relation.Requesters, paging.Forwards(first, after)))
}

func (viewerResolver) BlockedUsers(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return withNodeErrors[view.User](ctx)(v.OwnList(ctx, relation.Blocked, paging.Forwards(first, after)))
}

func (viewerResolver) MutedUsers(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return withNodeErrors[view.User](ctx)(v.OwnList(ctx, relation.Muted, paging.Forwards(first, after)))
}

func (viewerResolver) HiddenFromUsers(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return withNodeErrors[view.User](ctx)(v.OwnList(ctx, relation.HiddenFrom, paging.Forwards(first, after)))
}

func (viewerResolver) RelationChanges(ctx context.Context, v *view.Viewer, since *string, first *int) (*view.RelationChanges, error) {
	return v.ChangesSince(ctx, since, first)
}

func (q query) SuggestedUsers(ctx context.Context, first *int) ([]*view.User, error) {
	return q.lens(ctx).SuggestedUsers(ctx, first)
}
