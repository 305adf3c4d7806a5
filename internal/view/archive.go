package view

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/model"
)

const (
	// ArchivePath is followed by a seal.
	ArchivePath = "/archive/"
	// An archive's address lasts one to two periods, and stays the same within one.
	archivePeriod = 15 * time.Minute
)

// ArchiveURL returns an address that stands for the viewer's login for a while.
func (v *Viewer) ArchiveURL(ctx context.Context) *string {
	l := v.user.lens
	ends := l.now.Truncate(archivePeriod).Add(2 * archivePeriod)
	if expires := l.token.Expires; !expires.IsZero() && expires.Before(ends) {
		ends = expires
	}
	return new(caller.From(ctx).Origin + ArchivePath + l.gate.archives.Sign(l.viewer.ID, l.token.Login, id.First(ends)))
}

// ArchiveLens returns the sight that an archive's address stands for, or an anonymous one.
func (g *Gate) ArchiveLens(sealed string) *Lens {
	var user, login, ends id.ID
	if !g.archives.Verify(sealed, &user, &login, &ends) || g.now().After(ends.Time()) {
		return g.Lens("")
	}
	return g.LensOf(account.Vouched(user, login))
}

// WrittenPosts returns a page of the viewer's posts.
func (v *Viewer) WrittenPosts(ctx context.Context, paging Paging) (*PostConnection, error) {
	return only(Timelines(ctx, []*User{v.User()}, paging))
}

// ListedUsers is AudienceUsers for one post.
func (p *Post) ListedUsers(ctx context.Context, paging Paging) (*UserConnection, error) {
	return only(AudienceUsers(ctx, []*Post{p}, paging))
}

// WrittenComments returns a page of the viewer's comments that they still see.
func (v *Viewer) WrittenComments(ctx context.Context, paging Paging) (*CommentConnection, error) {
	return v.ownComments(ctx, v.user.lens.gate.features.Interactions.ScanWritten, paging)
}

// LikedComments returns a page of the comments that the viewer likes and still sees.
func (v *Viewer) LikedComments(ctx context.Context, paging Paging) (*CommentConnection, error) {
	return v.ownComments(ctx, v.user.lens.gate.features.Interactions.ScanLiked, paging)
}

func (v *Viewer) ownComments(ctx context.Context, scan func(context.Context, model.Range) (model.Run, error), paging Paging) (*CommentConnection, error) {
	l := v.user.lens
	return list[Comment]{kind: cursor.Own, scan: single(scan), seat: seatComments, whole: true,
		admit: func(ctx context.Context, entries []model.Entry) ([]*Comment, error) {
			return l.comments(ctx, model.Items(entries), nil)
		},
	}.page(ctx, l, l.viewer.ID, paging)
}

// LikedPosts returns a page of the posts that the viewer likes and still sees.
func (v *Viewer) LikedPosts(ctx context.Context, paging Paging) (*PostConnection, error) {
	l := v.user.lens
	return l.postList(single(l.gate.features.Interactions.ScanLiked), anyPost).page(ctx, l, l.viewer.ID, paging)
}
