package resolvers

import (
	"context"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/post"
	"github.com/kith/kith/internal/view"
)

func (q query) Post(ctx context.Context, postID string) (*view.Post, error) {
	return q.lens(ctx).Post(ctx, id.Post.Parse(postID))
}

func (q query) Feed(ctx context.Context, scope model.FeedScope, first *int, after *string, last *int, before *string) (*view.PostConnection, error) {
	return q.lens(ctx).Feed(ctx, scope, view.BothWays(first, after, last, before))
}

func (userResolver) Posts(ctx context.Context, u *view.User, first *int, after *string) (*view.PostConnection, error) {
	return load(ctx).Posts(ctx, u, view.Forwards(first, after))
}

func (postResolver) AudienceUsers(ctx context.Context, p *view.Post, first *int, after *string) (*view.UserConnection, error) {
	return page[view.User](ctx)(load(ctx).AudienceUsers(ctx, p, view.Forwards(first, after)))
}

func (m mutation) CreatePost(ctx context.Context, input graph.CreatePostInput) (*view.Post, error) {
	lens := m.lens(ctx)
	author, err := lens.ViewerID(ctx)
	if err != nil {
		return nil, err
	}
	listed, err := audienceList(input.AudienceUserIds)
	if err != nil {
		return nil, err
	}
	created, err := m.features.Posts.Create(ctx, author, post.Draft{
		Text: orZero(input.Text), Audience: input.Audience, Listed: listed, IdempotencyKey: input.IdempotencyKey,
	})
	if err != nil {
		return nil, err
	}
	return written(lens.Renewed().Post(ctx, created))
}

func (m mutation) UpdatePost(ctx context.Context, input graph.UpdatePostInput) (*view.Post, error) {
	listed, err := audienceList(input.AudienceUserIds)
	if err != nil {
		return nil, err
	}
	lens, edit := m.lens(ctx), post.Edit{Post: id.Post.Parse(input.ID), Text: input.Text, Audience: input.Audience, Listed: listed}
	if err := m.features.Posts.Update(ctx, lens, edit); err != nil {
		return nil, err
	}
	return written(lens.Renewed().Post(ctx, edit.Post))
}

func (m mutation) DeletePost(ctx context.Context, postID string) (*string, error) {
	return &postID, m.features.Posts.Delete(ctx, m.lens(ctx), id.Post.Parse(postID))
}

// audienceList keeps a list that was left out apart from an empty one.
func audienceList(userIDs []string) ([]id.ID, error) {
	if userIDs == nil {
		return nil, nil
	}
	users := make([]id.ID, len(userIDs))
	for n, text := range userIDs {
		if users[n] = id.User.Parse(text); users[n] == 0 {
			return nil, fault.BadInput("audienceUserIds", "Item %d of audienceUserIds is not a user's id.", n+1)
		}
	}
	return users, nil
}
