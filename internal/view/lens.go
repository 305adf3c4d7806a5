package view

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// Lens is what one viewer may see at one moment: during a query, for one event, or before or
// after a write. Its methods fail with UNAUTHENTICATED unless the credential is valid. The
// results that it returns keep the lens, for the fields that are read later.
type Lens struct {
	gate *Gate
	// bearer is the token still to be verified. It is empty if the caller is known some other way.
	bearer    string
	caller    model.Principal
	snapshot  *cache.Snapshot
	admission *admission
	shed      bool
	searches  atomic.Int32
	// attached holds the state that other packages keep for this lens; see Attach.
	attached sync.Map

	once sync.Once
	err  error
	// viewer, and all facts but the time, are set by authenticate.
	viewer *model.User
	facts  privacy.Facts
}

// admission is an extra check of the viewer, such as a rate limit. It runs once, and a lens shares the outcome
// with all lenses renewed from it.
type admission struct {
	check func(ctx context.Context, viewer id.ID) error
	once  sync.Once
	err   error
}

func (a *admission) admit(ctx context.Context, viewer id.ID) error {
	if a == nil {
		return nil
	}
	a.once.Do(func() { a.err = a.check(ctx, viewer) })
	return a.err
}

// Lens returns a lens for the holder of the token. It sees every write that completed before this call.
func (g *Gate) Lens(bearer string) *Lens {
	return &Lens{gate: g, bearer: bearer, snapshot: g.cache.Snapshot(), facts: privacy.Facts{Now: g.now()}}
}

// LensOf returns a lens for a principal that the caller has authenticated without a bearer token.
func (g *Gate) LensOf(principal model.Principal) *Lens {
	l := g.Lens("")
	l.caller = principal
	return l
}

// Renewed returns a new lens for the same caller, which sees every write that completed before this call. It
// does not inherit WithShedding, because the overload may have ended long ago.
func (l *Lens) Renewed() *Lens {
	renewed := l.gate.Lens(l.bearer)
	renewed.admission = l.admission
	if l.bearer == "" {
		renewed.caller = l.caller
	}
	return renewed
}

// WithCheck makes the lens call check once, after the token has been verified. If check fails, this lens and
// all lenses renewed from it fail with the same error.
func (l *Lens) WithCheck(check func(ctx context.Context, viewer id.ID) error) *Lens {
	l.admission = &admission{check: check}
	return l
}

// WithShedding turns load shedding on or off. With it on, the lens returns null for like, comment and repost
// counts, and refuses to compute recommendations.
func (l *Lens) WithShedding(shed bool) *Lens {
	l.shed = shed
	return l
}

func (l *Lens) unlessShed(count *int) *int {
	if l.shed {
		return nil
	}
	return count
}

func (l *Lens) anonymous() bool { return l.bearer == "" && l.caller.Credential == model.Anonymous }

func (l *Lens) authenticate(ctx context.Context) error { return l.authenticateWith(ctx, nil) }

// authenticateWith verifies the credential and loads the viewer's privacy facts. alsoFetch, which may be nil,
// returns cache keys that the caller will need next, so that they share the round trip. Its argument is the
// user named in the token, who is not verified yet.
func (l *Lens) authenticateWith(ctx context.Context, alsoFetch func(claimed id.ID) []cache.Key) error {
	if l.anonymous() {
		return fault.New(fault.Unauthenticated, `Sign in first: send the token from register or logIn as "Authorization: Bearer TOKEN".`)
	}
	l.once.Do(func() { l.err = l.verify(ctx, alsoFetch) })
	return l.err
}

// authenticateOptional also lets a caller without a token in, under --anonymous-read. That
// reader is a user with no id and no relations.
func (l *Lens) authenticateOptional(ctx context.Context, alsoFetch func(claimed id.ID) []cache.Key) error {
	if !l.anonymous() || !l.gate.anonymousRead {
		return l.authenticateWith(ctx, alsoFetch)
	}
	l.once.Do(func() { l.viewer = &model.User{} })
	return nil
}

func (l *Lens) verify(ctx context.Context, alsoFetch func(id.ID) []cache.Key) (err error) {
	features := &l.gate.features
	token := account.TokenFor(l.caller)
	if l.bearer != "" {
		if token, err = features.Accounts.Identify(ctx, l.snapshot, l.bearer); err != nil {
			return err
		}
		l.caller = token.Principal
	}
	user := token.User
	keys := []cache.Key{cache.Login.Of(token.Login), cache.User.Of(user), cache.Circle.Of(user), cache.Likes.Of(user), cache.Favorites.Of(user)}
	if alsoFetch != nil {
		keys = append(keys, alsoFetch(user)...)
	}
	l.snapshot.Peek(ctx, keys...)
	if l.viewer, err = features.Accounts.Verify(ctx, l.snapshot, token); err != nil {
		return err
	}
	if err := l.admission.admit(ctx, user); err != nil {
		return err
	}
	l.snapshot.Prefetch(ctx, keys[1:]...) // One round trip creates all the versions that are missing.
	circle, err := features.Relations.Circles.One(ctx, l.snapshot, user)
	if err == nil {
		l.facts.Viewer, l.facts.Circle = user, *circle
	}
	return err
}

// fetching builds an alsoFetch argument from keys that do not depend on the viewer.
func fetching(keys ...cache.Key) func(id.ID) []cache.Key {
	return func(id.ID) []cache.Key { return keys }
}
