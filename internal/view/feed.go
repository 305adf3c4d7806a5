package view

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/feed"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// Feed returns a page of the viewer's feed.
func (l *Lens) Feed(ctx context.Context, scope model.FeedScope, args paging.Args) (*PostConnection, error) {
	feeds := l.gate.features.Feeds
	err := l.authenticateWith(ctx, func(reader id.ID) (keys []cache.Key) {
		if scope.HasPeople() {
			keys = feeds.Keys(reader)
		}
		if scope.HasCommunities() {
			keys = append(keys, feeds.CommunityKeys(reader)...)
		}
		return keys
	})
	if err != nil {
		return nil, err
	}
	return l.feedPage(ctx, scope, post.AnyKind, args, feeds.Open(ctx, l.snapshot, l.viewer.ID, l.facts.Circle, scope, !args.HasAfter()).Scan)
}

// FeedOfKind is Feed with only the posts of one kind.
func (l *Lens) FeedOfKind(ctx context.Context, scope model.FeedScope, kind string, args paging.Args) (*PostConnection, error) {
	if err := cmp.Or(l.authenticate(ctx), post.CheckKind(&kind)); err != nil {
		return nil, err
	}
	return l.feedPage(ctx, scope, kind, args, func(ctx context.Context, r model.Range) (model.Run, error) {
		return l.gate.features.Feeds.ScanStored(ctx, l.viewer.ID, l.facts.Circle, scope, kind, r)
	})
}

// feedPage takes the scan of the posts that come from profiles.
func (l *Lens) feedPage(ctx context.Context, scope model.FeedScope, kind string, args paging.Args, scan feed.Scan) (*PostConnection, error) {
	if scope.HasCommunities() {
		memberships, err := l.memberships(ctx)
		if err != nil {
			return nil, err
		}
		scan = l.gate.features.Feeds.WithCommunities(scan, l.snapshot, memberships, kind)
	}
	return l.postList(paging.Single(scan), l.inFeed(scope)).Page(ctx, l, l.viewer.ID, args)
}

func (l *Lens) inFeed(scope model.FeedScope) func(*Post) bool {
	return func(p *Post) bool { return privacy.BelongsInFeed(l.facts, scope, p.row, p.place()) }
}

// FeedPost returns the post if it belongs in the viewer's feed, and otherwise nil.
func (l *Lens) FeedPost(ctx context.Context, scope model.FeedScope, target id.ID) (*Post, error) {
	if err := l.authenticateWith(ctx, fetching(cache.Post.Of(target))); err != nil {
		return nil, err
	}
	return slice.Only(l.listedPosts(ctx, []id.ID{target}, l.inFeed(scope)))
}
