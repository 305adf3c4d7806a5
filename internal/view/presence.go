package view

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/privacy"
)

// Online returns whether each user is online, or nil where the viewer may not know or nobody does.
func Online(ctx context.Context, users []*User) ([]*bool, error) {
	l := users[0].lens
	told := func(user id.ID) bool { return privacy.SeesPresence(l.viewer.ID, user, l.facts.Circle[user]) }
	return slice.WhereKept(slice.Map(users, userID), told, func(ids []id.ID) ([]*bool, error) {
		online, known := l.gate.features.Presence.Online(ctx, ids)
		if !known {
			return make([]*bool, len(ids)), nil
		}
		return slice.Map(online, func(is bool) *bool { return &is }), nil
	})
}
