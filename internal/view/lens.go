package view

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

// Lens is one viewer's sight at one moment: of a query, of an event, or before or
// after a write. Each of its methods fails with UNAUTHENTICATED unless the token
// is live. What it returns keeps the lens, for the fields that are read later.
type Lens struct {
	gate *Gate
	// bearer is empty where the caller has put a token that needs no proof.
	bearer   string
	token    account.Token
	now      time.Time
	snapshot *cache.Snapshot
	admit    func(context.Context, id.ID) error

	shed     bool
	searches atomic.Int32
	// firstSeqs remembers the answers of firstSeq, by participant.
	firstSeqs sync.Map

	once sync.Once
	err  error
	// These are set once the viewer has signed in.
	viewer *model.User
	circle relation.Circle
}

// Lens returns the sight, from now on, of whoever holds the token.
func (g *Gate) Lens(bearer string) *Lens {
	return &Lens{gate: g, bearer: bearer, snapshot: g.cache.Snapshot(), now: g.now()}
}

// LensOf returns a user's sight for a caller who has their own proof.
func (g *Gate) LensOf(token account.Token) *Lens {
	l := g.Lens("")
	l.token = token
	return l
}

func (l *Lens) anonymous() bool { return l.bearer == "" && l.token.User == 0 }

func (l *Lens) looking() privacy.Viewer { return privacy.Viewer{ID: l.viewer.ID, Now: l.now} }

// Admitting has the lens ask admit about its viewer, once, when the token has been
// verified. If admit fails, so does the lens.
func (l *Lens) Admitting(admit func(ctx context.Context, viewer id.ID) error) *Lens {
	l.admit = admit
	return l
}

// Shedding has the lens leave out counts and recommendations, if asked to.
func (l *Lens) Shedding(shed bool) *Lens {
	l.shed = shed
	return l
}

func (l *Lens) unlessShed(count *int) *int {
	if l.shed {
		return nil
	}
	return count
}

// Renewed returns the same viewer's sight from now on.
func (l *Lens) Renewed() *Lens {
	if l.bearer == "" {
		return l.gate.LensOf(l.token)
	}
	return l.gate.Lens(l.bearer)
}

func (l *Lens) signIn(ctx context.Context) error { return l.signInWith(ctx, nil) }

// signInWith checks the token. alsoFetch names the keys that the caller will need
// next, given the user whom the token claims, so that they share the round trip.
func (l *Lens) signInWith(ctx context.Context, alsoFetch func(claimed id.ID) []cache.Key) error {
	if l.anonymous() {
		return fault.New(fault.Unauthenticated, `Sign in first: send the token from register or logIn as "Authorization: Bearer TOKEN".`)
	}
	l.once.Do(func() { l.err = l.verify(ctx, alsoFetch) })
	return l.err
}

// glance is signInWith for the roads that an operator may open. A reader without a token is
// then a user with no id and no relations.
func (l *Lens) glance(ctx context.Context, alsoFetch func(claimed id.ID) []cache.Key) error {
	if !l.anonymous() || !l.gate.open {
		return l.signInWith(ctx, alsoFetch)
	}
	l.once.Do(func() { l.viewer = &model.User{} })
	return nil
}

func (l *Lens) verify(ctx context.Context, alsoFetch func(id.ID) []cache.Key) (err error) {
	features := &l.gate.features
	if l.bearer != "" {
		if l.token, err = features.Accounts.Identify(ctx, l.snapshot, l.bearer); err != nil {
			return err
		}
	}
	user := l.token.User
	keys := []cache.Key{cache.Login.Of(l.token.Login), cache.User.Of(user), cache.Circle.Of(user), cache.Likes.Of(user), cache.Favorites.Of(user)}
	if alsoFetch != nil {
		keys = append(keys, alsoFetch(user)...)
	}
	l.snapshot.Peek(ctx, keys...)
	if l.viewer, err = features.Accounts.Verify(ctx, l.snapshot, l.token); err != nil {
		return err
	}
	if l.admit != nil {
		if err := l.admit(ctx, user); err != nil {
			return err
		}
	}
	l.snapshot.Prefetch(ctx, keys[1:]...) // One round trip mints all the versions that are missing.
	circle, err := features.Relations.Circles.One(ctx, l.snapshot, user)
	if err == nil {
		l.circle = *circle
	}
	return err
}

// fetching is signInWith's argument for keys that do not depend on the viewer.
func fetching(keys ...cache.Key) func(id.ID) []cache.Key {
	return func(id.ID) []cache.Key { return keys }
}
