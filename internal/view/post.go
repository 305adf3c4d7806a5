package view

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/cursor"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// Post is a post that the viewer may see.
type Post struct {
	row    *model.Post
	author User
	liked  bool
	seat   Seat[Post]
}

func (p *Post) ID() id.Global        { return id.Global{Kind: id.Post, ID: p.row.ID} }
func (p *Post) Author() *User        { return &p.author }
func (p *Post) Text() string         { return p.row.Text }
func (p *Post) CreatedAt() time.Time { return p.row.ID.Time() }
func (p *Post) EditedAt() *time.Time { return p.row.EditedAt }
func (p *Post) LikeCount() int       { return p.row.LikeCount }
func (p *Post) CommentCount() int    { return p.row.CommentCount }
func (p *Post) ViewerHasLiked() bool { return p.liked }
func (p *Post) Seat() Seat[Post]     { return p.seat }

func (p *Post) Audience() model.Audience { return privacy.AudienceShown(p.lens().viewer.ID, p.row) }

func (p *Post) lens() *Lens { return p.author.lens }

func postID(p *Post) id.ID { return p.row.ID }

func seatPosts(posts []*Post) {
	seatAll(posts, func(p *Post) *Seat[Post] { return &p.seat })
	seatUsers(mapped(posts, (*Post).Author))
}

// Post returns nil unless the viewer sees the post.
func (l *Lens) Post(ctx context.Context, target id.ID) (*Post, error) {
	if err := l.signInWith(ctx, fetching(cache.Post.Of(target))); err != nil {
		return nil, err
	}
	return only(l.posts(ctx, []id.ID{target}))
}

// VotedPost is Post for the result of the viewer's own like or unlike, which need not be read back.
func (l *Lens) VotedPost(ctx context.Context, target id.ID, liked bool) (*Post, error) {
	voted, err := l.gatedPost(ctx, target)
	if voted != nil {
		voted.liked = liked
	}
	return voted, err
}

func (l *Lens) gatedPost(ctx context.Context, target id.ID) (*Post, error) {
	keys := []cache.Key{cache.Post.Of(target)}
	if row := l.gate.features.Posts.Posts.Guess(target); row != nil {
		keys = append(keys, cache.User.Of(row.Author))
	}
	if err := l.signInWith(ctx, fetching(keys...)); err != nil {
		return nil, err
	}
	return only(l.gatePosts(ctx, []id.ID{target}))
}

// posts is gatePosts with all that a page of posts carries.
func (l *Lens) posts(ctx context.Context, ids []id.ID) ([]*Post, error) {
	posts, err := l.gatePosts(ctx, ids)
	if err != nil {
		return nil, err
	}
	likable := slices.DeleteFunc(present(posts), func(p *Post) bool { return p.row.LikeCount == 0 })
	liked, err := l.gate.features.Interactions.HasLiked(ctx, l.snapshot, l.viewer.ID, mapped(likable, postID))
	if err != nil {
		return nil, err
	}
	for n, p := range likable {
		p.liked = liked[n]
	}
	return posts, nil
}

// gatePosts is the only place where a Post is made.
func (l *Lens) gatePosts(ctx context.Context, ids []id.ID) ([]*Post, error) {
	features := &l.gate.features
	rows, err := features.Posts.Posts.Get(ctx, l.snapshot, ids)
	if err != nil {
		return nil, err
	}
	authors, err := whereKept(rows, func(row *model.Post) bool { return row != nil }, func(rows []*model.Post) ([]*model.User, error) {
		return features.Accounts.Users.Get(ctx, l.snapshot, mapped(rows, func(row *model.Post) id.ID { return row.Author }))
	})
	if err != nil {
		return nil, err
	}
	posts, storage := make([]*Post, len(ids)), make([]Post, len(ids))
	for n, author := range authors {
		if author != nil && privacy.SeesPost(l.looking(), rows[n], author, l.circle[author.ID]) {
			storage[n] = Post{row: rows[n], author: User{row: author, lens: l}}
			posts[n] = &storage[n]
		}
	}
	return posts, nil
}

// postList is a list of posts. Its entries name their authors, so one round trip
// vouches for both; and a page never has a hole where a shard is down.
func (l *Lens) postList(scan func(context.Context, []model.Range) ([]model.Run, error)) list[Post] {
	return list[Post]{kind: cursor.Posts, scan: scan, seat: seatPosts, whole: true,
		admit: func(ctx context.Context, entries []model.Entry) ([]*Post, error) {
			keys := make([]cache.Key, 0, 2*len(entries))
			for _, entry := range entries {
				keys = append(keys, cache.Post.Of(entry.Item), cache.User.Of(cmp.Or(entry.Author, l.viewer.ID)))
			}
			l.snapshot.Prefetch(ctx, keys...)
			return l.posts(ctx, mapped(entries, itemOf))
		},
	}
}

// Feed returns a page of the viewer's feed.
func (l *Lens) Feed(ctx context.Context, scope model.FeedScope, paging Paging) (*PostConnection, error) {
	feeds := l.gate.features.Feeds
	if err := l.signInWith(ctx, feeds.Keys); err != nil {
		return nil, err
	}
	reading := feeds.Open(ctx, l.snapshot, l.viewer.ID, l.circle, scope, !paging.after.given)
	return only(l.postList(single(reading.Scan)).pages(ctx, l, []id.ID{l.viewer.ID}, paging))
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
	})
	li.closed = func(author id.ID) bool {
		return privacy.ShutOut(l.circle[author]) || !privacy.OpenTo(l.viewer.ID, authors[author], l.circle[author])
	}
	return li.pages(ctx, l, mapped(users, userID), paging)
}

func (l *Lens) cached(heads *cache.List) func(context.Context, []model.Range) ([]model.Run, error) {
	return func(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
		return heads.Scan(ctx, l.snapshot, ranges)
	}
}

// Likers returns a page of those who like each post.
func Likers(ctx context.Context, posts []*Post, paging Paging) ([]*UserConnection, error) {
	l := posts[0].lens()
	return l.userList(cursor.Likers, l.cached(l.gate.features.Interactions.Likers)).pages(ctx, l, mapped(posts, postID), paging)
}

// AudienceUsers returns a page of each post's audience list, or nil for a post
// that is not the viewer's.
func AudienceUsers(ctx context.Context, posts []*Post, paging Paging) ([]*UserConnection, error) {
	l := posts[0].lens()
	listed := map[id.ID]model.Run{}
	for _, p := range posts {
		if p.row.Audience.HasList() {
			listed[p.row.ID] = model.Run{Entries: mapped(p.row.Listed, func(user id.ID) model.Entry { return model.Entry{Position: user, Item: user} })}
		}
	}
	li := l.userList(cursor.Audience, func(_ context.Context, ranges []model.Range) ([]model.Run, error) {
		return mapped(ranges, func(r model.Range) model.Run {
			run, _ := cache.Within(listed[r.Owner], true, r)
			return run
		}), nil
	})
	return whereKept(posts, func(p *Post) bool { return p.row.Author == l.viewer.ID }, func(own []*Post) ([]*UserConnection, error) {
		return li.pages(ctx, l, mapped(own, postID), paging)
	})
}
