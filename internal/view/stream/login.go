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

// WatchLogin checks the token of a long-lived connection, and calls ended when the login
// ends. Until the context ends, it watches the login, keeps it from expiring as idle, and marks the user as
// online. The connections of one owner count against the same limit.
func (s *Streams) WatchLogin(ctx context.Context, bearer, actAs string, ended func()) (owner id.ID, err error) {
	if _, isKey := apikey.Parse(bearer); isKey || actAs != "" {
		return s.watchKey(ctx, s.gate.Lens(bearer).ActingAs(actAs), ended)
	}
	accounts := s.features.Accounts
	token, err := accounts.Identify(ctx, s.cache.Snapshot(), bearer)
	if err != nil {
		return 0, err
	}
	listener := s.hub.Listen(ctx, cache.Login.Of(token.Login), cache.User.Of(token.User))
	if _, err := accounts.Verify(ctx, s.cache.Snapshot(), token); err != nil {
		return 0, err
	}
	s.features.Presence.Connect(ctx, token.User)
	s.awaitEnd(ctx, listener, token, ended)
	return token.User, nil
}

// awaitEnd checks the login again after each signal or timeout, until it has ended.
func (s *Streams) awaitEnd(ctx context.Context, listener *pubsub.Listener, token account.Token, ended func()) {
	wait := s.features.Accounts.TouchInterval()
	if !token.Expires.IsZero() {
		wait = token.Expires.Sub(s.now())
	}
	listener.Await(wait, func(gap bool) {
		if s.hasEnded(ctx, token, gap) {
			ended()
		} else {
			s.awaitEnd(ctx, listener, token, ended)
		}
	})
}

func (s *Streams) hasEnded(ctx context.Context, token account.Token, afterGap bool) bool {
	if !token.Expires.IsZero() && !s.now().Before(token.Expires) {
		return true
	}
	if afterGap {
		return s.features.Accounts.HasEnded(ctx, token)
	}
	_, err := s.features.Accounts.Verify(ctx, s.cache.Snapshot(), token)
	return fault.Is(err, fault.Unauthenticated)
}

// watchKey is WatchLogin for a key, which makes nobody online. It ends when the key is revoked, or the user
// for whom it acts is gone.
func (s *Streams) watchKey(ctx context.Context, l *view.Lens, ended func()) (owner id.ID, err error) {
	first, err := l.Caller(ctx)
	if err != nil {
		return 0, err
	}
	listener := s.hub.Listen(ctx, cache.APIKey.Of(first.Key), cache.User.Of(first.User))
	var check func(bool)
	check = func(bool) {
		if now, err := l.Renewed().Caller(ctx); fault.Is(err, fault.Unauthenticated) || err == nil && now != first {
			ended()
		} else {
			listener.Await(keyPollInterval, check)
		}
	}
	listener.Await(keyPollInterval, check)
	return first.Key ^ first.User, nil // A key has a limit of connections for each user, and never closes the user's own.
}
