package view

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/apikey"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// Lens is what one viewer may see at one moment: during a query, for one event, or before or
// after a write. Its methods fail with UNAUTHENTICATED unless the credential is valid. The
// results that it returns keep the lens, for the fields that are read later.
type Lens struct {
	gate *Gate
	// bearer is the token still to be verified. It is empty if the caller is known some other way.
	bearer string
	// actAs names the user for whom a key acts, as its header does.
	actAs     string
	caller    model.Principal
	snapshot  *cache.Snapshot
	admission *admission
	shed      bool
	searches  atomic.Int32
	// attached holds the state that other packages keep for this lens; see Attach.
	attached sync.Map
	// joined holds the viewer's memberships once they are loaded. A request that meets no community does without.
	joined atomic.Pointer[model.Memberships]

	once sync.Once
	err  error
	// viewer, and all facts but the time, are set by authenticate.
	viewer *model.User
	facts  privacy.Facts
}

// admission is an extra check of the caller, such as a rate limit. It runs once, and a lens shares the outcome
// with all lenses renewed from it.
type admission struct {
	check func(ctx context.Context, caller model.Principal) error
	once  sync.Once
	err   error
}

func (a *admission) admit(ctx context.Context, caller model.Principal) error {
	if a == nil {
		return nil
	}
	a.once.Do(func() { a.err = a.check(ctx, caller) })
	return a.err
}

// Lens returns a lens for the holder of the token. It sees every write that completed before this call.
func (g *Gate) Lens(bearer string) *Lens {
	return &Lens{gate: g, bearer: bearer, snapshot: g.cache.Snapshot(), facts: privacy.Facts{Now: g.now(), AllExternalIDs: g.showExternalIDs}}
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
	renewed.actAs, renewed.admission = l.actAs, l.admission
	if l.bearer == "" {
		renewed.caller = l.caller
	}
	return renewed
}

// WithCheck makes the lens call check once, after the token has been verified. If check fails, this lens and
// all lenses renewed from it fail with the same error.
func (l *Lens) WithCheck(check func(ctx context.Context, caller model.Principal) error) *Lens {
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

func (l *Lens) anonymous() bool {
	return l.bearer == "" && l.actAs == "" && l.caller.Credential == model.Anonymous
}

func (l *Lens) authenticate(ctx context.Context) error { return l.authenticateWith(ctx, nil) }

// authenticateWith verifies the credential and loads the viewer's privacy facts. alsoFetch, which may be nil,
// returns cache keys that the caller will need next, so that they share the round trip. Its argument is the
// user named in the token, who is not verified yet.
func (l *Lens) authenticateWith(ctx context.Context, alsoFetch func(claimed id.ID) []cache.Key) error {
	err := l.authenticateAny(ctx, alsoFetch)
	if err == nil && l.caller.IsKeyAlone() {
		return errKeyAlone()
	}
	return err
}

// authenticateAny is authenticateWith that also accepts a key alone.
func (l *Lens) authenticateAny(ctx context.Context, alsoFetch func(claimed id.ID) []cache.Key) error {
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

// authenticateForUsers is authenticateOptional that also accepts a key alone, which may look users up.
func (l *Lens) authenticateForUsers(ctx context.Context, alsoFetch func(claimed id.ID) []cache.Key) error {
	if l.anonymous() {
		return l.authenticateOptional(ctx, alsoFetch)
	}
	return l.authenticateAny(ctx, alsoFetch)
}

func (l *Lens) verify(ctx context.Context, alsoFetch func(id.ID) []cache.Key) (err error) {
	if key, isKey := apikey.Parse(l.bearer); isKey {
		return l.verifyKey(ctx, key, alsoFetch)
	}
	if l.actAs != "" {
		return errNeedsActingKey()
	}
	accounts := l.gate.features.Accounts
	token := account.TokenFor(l.caller)
	if l.bearer != "" {
		if token, err = accounts.Identify(ctx, l.snapshot, l.bearer); err != nil {
			return err
		}
		l.caller = token.Principal
	}
	keys := append(viewerKeys(token.User, alsoFetch), cache.Login.Of(token.Login))
	l.snapshot.Peek(ctx, keys...)
	if l.viewer, err = accounts.Verify(ctx, l.snapshot, token); err != nil {
		return err
	}
	if err := l.admission.admit(ctx, l.caller); err != nil {
		return err
	}
	l.facts.AllExternalIDs = l.facts.AllExternalIDs || l.viewer.IsAdmin
	return l.loadFacts(ctx, keys[:len(keys)-1])
}

// viewerKeys returns the cache keys that most requests of a user need, and those of alsoFetch.
func viewerKeys(user id.ID, alsoFetch func(id.ID) []cache.Key) []cache.Key {
	keys := append(make([]cache.Key, 0, 12), cache.User.Of(user), cache.Circle.Of(user), cache.Likes.Of(user), cache.Favorites.Of(user))
	if alsoFetch != nil {
		keys = append(keys, alsoFetch(user)...)
	}
	return keys
}

// loadFacts loads what the privacy rules need to know of the verified viewer.
func (l *Lens) loadFacts(ctx context.Context, keys []cache.Key) error {
	if l.caller.Credential != model.ByOperator {
		l.gate.features.Activity.Seen(l.viewer.ID, l.facts.Now)
	}
	l.snapshot.Prefetch(ctx, keys...) // One round trip creates all the versions that are missing.
	circle, err := l.gate.features.Relations.Circles.One(ctx, l.snapshot, l.viewer.ID)
	if err == nil {
		l.facts.Viewer, l.facts.Circle = l.viewer.ID, *circle
	}
	return err
}

// fetching builds an alsoFetch argument from keys that do not depend on the viewer.
func fetching(keys ...cache.Key) func(id.ID) []cache.Key {
	return func(id.ID) []cache.Key { return keys }
}
