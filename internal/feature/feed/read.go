package feed

import (
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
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

// Reading is one user's feed for the length of a response. A feed has two kinds of source: those
// whose posts are pushed to the reader's inbox, and those whose timelines the reader pulls.
type Reading struct {
	service  *Service
	snapshot *cache.Snapshot
	reader   id.ID
	circle   model.Circle
	scope    model.FeedScope
	// inbox is nil without the cache.
	inbox  *model.Run
	pulled []id.ID
	// window is the newest part of the feed, as far down as all cached sources reach. It may be nil.
	window *model.Run
}

// Open starts to read a feed. The circle must be the one that the snapshot gave. A
// reading from further down builds no inbox, since it may lie below one.
func (s *Service) Open(ctx context.Context, snapshot *cache.Snapshot, reader id.ID, circle model.Circle, scope model.FeedScope, fromTop bool) *Reading {
	r := &Reading{service: s, snapshot: snapshot, reader: reader, circle: circle, scope: scope}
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
		r.mergeWindows(ctx, &inbox)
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
	if run, err := r.scanBesideInbox(ctx, span); err != nil {
		return model.Run{}, err
	} else if run != nil {
		return *run, nil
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

// mergeWindows leaves the reading without the cache if a source cannot be read.
func (r *Reading) mergeWindows(ctx context.Context, inbox *model.Run) {
	s := r.service
	pulled, err := s.pulled.One(ctx, r.snapshot, 0)
	if err != nil {
		return
	}
	sources := slices.DeleteFunc(pulled.withFollowed(r.reader, r.circle), r.leavesOut)
	timelines, err := s.posts.Timelines.Get(ctx, r.snapshot, sources)
	if err == nil {
		r.inbox, r.pulled, r.window = inbox, sources, r.merge(append(timelines, inbox))
	}
}

func (r *Reading) leavesOut(source id.ID) bool {
	return source != r.reader && !privacy.InFeed(r.scope, r.circle[source])
}

// merge returns nil if the runs hold nothing for this feed, but there may be more below them.
func (r *Reading) merge(runs []*model.Run) *model.Run {
	merged := model.Merge(runs)
	merged.Entries = slices.DeleteFunc(merged.Entries, func(post model.Entry) bool { return r.leavesOut(post.Author) })
	if merged.More && len(merged.Entries) == 0 {
		return nil
	}
	return &merged
}

// scanBesideInbox answers a range that the inbox covers, but a busy source's cached timeline does
// not. Only such sources are read from the database, and not everyone whom the reader follows.
// It returns nil if it cannot answer.
func (r *Reading) scanBesideInbox(ctx context.Context, span model.Range) (*model.Run, error) {
	if r.inbox == nil || span.Ascending {
		return nil, nil
	}
	whole := span
	whole.Limit = len(r.inbox.Entries)
	pushed, covered := cache.Within(*r.inbox, false, whole)
	if !covered {
		return nil, nil
	}
	runs, err := r.service.posts.Timelines.Scan(ctx, r.snapshot, slice.Map(r.pulled, func(source id.ID) model.Range {
		own := span
		own.Owner = source
		return own
	}))
	if err != nil {
		return nil, err
	}
	merged := r.merge(slice.Map(append(runs, pushed), func(run model.Run) *model.Run { return &run }))
	if merged != nil && len(merged.Entries) > span.Limit {
		merged = &model.Run{Entries: merged.Entries[:span.Limit], More: true}
	}
	return merged, nil
}
