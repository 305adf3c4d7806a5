package view

import (
	"context"

	"github.com/kith/kith/internal/id"
)

// Viewer is what only the account's owner may see.
type Viewer struct{ user User }

func (v *Viewer) ID() id.Global { return id.Global{Kind: id.Viewer, ID: v.user.row.ID} }
func (v *Viewer) User() *User   { return &v.user }
func (v *Viewer) IsAdmin() bool { return v.user.row.IsAdmin }

// Viewer returns nil, and no error, when there is no token at all.
func (l *Lens) Viewer(ctx context.Context) (*Viewer, error) {
	if l.bearer == "" {
		return nil, nil
	}
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	return &Viewer{User{row: l.viewer, lens: l}}, nil
}

// Login is a new token, and what its holder sees.
type Login struct {
	Token  string
	Viewer *Viewer
}
