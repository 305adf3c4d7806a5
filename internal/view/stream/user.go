package stream

import (
	"context"
	"iter"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/view"
)

// UserChanges streams a user after each change that the viewer could notice. If the user is or becomes hidden
// from the viewer, the stream yields nil and ends.
func (s *Streams) UserChanges(ctx context.Context, l *view.Lens, target id.ID) (iter.Seq2[*view.User, error], error) {
	if err := s.gate.Access(l).Authenticate(ctx); err != nil {
		return nil, err
	}
	// Every change of a pair invalidates the counts of both its users, even a mute or a request.
	listener := s.hub.Listen(ctx, cache.User.Of(target), cache.FollowCounts.Of(target), cache.Remarked.Of(s.gate.Access(l).Viewer()))
	return Changes(ctx, listener, BurstPause, (*view.Appearance).DiffersFrom, func() (*view.User, *view.Appearance, error) {
		current, err := l.Renewed().User(ctx, target)
		if current == nil {
			return nil, nil, err
		}
		seen, err := current.Appearance(ctx)
		return current, seen, err
	})
}
