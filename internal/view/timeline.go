package view

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// postList describes a list of posts, without those for which keep returns false. Its entries name their
// authors, so one round trip fetches the cache versions of both. If a shard is down the whole page fails, so
// that it never has a gap.
func (l *Lens) postList(scan paging.Scan, keep func(*Post) bool) paging.List[Post] {
	return paging.List[Post]{Kind: cursor.Posts, Scan: scan, Batch: batchPosts, Whole: true, Bytes: (*Post).bytes,
		Admit: func(ctx context.Context, entries []model.Entry) ([]*Post, error) {
			l.prefetchPosts(ctx, entries)
			return l.listedPosts(ctx, model.Items(entries), keep)
		},
	}
}

func anyPost(*Post) bool { return true }

func (l *Lens) prefetchPosts(ctx context.Context, entries []model.Entry) {
	keys := make([]cache.Key, 0, 2*len(entries))
	for _, entry := range entries {
		keys = append(keys, cache.Post.Of(entry.Item), cache.User.Of(cmp.Or(entry.Author, l.viewer.ID)))
	}
	l.snapshot.Prefetch(ctx, keys...)
}

// listedPosts is like posts, but also returns nil for a post that keep rejects, and for a plain repost whose
// original the viewer may not see.
func (l *Lens) listedPosts(ctx context.Context, ids []id.ID, keep func(*Post) bool) ([]*Post, error) {
	posts, err := l.gatePosts(ctx, ids)
	if err != nil {
		return nil, err
	}
	var plain []int
	var originals []model.Entry
	for n, p := range posts {
		if p == nil || !keep(p) {
			posts[n] = nil
		} else if p.row.IsPlainRepost() {
			plain = append(plain, n)
			originals = append(originals, model.Entry{Item: p.row.Original, Author: p.row.OriginalAuthor})
		}
	}
	if len(plain) > 0 {
		l.prefetchPosts(ctx, originals)
		seen, err := l.gatePosts(ctx, model.Items(originals))
		if err != nil {
			return nil, err
		}
		for at, n := range plain {
			if seen[at] == nil {
				posts[n] = nil
			}
		}
	}
	return posts, l.hydrate(ctx, posts)
}

// originalNotMuted is false only for a repost of a user whom the viewer has muted.
func (l *Lens) originalNotMuted(p *Post) bool {
	return p.row.Original == 0 || privacy.HearsRepostOf(l.facts.Circle[p.row.OriginalAuthor])
}

// Feed returns a page of the viewer's feed.
func (l *Lens) Feed(ctx context.Context, scope model.FeedScope, args paging.Args) (*PostConnection, error) {
	feeds := l.gate.features.Feeds
	if err := l.authenticateWith(ctx, feeds.Keys); err != nil {
		return nil, err
	}
	reading := feeds.Open(ctx, l.snapshot, l.viewer.ID, l.facts.Circle, scope, !args.HasAfter())
	return l.postList(paging.Single(reading.Scan), l.originalNotMuted).Page(ctx, l, l.viewer.ID, args)
}

// FeedOfKind is Feed with only the posts of one kind.
func (l *Lens) FeedOfKind(ctx context.Context, scope model.FeedScope, kind string, args paging.Args) (*PostConnection, error) {
	if err := cmp.Or(l.authenticate(ctx), post.CheckKind(&kind)); err != nil {
		return nil, err
	}
	return l.postList(paging.Single(func(ctx context.Context, r model.Range) (model.Run, error) {
		return l.gate.features.Feeds.ScanStored(ctx, l.viewer.ID, l.facts.Circle, scope, kind, r)
	}), l.originalNotMuted).Page(ctx, l, l.viewer.ID, args)
}

// Timeline says which of a user's posts are asked for.
type Timeline struct {
	// Kind is post.AnyKind, or a kind that post.CheckKind accepts.
	Kind string
	Page paging.Args
}

// Timelines returns a page of each user's posts.
func Timelines(ctx context.Context, users []*User, asked Timeline) ([]*PostConnection, error) {
	l := users[0].lens
	if l.caller.IsKeyAlone() {
		return nil, errKeyAlone()
	}
	authors := rowsByID(users)
	li := l.postList(func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		// Posts before the author's history window are not scanned, so the page gives no hint of them.
		for n, r := range ranges {
			ranges[n].Above = max(r.Above, privacy.HistoryStart(l.facts, authors[r.Owner])-1)
		}
		if asked.Kind != post.AnyKind {
			return l.gate.features.Posts.ScanTimelines(ctx, asked.Kind, ranges)
		}
		return l.gate.features.Posts.Timelines.Scan(ctx, l.snapshot, ranges)
	}, anyPost)
	li.Closed = func(author id.ID) bool {
		return !privacy.Present(authors[author]) || privacy.ShutOut(l.facts.Circle[author]) || !privacy.OpenTo(l.viewer.ID, authors[author], l.facts.Circle[author])
	}
	return li.Pages(ctx, l, slice.Map(users, userID), asked.Page)
}

// Trash returns a page of the viewer's deleted posts, the last one deleted first.
func (v *Viewer) Trash(ctx context.Context, args paging.Args) (*PostConnection, error) {
	l := v.user.lens
	return paging.List[Post]{Kind: cursor.Trash, Scan: l.gate.features.Posts.ScanTrash, Batch: batchPosts, Whole: true, Bytes: (*Post).bytes,
		Admit: func(ctx context.Context, entries []model.Entry) ([]*Post, error) {
			found, err := l.gatePostsBy(ctx, model.Items(entries), func(row *model.Post, _ *model.User) bool { return privacy.InTrash(l.viewer.ID, row) })
			if err != nil {
				return nil, err
			}
			return found, l.hydrate(ctx, found)
		},
	}.Page(ctx, l, l.viewer.ID, args)
}

// FeedPost returns the post if it belongs in the viewer's feed, and otherwise nil.
func (l *Lens) FeedPost(ctx context.Context, scope model.FeedScope, target id.ID) (*Post, error) {
	if err := l.authenticateWith(ctx, fetching(cache.Post.Of(target))); err != nil {
		return nil, err
	}
	return slice.Only(l.listedPosts(ctx, []id.ID{target}, func(p *Post) bool {
		return (p.row.Author == l.viewer.ID || privacy.InFeed(scope, l.facts.Circle[p.row.Author])) && l.originalNotMuted(p)
	}))
}
