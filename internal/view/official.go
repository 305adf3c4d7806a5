package view

import (
	"context"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view/paging"
)

// This file says who has an admin's rights, and holds the little content that those rights show.

// isAdmin reports whether the caller may use an admin's rights. A key that acts for an admin may not.
func (l *Lens) isAdmin() bool { return l.viewer.IsAdmin && l.caller.Credential != model.ByKey }

// AdminOr returns the caller if they are an admin, or a key with the scope. It fails with FORBIDDEN for anyone else.
func (l *Lens) AdminOr(ctx context.Context, scope model.Scopes) (model.Official, error) {
	switch err := l.authenticateAny(ctx, nil); {
	case err != nil:
		return model.Official{}, err
	case l.hasScope(scope):
		return model.Official{Kind: model.KeyOfficial, Name: l.caller.KeyName}, nil
	case !l.isAdmin():
		return model.Official{}, fault.New(fault.Forbidden, "Only an admin may do this, or a key with the scope "+scope.String()+".")
	}
	return l.Admin(ctx)
}

// Admin is AdminOr for what no key may do.
func (l *Lens) Admin(ctx context.Context) (model.Official, error) {
	if err := l.authenticateAny(ctx, nil); err != nil {
		return model.Official{}, err
	}
	if !l.isAdmin() {
		return model.Official{}, fault.New(fault.Forbidden, "Only an admin may do this.")
	}
	return model.Official{Kind: model.AdminOfficial, Name: l.viewer.Handle, Admin: l.viewer.ID}, nil
}

// readsPost is the rule for a post that is asked for by its id. Lists and writes use seesPost, so that an admin can read
// across a block but not like or comment there.
func (l *Lens) readsPost(row *model.Post, author *model.User, in privacy.Place) bool {
	return l.seesPost(row, author, in) || l.isAdmin() && privacy.AdminReadsPost(l.facts, row, author)
}

// PublicPosts returns a page of the posts on a profile that any stranger sees. It is only for an admin.
func (a Access) PublicPosts(ctx context.Context, author *model.User, args paging.Args) (*PostConnection, error) {
	l := a.lens
	if _, err := l.Admin(ctx); err != nil {
		return nil, err
	}
	return paging.List[Post]{Kind: cursor.Posts, Scan: l.cached(l.gate.features.Posts.Timelines), Batch: batchPosts, Whole: true, Bytes: (*Post).bytes,
		Closed: func(id.ID) bool { return !privacy.Present(author) || author.IsPrivate },
		Admit: paging.ByItem(func(ctx context.Context, ids []id.ID) ([]*Post, error) {
			return l.hydrated(ctx, ids, func(row *model.Post, author *model.User, _ privacy.Place) bool {
				return privacy.StrangerSeesPost(l.facts.Now, row, author)
			})
		}),
	}.Page(ctx, l, author.ID, args)
}

// ReportList describes a list of reports, which is empty unless the caller may moderate.
func (a Access) ReportList(scan paging.Scan) paging.List[Report] { return a.lens.reportList(scan) }
