package view

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/privacy"
)

// ShowExternalIDs lets every viewer see external ids, and look users and posts up by them. Call it before the
// first lens is made.
func (g *Gate) ShowExternalIDs() { g.showExternalIDs = true }

func (u *User) ExternalID() *string { return u.lens.externalID(u.row.ID, u.row.ExternalID) }
func (p *Post) ExternalID() *string { return p.Lens().externalID(p.row.Author, p.row.ExternalID) }

func (l *Lens) externalID(owner id.ID, stored string) *string {
	if stored == "" || !privacy.SeesExternalID(l.facts, owner) {
		return nil
	}
	return &stored
}

// Reference names a user or a post by its id or, if ExternalID is set, by its external id.
type Reference struct {
	ID         id.ID
	ExternalID *string
}

// Users returns each user, or nil if they are absent or hidden. A user is also hidden from a lookup by an external
// id that the viewer may not see.
func (l *Lens) Users(ctx context.Context, references []Reference) ([]*User, error) {
	if err := l.authenticateForUsers(ctx, nil); err != nil {
		return nil, err
	}
	ids, err := resolve(references, func(externalIDs []string) ([]id.ID, error) {
		return l.gate.features.Accounts.ByExternalIDs(ctx, l.snapshot, externalIDs)
	})
	if err != nil {
		return nil, err
	}
	users, err := l.usersByID(ctx, ids)
	for n, u := range users {
		if u != nil && references[n].ExternalID != nil && !privacy.SeesExternalID(l.facts, u.row.ID) {
			users[n] = nil
		}
	}
	FormBatch(slice.Present(users))
	return users, err
}

// Posts is Users for posts.
func (l *Lens) Posts(ctx context.Context, references []Reference) ([]*Post, error) {
	if err := l.authenticateOptional(ctx, nil); err != nil {
		return nil, err
	}
	ids, err := resolve(references, func(externalIDs []string) ([]id.ID, error) {
		return l.gate.features.Posts.ByExternalIDs(ctx, externalIDs)
	})
	if err != nil {
		return nil, err
	}
	posts, err := l.referencedPosts(ctx, ids)
	for n, p := range posts {
		if p != nil && references[n].ExternalID != nil && !privacy.SeesExternalID(l.facts, p.row.Author) {
			posts[n] = nil
		}
	}
	return posts, err
}

// resolve returns the id that each reference names, or zero.
func resolve(references []Reference, find func(externalIDs []string) ([]id.ID, error)) ([]id.ID, error) {
	ids, err := slice.WhereKept(references, func(r Reference) bool { return r.ExternalID != nil }, func(external []Reference) ([]id.ID, error) {
		return find(slice.Map(external, func(r Reference) string { return *r.ExternalID }))
	})
	for n := 0; n < len(references) && err == nil; n++ {
		if references[n].ExternalID == nil {
			ids[n] = references[n].ID
		}
	}
	return ids, err
}
