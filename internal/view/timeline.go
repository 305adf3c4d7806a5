package view

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// postList is a list of posts, less those that keep refuses. Its entries name their authors,
// so one round trip vouches for both; and a page never has a hole where a shard is down.
func (l *Lens) postList(scan func(context.Context, []model.Range) ([]model.Run, error), keep func(*Post) bool) list[Post] {
	return list[Post]{kind: cursor.Posts, scan: scan, seat: seatPosts, whole: true, text: (*Post).Text,
		admit: func(ctx context.Context, entries []model.Entry) ([]*Post, error) {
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

// listedPosts is posts for a list, in which a plain repost needs its original.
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
			plain, originals = append(plain, n), append(originals, model.Entry{Item: p.row.Original, Author: p.row.OriginalAuthor})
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

// hears reports whether a post reposts nobody whom the viewer has muted.
func (l *Lens) hears(p *Post) bool {
	return p.row.Original == 0 || privacy.HearsRepostOf(l.circle[p.row.OriginalAuthor])
}

// Feed returns a page of the viewer's feed.
func (l *Lens) Feed(ctx context.Context, scope model.FeedScope, paging Paging) (*PostConnection, error) {
	feeds := l.gate.features.Feeds
	if err := l.signInWith(ctx, feeds.Keys); err != nil {
		return nil, err
	}
	reading := feeds.Open(ctx, l.snapshot, l.viewer.ID, l.circle, scope, !paging.after.given)
	return l.postList(single(reading.Scan), l.hears).page(ctx, l, l.viewer.ID, paging)
}

// Timelines returns a page of each user's posts.
func Timelines(ctx context.Context, users []*User, paging Paging) ([]*PostConnection, error) {
	l := users[0].lens
	authors := rowsByID(users)
	li := l.postList(func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		for n, r := range ranges { // What is too old is not walked, and so leaves no trace.
			ranges[n].Above = max(r.Above, privacy.HistoryStart(l.looking(), authors[r.Owner])-1)
		}
		return l.gate.features.Posts.Timelines.Scan(ctx, l.snapshot, ranges)
	}, anyPost)
	li.closed = func(author id.ID) bool {
		return !privacy.Present(authors[author]) || privacy.ShutOut(l.circle[author]) || !privacy.OpenTo(l.viewer.ID, authors[author], l.circle[author])
	}
	return li.pages(ctx, l, slice.Map(users, userID), paging)
}

// Trash returns a page of the viewer's deleted posts, the last one deleted first.
func (v *Viewer) Trash(ctx context.Context, paging Paging) (*PostConnection, error) {
	l := v.user.lens
	return list[Post]{kind: cursor.Trash, scan: l.gate.features.Posts.ScanTrash, seat: seatPosts, whole: true, text: (*Post).Text,
		admit: func(ctx context.Context, entries []model.Entry) ([]*Post, error) {
			found, err := l.gatePostsBy(ctx, model.Items(entries), func(row *model.Post, _ *model.User) bool { return privacy.InTrash(l.viewer.ID, row) })
			if err != nil {
				return nil, err
			}
			return found, l.hydrate(ctx, found)
		},
	}.page(ctx, l, l.viewer.ID, paging)
}
