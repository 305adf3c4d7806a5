package feed

import (
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// Keys returns what Open will probably ask of the store, so that the caller can
// fetch it in the round trip that checks the token. A wrong guess costs only time.
func (s *Service) Keys(reader id.ID) []cache.Key {
	authors := []id.ID{reader}
	if pulled, circle := s.pulled.Guess(0), s.relations.Circles.Guess(reader); pulled != nil && circle != nil {
		authors = pulled.withFollowed(reader, *circle)
	}
	return append(cache.Timeline.OfEach(authors), cache.Inbox.Of(reader), cache.Pulled.Of(0))
}

// Reading is one user's feed for the length of a response.
type Reading struct {
	service *Service
	reader  id.ID
	circle  model.Circle
	scope   model.FeedScope
	// window is the unbroken newest part of the feed, or nil without the cache.
	window *model.Run
}

// Open starts to read a feed. The circle must be the one that the snapshot gave. A
// reading from further down builds no inbox, since it may lie below one.
func (s *Service) Open(ctx context.Context, snapshot *cache.Snapshot, reader id.ID, circle model.Circle, scope model.FeedScope, fromTop bool) *Reading {
	r := &Reading{service: s, reader: reader, circle: circle, scope: scope}
	if !snapshot.Trusted() {
		return r
	}
	var inbox model.Run
	var found bool
	// The windows may need a shard that this scope does not. If the feed needs it too, Scan fails.
	if fromTop {
		inbox, found, _ = s.inboxes.Read(ctx, snapshot, reader, func() (model.Run, error) { return s.buildInbox(ctx, circle) })
	} else {
		inbox, found = s.inboxes.Stored(ctx, snapshot, reader)
	}
	if found {
		r.window, _ = r.mergeWindows(ctx, snapshot, inbox)
	}
	return r
}

// Scan answers a range of the feed, or fails: it never leaves a hole.
func (r *Reading) Scan(ctx context.Context, span model.Range) (model.Run, error) {
	if r.window != nil {
		if run, answered := cache.Within(*r.window, false, span); answered {
			return run, nil
		}
	}
	authors := authorsIn(r.circle, func(standing model.Standing) bool { return privacy.InFeed(r.scope, standing) })
	return r.service.posts.ScanMerged(ctx, append(authors, r.reader), span)
}

func authorsIn(circle model.Circle, wanted func(model.Standing) bool) []id.ID {
	authors := make([]id.ID, 0, len(circle)+1)
	for author, standing := range circle {
		if wanted(standing) {
			authors = append(authors, author)
		}
	}
	return authors
}

func follows(standing model.Standing) bool { return standing.Has(model.Following) }

func (s *Service) buildInbox(ctx context.Context, circle model.Circle) (model.Run, error) {
	return s.posts.ScanMerged(ctx, authorsIn(circle, follows), model.Newest(0, s.config.Window))
}

func (r *Reading) mergeWindows(ctx context.Context, snapshot *cache.Snapshot, inbox model.Run) (*model.Run, error) {
	s := r.service
	pulled, err := s.pulled.One(ctx, snapshot, 0)
	if err != nil {
		return nil, err
	}
	timelines, err := s.posts.Timelines.Get(ctx, snapshot, pulled.withFollowed(r.reader, r.circle))
	if err != nil {
		return nil, err
	}
	window := model.Merge(append(timelines, &inbox))
	window.Entries = slices.DeleteFunc(window.Entries, func(post model.Entry) bool {
		return post.Author != r.reader && !privacy.InFeed(r.scope, r.circle[post.Author])
	})
	if window.More && len(window.Entries) == 0 {
		return nil, nil
	}
	return &window, nil
}
