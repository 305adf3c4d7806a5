package model

import (
	"slices"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

const maxBadges = 10

func (n *network) userKnownAs(externalID string) *user {
	return first(n.users, func(u *user) bool { return u.externalID == externalID && !u.gone })
}

func (n *network) postKnownAs(externalID string) *post {
	return first(n.posts, func(p *post) bool { return p.externalID == externalID && !p.author.gone && !n.isErased(p) })
}

// upsertUser carries out one item of upsertUsers.
func (v *viewer) upsertUser(input gjson.Result) value {
	externalID, handle := input.Get("externalId").Str, input.Get("handle").Str
	u, refused := v.upsertTarget(input)
	switch owner := v.named(handle); {
	case refused != nil:
		return refused
	case len(input.Get("badges").Array()) > maxBadges:
		return limitExceeded
	case handle != "" && !validHandle(handle):
		return badInput
	case handle != "" && owner != nil && owner != u:
		return conflict
	case u == nil:
		u = v.addUser("", "", "")
	}
	u.externalID = externalID
	if handle != "" {
		u.handle = handle
	}
	if badges := input.Get("badges"); badges.Exists() {
		u.badges = kit.Strings(badges)
	}
	u.setProfile(input)
	v.as(u).setPrivate(input.Get("isPrivate"))
	return v.user(u)
}

// upsertTarget returns the account that an item changes, or nil if the item makes a new one.
func (n *network) upsertTarget(input gjson.Result) (*user, value) {
	id := input.Get("id")
	known, named := n.userKnownAs(input.Get("externalId").Str), lookUp(n.users, id.Str)
	switch {
	case !id.Exists():
		return known, nil
	case named == nil || named.gone:
		return nil, notFound
	case named.admin:
		return nil, forbidden
	case named != known && (known != nil || named.externalID != ""):
		return nil, conflict
	default:
		return named, nil
	}
}

func (v *viewer) createLogin(u *user) value {
	switch {
	case u == nil || u.gone:
		return notFound
	case u.admin:
		return forbidden
	case u.suspended:
		return forbidden
	}
	v.log("login.created", u.key(), nil, gjson.Result{})
	started := v.startLogin(u)
	v.logins[len(v.logins)-1].madeByKey = true
	return started
}

func (v *viewer) deleteUser(u *user) value {
	switch {
	case u == nil:
		return notFound
	case u.admin:
		return forbidden
	case !u.gone:
		u.gone, u.goneHour = true, v.hours
		v.log("user.deleted", u.key(), nil, gjson.Result{})
	}
	v.endLogins(u, nil)
	return &u.id
}

// externalIDs returns the ids that a run gives to its users, and also to its posts. Some differ
// only in what a database's collation may ignore, and one needs escaping in a header.
func (r *run) externalIDs() []string {
	return mapped([]string{"a", "A", "a ", "á", "b/é%2F+:", "c", "d", "e"}, r.handle)
}

// freeExternalID usually returns an id that no user has. It may be that of an erased one.
func (r *run) freeExternalID() string {
	return prefer(r, r.externalIDs(), func(id string) bool { return r.userKnownAs(id) == nil })
}

// drawUpsert draws several items. The rules do not say in which order they apply, so only one
// item may make an account, take a handle or name an `id`, and no two change the same account.
func (r *run) drawUpsert(s *scene) request {
	lead := r.upsertInput(pick(r, []string{r.freeExternalID(), pick(r, r.externalIDs())}))
	if r.chance(60) || len(r.activeUsers()) > initialUsers {
		isLinked := r.chance(35) // Such an account keeps the external id that it has.
		s.other = prefer(r, r.users, func(u *user) bool { return (u.externalID != "") == isLinked })
		lead["id"] = r.target(s.other.key())
	}
	// The rules do not say which of two faults an item is refused for, so no item has two.
	_, refused := r.upsertTarget(gjson.Parse(encode(lead)))
	if refused != nil && refused != conflict {
		lead["externalId"] = r.handle("unused")
	}
	if refused == nil && r.chance(50) {
		lead["handle"] = pick(r, []value{r.anyHandle(), r.anyHandle(), r.anyHandle(), "not a handle", nil})
	}
	items := []kit.Vars{lead}
	for _, u := range some(r, r.users) {
		if u.externalID != "" && u.externalID != lead["externalId"] && !u.gone {
			items, s.other = append(items, r.upsertInput(u.externalID)), u
		}
	}
	r.dice.Shuffle(len(items), func(a, b int) { items[a], items[b] = items[b], items[a] })
	if last := items[len(items)-1]; last["id"] == nil && last["handle"] == nil && r.chance(20) {
		last["badges"] = mapped(make([]int, maxBadges+1), func(int) string { return r.newKey() })
	}
	return r.byKey(upsertUsers, kit.Vars{"users": items})
}

func (r *run) upsertInput(externalID string) kit.Vars {
	input := kit.Vars{"externalId": externalID}
	choices := map[string][]value{
		"displayName": {r.text(), nil},
		"bio":         {r.text(), nil},
		"isPrivate":   {true, false, false, false, nil},
		"badges":      {some(r, []string{"verified", "coach", "教练"}), []string{"verified"}, nil},
		"custom":      {r.anyCustom()},
	}
	for _, name := range some(r, []string{"displayName", "bio", "isPrivate", "badges", "custom"}) {
		input[name] = pick(r, choices[name])
	}
	return input
}

func (r *run) drawCreateLogin(*scene) request {
	of := pick(r, []*user{pick(r, r.users), pick(r, r.users), r.bystander()})
	return r.byKey(createLogin, kit.Vars{"id": r.target(of.key())})
}

// drawDeleteUser deletes an active user only while enough others remain.
func (r *run) drawDeleteUser(s *scene) request {
	candidates := where(r.users, func(u *user) bool {
		return len(r.activeUsers()) >= initialUsers || !slices.Contains(r.activeUsers(), u)
	})
	vars := kit.Vars{"id": r.target(prefer(r, candidates, func(u *user) bool { return u.gone || u == s.post.author }).key())}
	if r.chance(30) {
		return r.by(r.bystander(), deleteUser, vars)
	}
	return r.byKey(deleteUser, vars)
}

// drawExternalPost draws a post with an external id, which is often one that is in use. It has no
// idempotency key, because the rules do not say which of the two decides a retry.
func (r *run) drawExternalPost(s *scene) request {
	input := r.postInput(pick(r, []string{"PUBLIC", pick(r, audiences)}))
	input["text"], input["externalId"] = r.prose(), pick(r, r.externalIDs())
	delete(input, "idempotencyKey")
	if p := prefer(r, r.posts, func(p *post) bool { return p.externalID != "" }); p.externalID != "" && r.chance(35) {
		s.post, input["externalId"] = p, p.externalID
		r.actAsAuthor(s)
		if r.chance(35) {
			r.send(r.by(s.actor, onID("deletePost", ""), kit.Vars{"id": r.target(p.key())}))
		}
	}
	q := r.by(s.actor, createPost, kit.Vars{"input": input})
	if r.chance(85) {
		q.by = r.actingFor(s.actor)
	}
	return q
}

// readByExternalID looks up a user and a post as the user, as the admin or through a key.
func (r *run) readByExternalID(u *user) {
	for _, document := range []string{readUser, readPost} {
		q := r.by(pick(r, []*user{u, u, r.bystander()}), document, kit.Vars{"externalId": prefer(r, r.externalIDs(), func(id string) bool {
			return document == readUser && r.userKnownAs(id) != nil || document == readPost && r.postKnownAs(id) != nil
		})})
		if r.chance(30) {
			q.by = pick(r, []*login{r.actingFor(u), pick(r, r.keys).alone(), nil})
		}
		r.send(q)
	}
}
