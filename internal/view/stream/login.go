package stream

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/store/pubsub"
)

// WatchLogin checks the token of a long-lived connection, and returns its user and a channel that is closed
// when the login ends. Until the context ends, it watches the login, keeps it from expiring as idle, and marks
// the user as online.
func (s *Streams) WatchLogin(ctx context.Context, bearer string) (user id.ID, ended <-chan struct{}, err error) {
	accounts := s.features.Accounts
	token, err := accounts.Identify(ctx, s.cache.Snapshot(), bearer)
	if err != nil {
		return 0, nil, err
	}
	listener := s.hub.Listen(ctx, cache.Login.Of(token.Login), cache.User.Of(token.User))
	if _, err := accounts.Verify(ctx, s.cache.Snapshot(), token); err != nil {
		return 0, nil, err
	}
	s.features.Presence.Connect(ctx, token.User)
	done := make(chan struct{})
	go func() {
		for ctx.Err() == nil {
			if s.awaitEnd(ctx, listener, token) {
				close(done)
				return
			}
		}
	}()
	return token.User, done, nil
}

// awaitEnd waits for a signal or a timeout, then checks the login again and reports whether it has ended.
func (s *Streams) awaitEnd(ctx context.Context, listener *pubsub.Listener, token account.Token) bool {
	accounts := s.features.Accounts
	wait := accounts.TouchInterval()
	if !token.Expires.IsZero() {
		wait = token.Expires.Sub(s.now())
		if wait <= 0 {
			return true
		}
	}
	waiting, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	_, gap, _ := listener.Next(waiting)
	if gap || ctx.Err() != nil {
		return ctx.Err() == nil && accounts.HasEnded(ctx, token)
	}
	_, err := accounts.Verify(ctx, s.cache.Snapshot(), token)
	return fault.Is(err, fault.Unauthenticated)
}
