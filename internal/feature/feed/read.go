package feed

import (
	"context"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// windowsPerStretch is how much of a feed one read below the inbox keeps, as a multiple of the window.
const windowsPerStretch = 4

// Keys returns the cache keys that Open will probably need, so that the caller can fetch them in
// the round trip that checks the token. A wrong guess costs only time.
func (s *Service) Keys(reader id.ID) []cache.Key {
	authors := []id.ID{reader}
	if pulled, circle := s.pulled.Guess(0), s.relations.Circles.Guess(reader); pulled != nil && circle != nil {
		authors = pulled.withFollowed(reader, *circle)
	}
	return append(cache.Timeline.OfEach(authors), cache.Inbox.Of(reader), cache.Pulled.Of(0))
}

// Reading is the part of one user's feed that comes from profiles, for the length of a response. It has two kinds of
// source: those whose posts are pushed to the reader's inbox, and those whose timelines the reader pulls.
type Reading struct {
	service  *Service
	snapshot *cache.Snapshot
	reader   id.ID
	circle   model.Circle
	scope    model.FeedScope
	// inbox is nil if this reading does not use the cache.
	inbox  *model.Run
	pulled []id.ID
	// window is the newest part of the feed, down to the oldest post that all cached sources cover.
	// It may be nil.
	window *model.Run
}

// Open starts to read a feed. The circle must come from the same snapshot. A missing inbox is built
// only if fromTop is set, because a later page may be older than anything that the inbox would
// hold.
func (s *Service) Open(ctx context.Context, snapshot *cache.Snapshot, reader id.ID, circle model.Circle, scope model.FeedScope, fromTop bool) *Reading {
	r := &Reading{service: s, snapshot: snapshot, reader: reader, circle: circle, scope: scope}
	if !snapshot.Trusted() || !scope.HasPeople() {
		return r
	}
	var inbox model.Run
	var found bool
	// An error is ignored here: the inbox and the cached timelines may need a shard that this scope
	// does not. If the feed needs that shard too, Scan fails.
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

// Scan returns a range of the feed. It fails rather than return one with posts missing.
func (r *Reading) Scan(ctx context.Context, span model.Range) (model.Run, error) {
	if r.window != nil {
		if run, answered := cache.Within(*r.window, false, span); answered {
			return run, nil
		}
	}
	run, err := r.scanBesideInbox(ctx, span)
	if err != nil {
		return model.Run{}, err
	}
	if run != nil {
		return *run, nil
	}
	return r.scanBelowInbox(ctx, span)
}

// scanBelowInbox reads from the shards, and keeps several pages more than were asked for. Merging the timelines
// costs little more for those than for one.
func (r *Reading) scanBelowInbox(ctx context.Context, span model.Range) (model.Run, error) {
	s := r.service
	stored := func(span model.Range) (model.Run, error) {
		return s.ScanStored(ctx, r.reader, r.circle, r.scope, post.AnyKind, span)
	}
	if span.Ascending || span.Above > 0 || span.Below > s.shards.SettledBelow() || !r.scope.HasPeople() {
		return stored(span)
	}
	run, answered, err := r.snapshot.ScanStretch(ctx, r.reader, r.scope, span, func() (model.Run, error) {
		return stored(model.Range{Below: span.Below, Limit: max(windowsPerStretch*s.config.Window, span.Limit)})
	})
	if answered || err != nil {
		return run, err
	}
	return stored(span)
}

// ScanStored reads a range of a feed from the database. The cached lists know nothing of kinds, so a feed of
// one kind is always read this way.
func (s *Service) ScanStored(ctx context.Context, reader id.ID, circle model.Circle, scope model.FeedScope, kind string, span model.Range) (model.Run, error) {
	if !scope.HasPeople() {
		return model.Run{}, nil
	}
	authors := authorsIn(circle, func(standing model.Standing) bool { return privacy.InFeed(scope, standing) })
	return s.posts.ScanMerged(ctx, append(authors, reader), kind, span)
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
	return s.posts.ScanMerged(ctx, authorsIn(circle, follows), post.AnyKind, model.Newest(0, s.config.Window))
}

// mergeWindows merges the inbox with the cached timelines of the pulled sources. If one of them
// cannot be read, it sets nothing, and the reading uses only the database.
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

// merge joins the runs and removes the posts that are outside the feed's scope. It returns nil if
// no post is left but older ones may exist.
func (r *Reading) merge(runs []*model.Run) *model.Run {
	merged := model.Merge(runs)
	merged.Entries = slices.DeleteFunc(merged.Entries, func(post model.Entry) bool { return r.leavesOut(post.Author) })
	if merged.More && len(merged.Entries) == 0 {
		return nil
	}
	return &merged
}

// scanBesideInbox handles a range that the inbox covers, but that is older than the cached timeline
// of a source who posts often. It reads only such sources from the database, and not everyone whom
// the reader follows. It returns nil if it cannot answer.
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
