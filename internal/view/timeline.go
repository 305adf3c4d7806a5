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
		keys = append(keys, cache.Post.Of(entry.Item))
		if !l.isKnownCommunity(entry.Author) {
			keys = append(keys, cache.User.Of(cmp.Or(entry.Author, l.viewer.ID)))
		} else if row := l.gate.features.Posts.Posts.Guess(entry.Item); row != nil {
			keys = appendKeysOf(keys, row)
		}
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

// Timeline says which of the posts of a user or a community are asked for.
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
		return l.scanTimelines(ctx, asked.Kind, ranges)
	}, anyPost)
	li.Closed = func(author id.ID) bool {
		return !privacy.Present(authors[author]) || privacy.ShutOut(l.facts.Circle[author]) || !privacy.OpenTo(l.viewer.ID, authors[author], l.facts.Circle[author])
	}
	return li.Pages(ctx, l, slice.Map(users, userID), asked.Page)
}

func (l *Lens) scanTimelines(ctx context.Context, kind string, ranges []model.Range) ([]model.Run, error) {
	if kind != post.AnyKind {
		return l.gate.features.Posts.ScanTimelines(ctx, kind, ranges)
	}
	return l.gate.features.Posts.Timelines.Scan(ctx, l.snapshot, ranges)
}

// CommunityTimelines returns a page of each community's posts.
func CommunityTimelines(ctx context.Context, communities []*Community, asked Timeline) ([]*PostConnection, error) {
	l, places := communities[0].lens, placesByID(communities)
	li := l.postList(func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		return l.scanTimelines(ctx, asked.Kind, ranges)
	}, anyPost)
	li.Closed = func(of id.ID) bool { return !privacy.ReadsCommunity(places[of]) }
	return li.Pages(ctx, l, slice.Map(communities, communityID), asked.Page)
}

// Trash returns a page of the viewer's deleted posts, the last one deleted first.
func (v *Viewer) Trash(ctx context.Context, args paging.Args) (*PostConnection, error) {
	l := v.user.lens
	return paging.List[Post]{Kind: cursor.Trash, Scan: paging.Single(l.gate.features.Posts.ScanTrash), Batch: batchPosts, Whole: true, Bytes: (*Post).bytes,
		Admit: func(ctx context.Context, entries []model.Entry) ([]*Post, error) {
			return l.hydrated(ctx, model.Items(entries), func(row *model.Post, _ *model.User, in privacy.Place) bool {
				return privacy.InTrash(l.viewer.ID, row, in)
			})
		},
	}.Page(ctx, l, l.viewer.ID, args)
}
