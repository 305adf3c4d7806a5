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
	awaitEnd(listener, func() time.Duration { return s.untilNextCheck(token) }, func(gap bool) bool { return s.hasEnded(ctx, token, gap) }, ended)
	return token.User, nil
}

// awaitEnd asks hasEnded after each signal, and after each wait without one. Once that reports true, it calls ended.
func awaitEnd(listener *pubsub.Listener, wait func() time.Duration, hasEnded func(afterGap bool) bool, ended func()) {
	listener.Await(wait(), func(gap bool) {
		if hasEnded(gap) {
			ended()
		} else {
			awaitEnd(listener, wait, hasEnded, ended)
		}
	})
}

func (s *Streams) untilNextCheck(token account.Token) time.Duration {
	if token.Expires.IsZero() {
		return s.features.Accounts.TouchInterval()
	}
	return token.Expires.Sub(s.now())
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
	awaitEnd(listener, func() time.Duration { return keyPollInterval }, func(bool) bool {
		now, err := l.Renewed().Caller(ctx)
		return fault.Is(err, fault.Unauthenticated) || err == nil && now != first
	}, ended)
	return first.Key ^ first.User, nil // A key has a limit of connections for each user, and never closes the user's own.
}
