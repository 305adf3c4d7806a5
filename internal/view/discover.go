package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/recommend"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// Topic is a name under which public posts are listed. A topic has no row of its own, so looking one up cannot
// reveal that a hidden post uses the name.
type Topic struct {
	name string
	lens *Lens
}

func (t *Topic) ID() id.Global { return id.OfTopic(t.name) }
func (t *Topic) Name() string  { return t.name }

// Topic returns the topic with that name. Every valid name has one, even if no post uses it.
func (l *Lens) Topic(ctx context.Context, given string) (*Topic, error) {
	name, err := post.TopicName("name", given)
	if err = cmp.Or(l.authenticateOptional(ctx, nil), err); err != nil {
		return nil, err
	}
	return &Topic{name, l}, nil
}

// PublicPosts returns a page of the topic's posts.
func (t *Topic) PublicPosts(ctx context.Context, args paging.Args) (*PostConnection, error) {
	l := t.lens
	return l.postList(paging.Single(l.gate.features.Posts.ScanTopic), func(p *Post) bool {
		return privacy.ForEveryone(p.row, p.author.row) && slices.Contains(p.row.Topics, t.name)
	}).Page(ctx, l, id.Hash(t.name), args)
}

// Recommended returns the next page of recommended posts, by authors whom the viewer does not follow.
func (l *Lens) Recommended(ctx context.Context, args paging.Args) (*PostConnection, error) {
	size, err := args.Size()
	if err = cmp.Or(l.authenticate(ctx), err, l.countSearch(ctx)); err != nil {
		return nil, err
	}
	if l.shed {
		return nil, fault.New(fault.Unavailable, "The server is too busy for recommendations. Try again shortly.")
	}
	cursors := l.Cursors(cursor.Recommended, l.viewer.ID)
	after, err := args.After(cursors)
	if err != nil {
		return nil, err
	}
	reader := recommend.Reader{ID: l.viewer.ID, Circle: l.facts.Circle, Snapshot: l.snapshot, Keep: l.recommendable}
	ids, more, err := l.gate.features.Recommendations.Next(ctx, reader, after, size)
	if err != nil {
		return nil, err
	}
	posts, err := l.posts(ctx, ids)
	posts = slice.Present(posts)
	batchPosts(posts)
	page := &PostConnection{PageInfo: paging.PageInfo{HasNextPage: more, HasPreviousPage: args.HasAfter()}}
	page.Fill(posts, postID, cursors)
	return page, err
}

func (l *Lens) recommendable(ctx context.Context, entries []model.Entry) ([]*model.Post, error) {
	l.prefetchPosts(ctx, entries)
	posts, err := l.gatePosts(ctx, model.Items(entries))
	return slice.Pluck(posts, func(p *Post) *model.Post {
		standing := l.facts.Circle[p.row.Author]
		if !privacy.ForEveryone(p.row, p.author.row) || !privacy.Recommendable(l.viewer.ID, p.row.Author, standing) || p.row.IsPlainRepost() || !privacy.HearsRepostOf(l.facts.Circle[p.row.OriginalAuthor]) {
			return nil
		}
		return p.row
	}), err
}
