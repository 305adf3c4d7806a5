package view

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// These methods are what a feature asks of the gate before it writes. They return
// facts, which the API has no way to show.

// ViewerID returns the id of the signed-in user.
func (l *Lens) ViewerID(ctx context.Context) (id.ID, error) {
	if err := l.authenticate(ctx); err != nil {
		return 0, err
	}
	return l.viewer.ID, nil
}

// Principal returns who calls, and with what credential.
func (l *Lens) Principal(ctx context.Context) (model.Principal, error) {
	if err := l.authenticate(ctx); err != nil {
		return model.Principal{}, err
	}
	return l.caller, nil
}

// Circle returns how the viewer stands to others.
func (l *Lens) Circle(ctx context.Context) (model.Circle, error) {
	err := l.authenticate(ctx)
	return l.facts.Circle, err
}

// Account returns a user as stored, even one who blocks the viewer, or nil.
func (l *Lens) Account(ctx context.Context, user id.ID) (*model.User, error) {
	if err := l.authenticate(ctx); err != nil {
		return nil, err
	}
	return l.gate.features.Accounts.Users.One(ctx, l.snapshot, user)
}

// VisiblePost fails with NOT_FOUND unless the viewer sees the post.
func (l *Lens) VisiblePost(ctx context.Context, target id.ID) (*model.Post, error) {
	seen, err := l.visiblePost(ctx, target)
	if err != nil {
		return nil, err
	}
	return seen.row, nil
}

func (l *Lens) visiblePost(ctx context.Context, target id.ID) (*Post, error) {
	seen, err := l.gatedPost(ctx, target)
	err = cmp.Or(l.authenticate(ctx), err)
	if err == nil && seen == nil {
		return nil, fault.Missing("post")
	}
	return seen, err
}

// Repostable is VisiblePost for a post that may go beyond its author's followers.
func (l *Lens) Repostable(ctx context.Context, target id.ID) (*model.Post, error) {
	seen, err := l.visiblePost(ctx, target)
	if err != nil {
		return nil, err
	}
	if !privacy.ForEveryone(seen.row, seen.author.row) {
		return nil, fault.New(fault.Forbidden, "Only a PUBLIC post of an account that is not private can be reposted.")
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

// ReadersAmong gathers the facts on some users, of whom any may be zero, so that a write can
// tell which of them see one of an author's posts.
func (l *Lens) ReadersAmong(ctx context.Context, author id.ID, users []id.ID) (content.Readers, error) {
	users = slices.DeleteFunc(slices.Clone(users), func(user id.ID) bool { return user == 0 })
	if len(users) == 0 {
		return func(*model.Post) []id.ID { return nil }, nil
	}
	circles, err := l.gate.features.Relations.Circles.Get(ctx, l.snapshot, users)
	if err != nil {
		return nil, err
	}
	profile, err := l.gate.features.Accounts.Users.One(ctx, l.snapshot, author)
	return func(post *model.Post) (readers []id.ID) {
		for n, user := range users {
			if privacy.SeesPost(privacy.Facts{Viewer: user, Now: l.facts.Now, Circle: *circles[n]}, post, profile) {
				readers = append(readers, user)
			}
		}
		return readers
	}, err
}

// HiddenAmong gathers the facts on some users, so that a write can tell which of them the viewer's
// lists leave out for now: across a block, or suspended. One who is gone for good is not hidden.
func (l *Lens) HiddenAmong(ctx context.Context, users []id.ID) (hidden func(id.ID) bool, err error) {
	if err := l.authenticate(ctx); err != nil {
		return nil, err
	}
	found, err := l.usersEvenSuspended(ctx, users, privacy.ListsUser)
	rows := rowsByID(slice.Present(found))
	return func(user id.ID) bool {
		return !privacy.ListsUser(l.facts.Circle[user]) || rows[user] != nil && !privacy.Present(rows[user])
	}, err
}

// MayInteract fails with FORBIDDEN unless the viewer may like a post that they see, and comment.
func (l *Lens) MayInteract(ctx context.Context, target id.ID) error {
	seen, err := l.VisiblePost(ctx, target)
	if err == nil && !privacy.MayInteract(l.viewer.ID, seen, l.facts.Circle[seen.Author]) {
		return fault.New(fault.Forbidden, "Only the author's friends may like this post or comment on it.")
	}
	return err
}

// Befriends fails with NOT_FOUND unless all the users exist for the viewer, and with FORBIDDEN
// unless all are their friends.
func (l *Lens) Befriends(ctx context.Context, users []id.ID) error {
	if err := l.authenticate(ctx); err != nil {
		return err
	}
	switch found, err := l.users(ctx, users, privacy.FindsUser); {
	case err != nil:
		return err
	case slices.Contains(found, nil):
		return fault.Missing("user")
	case slices.ContainsFunc(users, func(user id.ID) bool { return !privacy.MayWriteTo(l.facts.Circle[user]) }):
		return fault.New(fault.Forbidden, "You can start a conversation with, or add, only your friends.")
	}
	return nil
}
