package resolvers

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/paging"
)

func (q query) SearchUsers(ctx context.Context, query string, first *int, after *string) (*view.UserConnection, error) {
	return withNodeErrors[view.User](ctx)(q.lens(ctx).SearchUsers(ctx, query, paging.Forwards(first, after)))
}

func (q query) SearchPosts(ctx context.Context, query string, authorID, communityID *string, first *int, after *string) (*view.PostConnection, error) {
	return q.lens(ctx).SearchPosts(ctx, query, optionalID(id.User, authorID), optionalID(id.Community, communityID), paging.Forwards(first, after))
}

func (q query) SearchCommunities(ctx context.Context, query string, first *int, after *string) (*view.CommunityConnection, error) {
	return q.lens(ctx).SearchCommunities(ctx, query, paging.Forwards(first, after))
}

func (q query) SearchTopics(ctx context.Context, query string, first *int) ([]*view.Topic, error) {
	return q.lens(ctx).SearchTopics(ctx, query, first)
}

func (q query) TrendingTopics(ctx context.Context, first *int) ([]*view.Topic, error) {
	return q.lens(ctx).TrendingTopics(ctx, first)
}
