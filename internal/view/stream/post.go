package stream

import (
	"context"
	"iter"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
)

// FeedPosts streams the new posts of the viewer's feed.
func (s *Streams) FeedPosts(ctx context.Context, l *view.Lens, scope model.FeedScope) (iter.Seq2[*view.PostEdge, error], error) {
	access := s.gate.Access(l)
	if err := access.Authenticate(ctx); err != nil {
		return nil, err
	}
	listener := s.hub.Listen(ctx, cache.FeedPost.Of(access.Viewer()))
	return streamEdges(ctx, l, listener, l.Cursors(cursor.Posts, 0), func(fresh *view.Lens, subject id.ID) (*view.Post, error) {
		return fresh.FeedPost(ctx, scope, subject)
	}), nil
}

// NewComments streams the new comments on a post that the viewer sees.
func (s *Streams) NewComments(ctx context.Context, l *view.Lens, on id.ID) (iter.Seq2[*view.CommentEdge, error], error) {
	if _, err := l.VisiblePost(ctx, on); err != nil {
		return nil, err
	}
	listener := s.hub.Listen(ctx, cache.PostComment.Of(on))
	return streamEdges(ctx, l, listener, l.Cursors(cursor.Comments, on), func(fresh *view.Lens, subject id.ID) (*view.Comment, error) {
		return fresh.Comment(ctx, subject)
	}), nil
}

// PostChanges streams a post after each change that the viewer could notice. If the post is or becomes hidden
// from the viewer, the stream yields nil and ends.
func (s *Streams) PostChanges(ctx context.Context, l *view.Lens, target id.ID) (iter.Seq2[*view.Post, error], error) {
	access := s.gate.Access(l)
	if err := access.Authenticate(ctx); err != nil {
		return nil, err
	}
	keys := []cache.Key{cache.Post.Of(target), cache.Circle.Of(access.Viewer())}
	row, err := s.features.Posts.Posts.One(ctx, access.Snapshot(), target)
	if err != nil {
		return nil, err
	}
	if row != nil {
		keys = append(keys, cache.User.Of(row.Author))
	}
	listener := s.hub.Listen(ctx, keys...)
	last, err := l.Renewed().Post(ctx, target)
	return func(yield func(*view.Post, error) bool) {
		for last != nil {
			_, gap, err := listener.Next(ctx)
			if err != nil {
				return
			}
			current, err := l.Renewed().Post(ctx, target)
			if gap && err == nil && current != nil {
				err = ErrMissedEvents()
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if current != nil && current.DiffersFrom(last) && !yield(current, nil) {
				return
			}
			last = current
		}
		yield(nil, nil)
	}, err
}
