// Package contactview is the gate's part for matching an address book.
package contactview

import (
	"context"

	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/contact"
	"github.com/kith/kith/internal/view"
)

// View matches address books.
type View struct {
	gate     *view.Gate
	contacts *contact.Service
}

// New returns the view.
func New(gate *view.Gate, contacts *contact.Service) *View { return &View{gate, contacts} }

// Match returns the user who has each number. It returns nil for a number that is invalid or nobody's, or
// whose user does not want to be found by it or may not appear in the viewer's lists.
func (v *View) Match(ctx context.Context, l *view.Lens, phones []string) ([]*view.User, error) {
	access := v.gate.Access(l)
	if err := access.Authenticate(ctx); err != nil {
		return nil, err
	}
	found, err := v.contacts.Match(ctx, access.Viewer(), phones)
	if err != nil {
		return nil, err
	}
	users, err := access.ListedUsers(ctx, found)
	view.FormBatch(slice.Present(users))
	return users, err
}
