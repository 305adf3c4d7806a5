package resolvers

import (
	"context"
	"fmt"
	"iter"
	"runtime/debug"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/internal/view/unreadview"
)

func (s subscription) NotificationAdded(ctx context.Context, after *string) (<-chan *view.NotificationEdge, error) {
	events, err := s.features.Streams.NewNotifications(ctx, s.lens(ctx), after)
	return channel(ctx, events, err)
}

func (s subscription) FeedPostAdded(ctx context.Context, scope model.FeedScope) (<-chan *view.PostEdge, error) {
	events, err := s.features.Streams.FeedPosts(ctx, s.lens(ctx), scope)
	return channel(ctx, events, err)
}

func (s subscription) PostChanged(ctx context.Context, postID string) (<-chan *view.Post, error) {
	events, err := s.features.Streams.PostChanges(ctx, s.lens(ctx), id.Post.Parse(postID))
	return channel(ctx, events, err)
}

func (s subscription) CommentAdded(ctx context.Context, postID string) (<-chan *view.CommentEdge, error) {
	events, err := s.features.Streams.NewComments(ctx, s.lens(ctx), id.Post.Parse(postID))
	return channel(ctx, events, err)
}

func (s subscription) CommentChanged(ctx context.Context, postID string) (<-chan *view.CommentEvent, error) {
	events, err := s.features.Streams.CommentChanges(ctx, s.lens(ctx), id.Post.Parse(postID))
	return channel(ctx, events, err)
}

func (s subscription) UserChanged(ctx context.Context, userID string) (<-chan *view.User, error) {
	events, err := s.features.Streams.UserChanges(ctx, s.lens(ctx), id.User.Parse(userID))
	return channel(ctx, events, err)
}

func (s subscription) UnreadCountsChanged(ctx context.Context) (<-chan *unreadview.UnreadCounts, error) {
	events, err := s.features.UnreadView.Changes(ctx, s.lens(ctx))
	return channel(ctx, events, err)
}

func (s subscription) PresenceChanged(ctx context.Context) (<-chan *view.User, error) {
	events, err := s.features.Streams.PresenceChanges(ctx, s.lens(ctx))
	return channel(ctx, events, err)
}

// channel adapts a stream to the channel that gqlgen expects. The channel has no buffer, so waiting events
// stay queued as ids, and the privacy check runs as late as possible.
func channel[T any](ctx context.Context, events iter.Seq2[T, error], err error) (<-chan T, error) {
	if err != nil {
		return nil, err
	}
	out, scope := make(chan T), scopeOf(ctx)
	go func() {
		defer close(out)
		if err := forward(ctx, events, out); err != nil && ctx.Err() == nil {
			scope.streamErr.Store(&err)
		}
	}()
	return out, nil
}

func forward[T any](ctx context.Context, events iter.Seq2[T, error], out chan<- T) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	for event, err := range events {
		if err != nil {
			return err
		}
		select {
		case out <- event:
		case <-ctx.Done():
			return nil
		}
	}
	return nil
}
