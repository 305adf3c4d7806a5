// Package loaders batches the fields that a page does not carry. However many
// results ask for such a field, it is read once for each cohort, and so with one
// statement for each shard.
//
// A loader's keys are cohorts, not ids. That makes a batch independent of timing,
// so no loader waits for one to fill; and since a cohort belongs to one lens, what
// was loaded before a write is never served after it.
package loaders

import (
	"context"

	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/view"
)

// Loaders holds what one response has loaded. The zero value is ready.
type Loaders struct {
	chatLoaders
	followCounts          field[view.User, noArgs, *model.FollowCounts]
	relationship          field[view.User, noArgs, *view.Relationship]
	online                field[view.User, noArgs, *bool]
	related               field[view.User, view.Listing, *view.UserConnection]
	posts                 field[view.User, view.Paging, *view.PostConnection]
	likers, audienceUsers field[view.Post, view.Paging, *view.UserConnection]
	comments              field[view.Post, view.Paging, *view.CommentConnection]
	replyTo               field[view.Comment, noArgs, *view.Comment]
	original              field[view.Post, noArgs, *view.Post]
	postEntities          field[view.Post, noArgs, []*view.TextEntity]
	commentEntities       field[view.Comment, noArgs, []*view.TextEntity]
	favorited             field[view.Post, noArgs, bool]
	savedPost             field[view.Favorite, noArgs, *view.Post]
	clicks                field[view.ShortLink, model.ClickDimension, []model.ClickCount]
}

// FollowCounts loads the sizes of a user's lists.
func (l *Loaders) FollowCounts(ctx context.Context, u *view.User) (*model.FollowCounts, error) {
	return l.followCounts.load(ctx, withoutArgs(view.FollowCounts), u, u.Seat(), noArgs{})
}

// Relationship loads how the viewer stands to a user.
func (l *Loaders) Relationship(ctx context.Context, u *view.User) (*view.Relationship, error) {
	return l.relationship.load(ctx, withoutArgs(view.Relationships), u, u.Seat(), noArgs{})
}

// Online loads whether a user is online.
func (l *Loaders) Online(ctx context.Context, u *view.User) (*bool, error) {
	return l.online.load(ctx, withoutArgs(view.Online), u, u.Seat(), noArgs{})
}

// Related loads a page of a user's following, followers or friends. A search may be
// refused for one user and not the next, so each goes alone.
func (l *Loaders) Related(ctx context.Context, u *view.User, listing view.Listing) (*view.UserConnection, error) {
	seat := u.Seat()
	if listing.Search != "" {
		seat = view.Seat[view.User]{}
	}
	return l.related.load(ctx, view.Related, u, seat, listing)
}

// Posts loads a page of a user's posts.
func (l *Loaders) Posts(ctx context.Context, u *view.User, paging view.Paging) (*view.PostConnection, error) {
	return l.posts.load(ctx, view.Timelines, u, u.Seat(), paging)
}

// Likers loads a page of those who like a post.
func (l *Loaders) Likers(ctx context.Context, p *view.Post, paging view.Paging) (*view.UserConnection, error) {
	return l.likers.load(ctx, view.Likers, p, p.Seat(), paging)
}

// AudienceUsers loads a page of a post's audience list.
func (l *Loaders) AudienceUsers(ctx context.Context, p *view.Post, paging view.Paging) (*view.UserConnection, error) {
	return l.audienceUsers.load(ctx, view.AudienceUsers, p, p.Seat(), paging)
}

// Comments loads a page of a post's comments.
func (l *Loaders) Comments(ctx context.Context, p *view.Post, paging view.Paging) (*view.CommentConnection, error) {
	return l.comments.load(ctx, view.Threads, p, p.Seat(), paging)
}

// ReplyTo loads the comment that a comment answers.
func (l *Loaders) ReplyTo(ctx context.Context, c *view.Comment) (*view.Comment, error) {
	return l.replyTo.load(ctx, withoutArgs(view.RepliedTo), c, c.Seat(), noArgs{})
}

// Clicks loads a link's clicks along a dimension.
func (l *Loaders) Clicks(ctx context.Context, s *view.ShortLink, by model.ClickDimension) ([]model.ClickCount, error) {
	return l.clicks.load(ctx, view.Clicks, s, s.Seat(), by)
}

// Original loads what a post reposts.
func (l *Loaders) Original(ctx context.Context, p *view.Post) (*view.Post, error) {
	if !p.IsRepost() {
		return nil, nil
	}
	return l.original.load(ctx, withoutArgs(view.Originals), p, p.Seat(), noArgs{})
}

// PostEntities loads the entities of a post's text.
func (l *Loaders) PostEntities(ctx context.Context, p *view.Post) ([]*view.TextEntity, error) {
	return l.postEntities.load(ctx, withoutArgs(view.PostEntities), p, p.Seat(), noArgs{})
}

// CommentEntities loads the entities of a comment's text.
func (l *Loaders) CommentEntities(ctx context.Context, c *view.Comment) ([]*view.TextEntity, error) {
	return l.commentEntities.load(ctx, withoutArgs(view.CommentEntities), c, c.Seat(), noArgs{})
}

// Favorited loads whether the viewer has saved a post.
func (l *Loaders) Favorited(ctx context.Context, p *view.Post) (bool, error) {
	return l.favorited.load(ctx, withoutArgs(view.Favorited), p, p.Seat(), noArgs{})
}

// SavedPost loads a favorite's post.
func (l *Loaders) SavedPost(ctx context.Context, f *view.Favorite) (*view.Post, error) {
	return l.savedPost.load(ctx, withoutArgs(view.SavedPosts), f, f.Seat(), noArgs{})
}
