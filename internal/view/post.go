package view

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// Post is a post that the viewer may see.
type Post struct {
	row    *model.Post
	author User
	// community is nil for a post on a profile.
	community *Community
	// likes and comments are counted for this viewer.
	likes
	comments int
	vote     model.Vote
	Batched[Post]
}

func (p *Post) ID() id.Global         { return id.Global{Kind: id.Post, ID: p.row.ID} }
func (p *Post) Author() *User         { return &p.author }
func (p *Post) Community() *Community { return p.community }
func (p *Post) Text() string          { return p.row.Text }
func (p *Post) CreatedAt() time.Time  { return p.row.ID.Time() }
func (p *Post) EditedAt() *time.Time  { return p.row.EditedAt }
func (p *Post) Area() *string         { return p.row.Area }
func (p *Post) IsRepost() bool        { return p.row.Original != 0 }
func (p *Post) Media() []*Media       { return p.Lens().mediaOf(p.row.Media) }
func (p *Post) LikeCount() *int       { return p.Lens().unlessShed(&p.likeCount) }
func (p *Post) CommentCount() *int    { return p.Lens().unlessShed(&p.comments) }
func (p *Post) RepostCount() *int     { return p.Lens().unlessShed(&p.row.RepostCount) }

func (p *Post) Reactions() []model.Reaction { return p.Lens().topReactions(&p.likes) }

func (p *Post) Custom() *custom.JSON    { return p.row.Custom.JSON() }
func (p *Post) CustomData() custom.Data { return p.row.Custom }

func (p *Post) Kind() *string {
	if p.row.Kind == "" {
		return nil
	}
	return &p.row.Kind
}

func (p *Post) bytes() int { return len(p.row.Text) + len(p.row.Custom) + p.row.Poll.Bytes() }

func (p *Post) Audience() model.Audience { return privacy.AudienceShown(p.Lens().viewer.ID, p.row) }

func (p *Post) InteractionVisibility() model.InteractionVisibility { return p.row.Visibility }
func (p *Post) InteractionPolicy() model.InteractionPolicy         { return p.row.Policy }

func (p *Post) Topics() []*Topic {
	return slice.Map(p.row.Topics, func(name string) *Topic { return &Topic{name, p.Lens()} })
}

// Lens returns the lens that the post was read through.
func (p *Post) Lens() *Lens { return p.author.lens }

func postID(p *Post) id.ID { return p.row.ID }

func batchPosts(posts []*Post) {
	FormBatch(posts)
	FormBatch(slice.Map(posts, (*Post).Author))
	if slices.ContainsFunc(posts, func(p *Post) bool { return p.community != nil }) {
		FormBatch(slice.Pluck(posts, (*Post).Community))
	}
}

func (p *Post) place() privacy.Place {
	if p.community == nil {
		return privacy.Place{}
	}
	return p.community.place
}

// Post returns nil unless the viewer sees the post.
func (l *Lens) Post(ctx context.Context, target id.ID) (*Post, error) {
	found, err := l.gatedPostBy(ctx, target, l.readsPost)
	if found == nil {
		return nil, err
	}
	return found, l.hydrate(ctx, []*Post{found})
}

// WrittenPost is like Post, for the result of createPost.
func (l *Lens) WrittenPost(ctx context.Context, written post.Written) (*Post, error) {
	if written.New == nil {
		return l.Post(ctx, written.ID)
	}
	if err := l.authenticateWith(ctx, fetching(appendKeysOf(nil, written.New)...)); err != nil {
		return nil, err
	}
	return slice.Only(l.gateRows(ctx, []*model.Post{written.New}, l.seesPost))
}

// PostAfterLike is like Post, for the result of a like or unlike. It saves reading the viewer's like if that
// follows from what they asked for.
func (l *Lens) PostAfterLike(ctx context.Context, target id.ID, asked interaction.Like) (*Post, error) {
	p, err := l.gatedPost(ctx, target)
	switch {
	case p == nil:
		return nil, err
	case asked.Emoji != nil:
		p.own, _ = text.Emoji(*asked.Emoji)
	case asked.Given && p.row.Reactions == nil:
		p.own = model.Heart
	case asked.Given:
		return p, l.hydrate(ctx, []*Post{p})
	}
	return p, cmp.Or(l.markVoted(ctx, []*Post{p}), l.countOnPosts(ctx, []*Post{p}))
}

// gatedPost authenticates, and is then gatePosts for one id.
func (l *Lens) gatedPost(ctx context.Context, target id.ID) (*Post, error) {
	return l.gatedPostBy(ctx, target, l.seesPost)
}

func (l *Lens) gatedPostBy(ctx context.Context, target id.ID, rule postRule) (*Post, error) {
	keys := []cache.Key{cache.Post.Of(target)}
	if row := l.gate.features.Posts.Posts.Guess(target); row != nil {
		keys = appendKeysOf(keys, row)
	}
	if err := l.authenticateOptional(ctx, fetching(keys...)); err != nil {
		return nil, err
	}
	return slice.Only(l.gatePostsBy(ctx, []id.ID{target}, rule))
}

// appendKeysOf adds the cache keys of what the gate reads for a post, beside the post itself.
func appendKeysOf(keys []cache.Key, row *model.Post) []cache.Key {
	if row.Community != 0 {
		keys = append(keys, cache.Community.Of(row.Community))
	}
	return append(keys, cache.User.Of(row.Author))
}

// posts is gatePosts followed by hydrate.
func (l *Lens) posts(ctx context.Context, ids []id.ID) ([]*Post, error) {
	return l.hydrated(ctx, ids, l.seesPost)
}

// postsByID is posts for ids that the client has named.
func (l *Lens) postsByID(ctx context.Context, ids []id.ID) ([]*Post, error) {
	return l.hydrated(ctx, ids, l.readsPost)
}

func (l *Lens) hydrated(ctx context.Context, ids []id.ID, rule postRule) ([]*Post, error) {
	posts, err := l.gatePostsBy(ctx, ids, rule)
	if err != nil {
		return nil, err
	}
	return posts, l.hydrate(ctx, posts)
}

// hydrate fills in what depends on the viewer: their likes, their votes, and their counts on MUTUAL_FRIENDS posts.
func (l *Lens) hydrate(ctx context.Context, posts []*Post) error {
	if err := l.markLiked(ctx, slice.Map(slice.Present(posts), func(p *Post) likable { return likable{p.row.ID, &p.likes} })); err != nil {
		return err
	}
	return cmp.Or(l.markVoted(ctx, posts), l.countOnPosts(ctx, posts))
}

// gatePosts returns each post, not yet hydrated, or nil if it is absent or the viewer may not see it.
func (l *Lens) gatePosts(ctx context.Context, ids []id.ID) ([]*Post, error) {
	return l.gatePostsBy(ctx, ids, l.seesPost)
}

// postRule decides whether the viewer may see a post.
type postRule = func(row *model.Post, author *model.User, in privacy.Place) bool

func (l *Lens) seesPost(row *model.Post, author *model.User, in privacy.Place) bool {
	return privacy.SeesPost(l.facts, row, author, in)
}

func (l *Lens) gatePostsBy(ctx context.Context, ids []id.ID, rule postRule) ([]*Post, error) {
	rows, err := l.gate.features.Posts.Posts.Get(ctx, l.snapshot, ids)
	if err != nil {
		return nil, err
	}
	return l.gateRows(ctx, rows, rule)
}

// gateRows is the only place where a Post is made.
func (l *Lens) gateRows(ctx context.Context, rows []*model.Post, rule postRule) ([]*Post, error) {
	authors, err := slice.WhereKept(rows, func(row *model.Post) bool { return row != nil }, func(rows []*model.Post) ([]*model.User, error) {
		return l.userRows(ctx, slice.Map(rows, func(row *model.Post) id.ID { return row.Author }))
	})
	if err != nil {
		return nil, err
	}
	places, err := l.placesOf(ctx, rows)
	if err != nil {
		return nil, err
	}
	posts, storage := make([]*Post, len(rows)), make([]Post, len(rows))
	for n, row := range rows {
		author := authors[n]
		if author == nil || !rule(row, author, places[row.Community]) {
			continue
		}
		storage[n] = Post{row: row, author: User{row: author, lens: l}, likes: likes{likeCount: row.LikeCount, reactions: row.Reactions}, comments: row.CommentCount}
		storage[n].community = l.communityAt(places[row.Community])
		posts[n] = &storage[n]
	}
	return posts, nil
}

// referencedPosts returns posts that other results refer to, as one batch. A zero id gives nil.
func (l *Lens) referencedPosts(ctx context.Context, ids []id.ID) ([]*Post, error) {
	posts, err := slice.WhereKept(ids, isGiven, func(ids []id.ID) ([]*Post, error) { return l.posts(ctx, ids) })
	seen, textBytes := slice.Present(posts), 0
	for _, p := range seen {
		textBytes += paging.ChargedBytes(p.bytes())
	}
	batchPosts(seen)
	return posts, cmp.Or(err, budget.SpendText(ctx, textBytes))
}

// Originals returns what each post reposts, if the viewer sees that.
func Originals(ctx context.Context, posts []*Post) ([]*Post, error) {
	return posts[0].Lens().referencedPosts(ctx, slice.Map(posts, func(p *Post) id.ID { return p.row.Original }))
}

// AudienceUsers returns a page of each post's audience list, or nil for a post
// that is not the viewer's.
func AudienceUsers(ctx context.Context, posts []*Post, args paging.Args) ([]*UserConnection, error) {
	l := posts[0].Lens()
	listed := map[id.ID]model.Run{}
	for _, p := range posts {
		if p.row.Audience.HasList() {
			listed[p.row.ID] = model.Run{Entries: model.Entries(p.row.Listed)}
		}
	}
	li := l.userList(cursor.Audience, paging.InMemory(listed))
	return slice.WhereKept(posts, func(p *Post) bool { return p.row.Author == l.viewer.ID }, func(own []*Post) ([]*UserConnection, error) {
		return li.Pages(ctx, l, slice.Map(own, postID), args)
	})
}

// DiffersFrom reports whether the viewer could notice a change since an earlier read of the post.
// A change to the audience list counts only for the author, because sending anyone else an event would reveal
// that it happened.
func (p *Post) DiffersFrom(earlier *Post) bool {
	own := p.row.Author == p.Lens().viewer.ID
	// The revision is cached with the counts, so it may be newer than the content. That is therefore
	// compared too.
	revised := !reflect.DeepEqual(p.row.EditedAt, earlier.row.EditedAt) || !reflect.DeepEqual(p.row.Content, earlier.row.Content)
	if p.row.Visibility == model.SeenByMutualFriends { // Here the revision also rises with hidden likes and comments.
		revised = revised || p.likesDifferFrom(&earlier.likes) || p.comments != earlier.comments || p.Poll().differsFrom(earlier.Poll())
	} else {
		revised = revised || p.row.Revision != earlier.row.Revision
	}
	return revised || p.row.Policy != earlier.row.Policy || p.Audience() != earlier.Audience() || own && !slices.Equal(p.row.Listed, earlier.row.Listed)
}
