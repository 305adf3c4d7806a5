package resolvers

import (
	"context"

	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/view"
)

func related(ctx context.Context, u *view.User, list relation.List, search *string, paging view.Paging) (*view.UserConnection, error) {
	return page[view.User](ctx)(load(ctx).Related(ctx, u, view.Listing{List: list, Search: orZero(search), Paging: paging}))
}

func (userResolver) Following(ctx context.Context, u *view.User, search *string, first *int, after *string) (*view.UserConnection, error) {
	return related(ctx, u, relation.Following, search, view.Forwards(first, after))
}

func (userResolver) Followers(ctx context.Context, u *view.User, search *string, first *int, after *string) (*view.UserConnection, error) {
	return related(ctx, u, relation.Followers, search, view.Forwards(first, after))
}

func (userResolver) Friends(ctx context.Context, u *view.User, search *string, first *int, after *string) (*view.UserConnection, error) {
	return related(ctx, u, relation.Friends, search, view.Forwards(first, after))
}

func (viewerResolver) FollowRequests(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return page[view.User](ctx)(v.OwnList(ctx, relation.Requesters, view.Forwards(first, after)))
}

func (viewerResolver) BlockedUsers(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return page[view.User](ctx)(v.OwnList(ctx, relation.Blocked, view.Forwards(first, after)))
}

func (viewerResolver) MutedUsers(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return page[view.User](ctx)(v.OwnList(ctx, relation.Muted, view.Forwards(first, after)))
}

func (viewerResolver) HiddenFromUsers(ctx context.Context, v *view.Viewer, first *int, after *string) (*view.UserConnection, error) {
	return page[view.User](ctx)(v.OwnList(ctx, relation.HiddenFrom, view.Forwards(first, after)))
}

func (viewerResolver) RelationChanges(ctx context.Context, v *view.Viewer, since *string, first *int) (*view.RelationChanges, error) {
	return v.ChangesSince(ctx, since, first)
}

func (q query) SearchUsers(ctx context.Context, query string, first *int, after *string) (*view.UserConnection, error) {
	return page[view.User](ctx)(q.lens(ctx).SearchUsers(ctx, query, view.Forwards(first, after)))
}

func (q query) SuggestedUsers(ctx context.Context, first *int) ([]*view.User, error) {
	return q.lens(ctx).SuggestedUsers(ctx, first)
}
