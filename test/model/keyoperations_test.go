package model

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/kith/kith/test/kit"
)

// actingPercent is the share of a user's requests that a key sends for them.
const actingPercent = 20

var keyScopes = []string{"users", "act", "events", "moderate"}

func (r *run) createKey(scopes ...string) *apiKey {
	name := fmt.Sprint("run-", r.runs, "-key-", len(r.keys))
	k := &apiKey{name: name, token: opaque(r.world.Key(name, scopes...).Token), scopes: scopes}
	r.keys = append(r.keys, k)
	return k
}

// openKeys gives a run a key with every scope, and one key for each scope.
func (r *run) openKeys() {
	r.createKey(keyScopes...)
	for _, scope := range keyScopes {
		r.createKey(scope)
	}
}

func (r *run) revoke(k *apiKey) {
	r.story = append(r.story, k.name+" is revoked")
	if err := r.world.App().RevokeKey(r.test.Context(), k.name); err != nil {
		r.test.Fatal(err)
	}
	k.revoked = true
}

// maybeReplaceKey revokes a key that a server has just accepted, checks that it is refused from
// then on, and creates another with the same scopes.
func (r *run) maybeReplaceKey(s scene) {
	if !r.chance(2) {
		return
	}
	old := r.keyWith(pick(r, keyScopes))
	try := func() {
		r.send(request{old.alone(), readUser, kit.Vars{"id": s.other.key()}})
		r.send(request{r.acting(old, s.actor), readPost, kit.Vars{"id": s.post.key()}})
	}
	try()
	r.revoke(old)
	try()
	r.createKey(old.scopes...)
}

func (r *run) keyWith(scope string) *apiKey {
	return pick(r, where(r.keys, func(k *apiKey) bool { return !k.revoked && k.has(scope) }))
}

func (r *run) keyWithout(scope string) *apiKey {
	return pick(r, where(r.keys, func(k *apiKey) bool { return !k.revoked && !k.has(scope) }))
}

// byKey returns a request from a key alone, which has the scope that the document needs.
func (r *run) byKey(document string, vars kit.Vars) request {
	return request{r.keyWith(scopeOf[r.rootField(document).Name]).alone(), document, vars}
}

// acting returns the credentials of a key that names the user, by id or by external id.
func (r *run) acting(k *apiKey, u *user) *login {
	l := &login{user: u, key: k, token: k.token, actAs: u.key()}
	if u.externalID != "" && !u.gone && r.chance(50) {
		l.actAs = "external:" + url.PathEscape(u.externalID)
	}
	return l
}

func (r *run) actingFor(u *user) *login { return r.acting(r.keyWith("act"), u) }

// wrongCredentials returns credentials that are not the user's, and that most fields refuse.
func (r *run) wrongCredentials(u *user) *login {
	switch r.dice.IntN(10) {
	case 0, 1:
		return r.acting(r.keyWithout("act"), u)
	case 2: // The header with a user's token, or with none.
		return &login{user: u, actAs: u.key(), token: pick(r, []opaque{"", r.loginOf(r.bystander()).token})}
	case 3:
		k := r.keyWith("act")
		return &login{key: k, token: k.token, actAs: pick(r, []string{neverExisted(u.key()), "external:nobody"})}
	case 4:
		if absent := where(r.users, func(u *user) bool { return u.gone || u.suspended }); len(absent) > 0 {
			return r.actingFor(pick(r, absent))
		}
	}
	return pick(r, r.keys).alone()
}

// maybeMisuse sometimes gives a request the wrong credentials.
func (r *run) maybeMisuse(q request, s scene) request {
	switch name := r.rootField(q.document).Name; {
	case slices.Contains(signInFields, name):
		if r.chance(15) {
			q.by = pick(r, []*login{pick(r, r.keys).alone(), r.actingFor(r.bystander())})
		}
	case scopeOf[name] != "" && r.chance(15):
		q.by = pick(r, []*login{r.keyWithout(scopeOf[name]).alone(), r.acting(r.keyWith(scopeOf[name]), r.bystander()), r.loginOf(s.actor)})
	case r.chance(3):
		q.by = r.wrongCredentials(s.actor)
	}
	return q
}

// maybeReadWrongly sometimes makes one of the user's reads with the wrong credentials.
func (r *run) maybeReadWrongly(u *user, s scene) {
	if r.chance(25) {
		r.impostor = r.wrongCredentials(u)
		r.readSomething(u, s)
		r.impostor = nil
	}
}

// checkKeyAloneCannotSubscribe opens a subscription that any user could.
func (r *run) checkKeyAloneCannotSubscribe() {
	q := pick(r, r.subscriptions(r.keyWith("act").alone(), pick(r, r.posts), kit.Vars{}))
	live := r.client(q.by).Subscribe(q.document, q.vars)
	defer live.Close()
	got, _ := live.Wait()
	r.compare(q, forbidden, got)
}
