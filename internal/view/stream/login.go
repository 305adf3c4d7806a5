package stream

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/apikey"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/view"
)

// keyPollInterval is how often a connection's key is checked without a signal. `kith key revoke` cannot signal a
// server that has no Redis.
const keyPollInterval = time.Second

// WatchLogin checks the token of a long-lived connection, and returns a channel that is closed when the login
// ends. Until the context ends, it watches the login, keeps it from expiring as idle, and marks the user as
// online. The connections of one owner count against the same limit.
func (s *Streams) WatchLogin(ctx context.Context, bearer, actAs string) (owner id.ID, ended <-chan struct{}, err error) {
	if _, isKey := apikey.Parse(bearer); isKey || actAs != "" {
		return s.watchKey(ctx, s.gate.Lens(bearer).ActingAs(actAs))
	}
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
	return token.User, closeWhen(ctx, func() bool { return s.awaitEnd(ctx, listener, token) }), nil
}

// watchKey is WatchLogin for a key, which makes nobody online. It ends when the key is revoked, or the user
// for whom it acts is gone.
func (s *Streams) watchKey(ctx context.Context, l *view.Lens) (owner id.ID, ended <-chan struct{}, err error) {
	first, err := l.Caller(ctx)
	if err != nil {
		return 0, nil, err
	}
	listener := s.hub.Listen(ctx, cache.APIKey.Of(first.Key), cache.User.Of(first.User))
	// A key has a limit of connections for each user, and never closes the user's own.
	return first.Key ^ first.User, closeWhen(ctx, func() bool {
		waiting, cancel := context.WithTimeout(ctx, keyPollInterval)
		defer cancel()
		_, _, _ = listener.Next(waiting)
		now, err := l.Renewed().Caller(ctx)
		return fault.Is(err, fault.Unauthenticated) || err == nil && now != first
	}), nil
}

// closeWhen returns a channel that is closed once hasEnded, which blocks, reports true.
func closeWhen(ctx context.Context, hasEnded func() bool) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		for ctx.Err() == nil {
			if hasEnded() {
				close(done)
				return
			}
		}
	}()
	return done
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
