package view

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/privacy"
)

// Online reports whether each user is online. An entry is nil if the viewer may not know, or if presence is
// unavailable.
func Online(ctx context.Context, users []*User) ([]*bool, error) {
	l := users[0].lens
	maySee := func(user id.ID) bool { return privacy.SeesPresence(l.viewer.ID, user, l.facts.Circle[user]) }
	return slice.WhereKept(slice.Map(users, userID), maySee, func(ids []id.ID) ([]*bool, error) {
		online, known := l.gate.features.Presence.Online(ctx, ids)
		if !known {
			return make([]*bool, len(ids)), nil
		}
		return slice.Map(online, func(is bool) *bool { return &is }), nil
	})
}
