package stream

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/view"
)

// PresenceChanges streams the viewer's friends as they come online or leave.
func (s *Streams) PresenceChanges(ctx context.Context, l *view.Lens) (iter.Seq2[*view.User, error], error) {
	access := s.gate.Access(l)
	if err := access.Authenticate(ctx); err != nil {
		return nil, err
	}
	listener := s.hub.Listen(ctx, cache.Presence.Of(access.Viewer()), cache.Presence.Of(0))
	last := map[id.ID]bool{}
	_, err := s.changedFriends(ctx, l, last, nil)
	return func(yield func(*view.User, error) bool) {
		for {
			signals, gap, err := listener.Next(ctx)
			if err != nil {
				return
			}
			var changed []*view.User
			if gap {
				err = ErrMissedEvents()
			} else {
				changed, err = s.changedFriends(ctx, l.Renewed(), last, signals)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			for _, friend := range changed {
				if !yield(friend, nil) {
					return
				}
			}
		}
	}, err
}

// changedFriends updates last, which holds each friend's last known state, and returns the friends whose state
// has changed. A friend who is not yet in last counts as changed only if a signal names them.
func (s *Streams) changedFriends(ctx context.Context, l *view.Lens, last map[id.ID]bool, signals cache.Change) ([]*view.User, error) {
	access := s.gate.Access(l)
	if err := access.Authenticate(ctx); err != nil {
		return nil, err
	}
	isStranger := func(user id.ID) bool {
		return !privacy.SeesPresence(access.Viewer(), user, access.Facts().Circle[user])
	}
	named := slices.DeleteFunc(signals.Subjects(), isStranger)
	friends := named
	if signals == nil || slices.ContainsFunc(signals, func(s cache.Signal) bool { return s.Key.ID == 0 }) {
		friends = access.Facts().Circle.Friends()
	}
	online, known := s.features.Presence.Online(ctx, friends)
	if !known {
		return nil, ErrMissedEvents()
	}
	maps.DeleteFunc(last, func(user id.ID, _ bool) bool { return isStranger(user) })
	var changed []id.ID
	for n, friend := range friends {
		if was, seen := last[friend]; seen && was != online[n] || !seen && slices.Contains(named, friend) {
			changed = append(changed, friend)
		}
		last[friend] = online[n]
	}
	users, err := access.ListedUsers(ctx, changed)
	return slice.Present(users), err
}
