package view

import (
	"cmp"
	"context"

	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/relation"
)

// These methods are what a feature asks of the gate before it writes. They return
// facts, which the API has no way to show.

// ViewerID returns the id of the signed-in user.
func (l *Lens) ViewerID(ctx context.Context) (id.ID, error) {
	if err := l.signIn(ctx); err != nil {
		return 0, err
	}
	return l.viewer.ID, nil
}

// LoginID returns the ids of the signed-in user and of the token's login, which
// is zero for a token of the identity provider.
func (l *Lens) LoginID(ctx context.Context) (viewer, login id.ID, err error) {
	viewer, err = l.ViewerID(ctx)
	return viewer, l.token.Login, err
}

// Circle returns how the viewer stands to others.
func (l *Lens) Circle(ctx context.Context) (relation.Circle, error) {
	err := l.signIn(ctx)
	return l.circle, err
}

// Account returns a user as stored, even one who blocks the viewer, or nil.
func (l *Lens) Account(ctx context.Context, user id.ID) (*model.User, error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	return l.gate.features.Accounts.Users.One(ctx, l.snapshot, user)
}

// VisiblePost fails with NOT_FOUND unless the viewer sees the post.
func (l *Lens) VisiblePost(ctx context.Context, target id.ID) (*model.Post, error) {
	seen, err := l.gatedPost(ctx, target)
	if seen == nil {
		return nil, cmp.Or[error](err, fault.Missing("post"))
	}
	return seen.row, nil
}

// VisibleComment fails with NOT_FOUND unless the viewer sees the comment.
func (l *Lens) VisibleComment(ctx context.Context, target id.ID) (*model.Comment, error) {
	seen, err := l.Comment(ctx, target)
	if seen == nil {
		return nil, cmp.Or[error](err, fault.Missing("comment"))
	}
	return seen.row, nil
}

// ShowsTo reports whether another user sees the post.
func (l *Lens) ShowsTo(ctx context.Context, user id.ID, post *model.Post) (bool, error) {
	circle, err := l.gate.features.Relations.Circles.One(ctx, l.snapshot, user)
	if err != nil {
		return false, err
	}
	author, err := l.gate.features.Accounts.Users.One(ctx, l.snapshot, post.Author)
	return privacy.SeesPost(privacy.Viewer{ID: user, Now: l.now}, post, author, (*circle)[post.Author]), err
}
