package resolvers

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/loaders"
)

type relationWrites interface {
	friendWrites
	Act(ctx context.Context, gate relation.Gate, action relation.Action, other id.ID) error
}

func (m mutation) relate(ctx context.Context, action relation.Action, userID string) (*view.User, error) {
	lens, other := m.lens(ctx), id.User.Parse(userID)
	if err := m.features.Relations.Act(ctx, lens, action, other); err != nil {
		return nil, err
	}
	if action == relation.Block || action == relation.Unblock {
		return requireResult(lens.Renewed().UserDespiteBlock(ctx, other))
	}
	return requireResult(lens.Renewed().User(ctx, other))
}

func (m mutation) Follow(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Follow, userID)
}

func (m mutation) Unfollow(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Unfollow, userID)
}

func (m mutation) AcceptFollowRequest(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Accept, userID)
}

func (m mutation) RemoveFollower(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.RemoveFollower, userID)
}

func (m mutation) Block(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Block, userID)
}

func (m mutation) Unblock(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Unblock, userID)
}

func (m mutation) Mute(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Mute, userID)
}

func (m mutation) Unmute(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.Unmute, userID)
}

func (m mutation) HidePostsFrom(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.HidePosts, userID)
}

func (m mutation) ShowPostsTo(ctx context.Context, userID string) (*view.User, error) {
	return m.relate(ctx, relation.ShowPosts, userID)
}

func (userResolver) Relationship(ctx context.Context, u *view.User) (*view.Relationship, error) {
	return loaders.Load(ctx, "relationship", u, view.Relationships)
}

func (userResolver) FollowerCount(ctx context.Context, u *view.User) (*int, error) {
	counts, err := loaders.Load(ctx, "followCounts", u, view.FollowCounts)
	if counts == nil {
		return nil, err
	}
	return &counts.Followers, nil
}

func (userResolver) FollowingCount(ctx context.Context, u *view.User) (*int, error) {
	counts, err := loaders.Load(ctx, "followCounts", u, view.FollowCounts)
	if counts == nil {
		return nil, err
	}
	return &counts.Following, nil
}

func (userResolver) IsOnline(ctx context.Context, u *view.User) (*bool, error) {
	return loaders.Load(ctx, "online", u, view.Online)
}
