package view

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/privacy"
)

// Online returns whether each user is online, or nil where the viewer may not know or nobody does.
func Online(ctx context.Context, users []*User) ([]*bool, error) {
	l := users[0].lens
	told := func(user id.ID) bool { return privacy.SeesPresence(l.viewer.ID, user, l.circle[user]) }
	return whereKept(slice.Map(users, userID), told, func(ids []id.ID) ([]*bool, error) {
		online, known := l.gate.features.Presence.Online(ctx, ids)
		if !known {
			return make([]*bool, len(ids)), nil
		}
		return slice.Map(online, func(is bool) *bool { return &is }), nil
	})
}

// PresenceChanges streams the viewer's friends as they come online or leave.
func (l *Lens) PresenceChanges(ctx context.Context) (iter.Seq2[*User, error], error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	listener := l.gate.hub.Listen(ctx, cache.Presence.Of(l.viewer.ID), cache.Presence.Of(0))
	last := map[id.ID]bool{}
	_, err := l.presenceNews(ctx, last, nil)
	return func(yield func(*User, error) bool) {
		for {
			signals, gap, err := listener.Next(ctx)
			if err != nil {
				return
			}
			var changed []*User
			if gap {
				err = errMissedEvents()
			} else {
				changed, err = l.Renewed().presenceNews(ctx, last, signals)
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

// presenceNews brings last up to date, and returns the friends who differ from it. A friend
// who is not in it is news only if a signal names them.
func (l *Lens) presenceNews(ctx context.Context, last map[id.ID]bool, signals cache.Change) ([]*User, error) {
	if err := l.signIn(ctx); err != nil {
		return nil, err
	}
	isStranger := func(user id.ID) bool { return !privacy.SeesPresence(l.viewer.ID, user, l.circle[user]) }
	named := slices.DeleteFunc(signals.Subjects(), isStranger)
	friends := named
	if signals == nil || slices.ContainsFunc(signals, func(s cache.Signal) bool { return s.Key.ID == 0 }) {
		friends = l.circle.Friends()
	}
	online, known := l.gate.features.Presence.Online(ctx, friends)
	if !known {
		return nil, errMissedEvents()
	}
	maps.DeleteFunc(last, func(user id.ID, _ bool) bool { return isStranger(user) })
	var changed []id.ID
	for n, friend := range friends {
		if was, seen := last[friend]; seen && was != online[n] || !seen && slices.Contains(named, friend) {
			changed = append(changed, friend)
		}
		last[friend] = online[n]
	}
	users, err := l.users(ctx, changed, privacy.ListsUser)
	return present(users), err
}
