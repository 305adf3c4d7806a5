package model

import (
	"slices"
	"strings"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

const (
	accountAlone  = `id handle externalId isAdmin isSuspended suspensionReason suspendedUntil`
	entryInFull   = `{ id action by byKind byId subjectId ownerId ownerExternalId until reason }`
	accountInFull = `{ ` + accountAlone + ` balance history(first: 100) { nodes ` + entryInFull + ` }
		reports(first: 100) { nodes { id text action resolvedBy } } publicPosts(first: 100) { nodes { id text } } }`

	removeContent = `mutation($id: ID!, $reason: String!) { removeContent(id: $id, reason: $reason) }`
	endLogins     = `mutation($id: ID!, $reason: String) { endLogins(userId: $id, reason: $reason) { ` + accountAlone + ` } }`
	setAdmin      = `mutation($id: ID!, $isAdmin: Boolean!) { setAdmin(userId: $id, isAdmin: $isAdmin) { ` + accountAlone + ` } }`
	revokeKey     = `mutation($name: String!) { revokeKey(name: $name) }`
	replayEvents  = `mutation { replayEvents }`
	retryWebhooks = `mutation { retryWebhooks }`

	readAccount = `query($id: ID, $handle: String, $phone: String, $externalId: String) {
		admin { account(id: $id, handle: $handle, phone: $phone, externalId: $externalId) ` + accountInFull + ` } }`
	readKeys     = `{ admin { keys { id name scopes } } }`
	readPostText = `query($id: ID!) { post(id: $id) { id text author { id } } }`
	readNodeText = `query($id: ID!) { node(id: $id) { ... on Post { id text } } }`
)

// adminList is one of the lists of Admin. vars declares the variables in args, and both end with a comma.
func adminList(name, vars, args, node string) list {
	return list{path: "data.admin." + name, document: `query(` + vars + forwardVars + `) { admin { ` + name + `(` + args + forwardArgs + `) ` + connection(node) + ` } }`}
}

var (
	accountList      = adminList("accounts", `$search: String, $suspended: Boolean,`, `search: $search, suspended: $suspended,`, `{ `+accountAlone+` }`)
	auditList        = adminList("auditLog", `$subject: ID, $by: String,`, `subjectId: $subject, by: $by,`, entryInFull)
	allCommunityList = adminList("communities", `$search: String,`, `search: $search,`, `{ id name description access memberCount owner { id } }`)
	// A group has no id.
	queueList = list{path: "data.admin.reportQueue", document: strings.Replace(
		adminList("reportQueue", "", "", `{ subjectId reportCount author { id } reports(first: 100) { nodes { id text } } }`).document, "nodes { id } pageInfo", "nodes { subjectId } pageInfo", 1)}
	noticeList = list{path: "data.viewer.notices", document: `query(` + forwardVars + `) {
		viewer { notices(` + forwardArgs + `) ` + connection(`{ id action reason subjectId until }`) + ` } }`}
)

// drawModeration draws a report, or an admin's action. The action usually comes from the bystander,
// who is the run's admin, or from a key, and sometimes from a user who is not an admin.
func (r *run) drawModeration(s *scene) request {
	admin, roll := r.bystander(), r.dice.IntN(13)
	if r.chance(10) {
		admin = s.actor
	}
	moderate := func(document string, vars kit.Vars) request {
		if r.chance(35) {
			return r.byKey(document, vars)
		}
		return r.by(admin, document, vars)
	}
	crowded := len(r.activeUsers()) >= initialUsers
	switch {
	case roll < 3 && len(r.reports) > 0:
		actions := []string{"DISMISS", "REMOVE_CONTENT"}
		if crowded {
			actions = append(actions, "SUSPEND_AUTHOR")
		}
		shared := prefer(r, r.reports, func(e *report) bool { return e.isOpen() && (len(r.openReportsOf(e.subject)) > 1 || r.chance(50)) })
		return moderate(resolveReport, kit.Vars{"id": shared.key(), "action": pick(r, actions), "reason": r.anyReason(), "earlier": r.chance(50)})
	case roll == 12:
		return moderate(endLogins, kit.Vars{"id": r.target(pick(r, r.users).key()), "reason": r.anyReason()})
	case roll >= 10:
		return moderate(removeContent, kit.Vars{"id": r.target(r.anyContent()), "reason": r.text()})
	case roll >= 7:
		u := prefer(r, r.users[1:], func(u *user) bool { return u.suspended || crowded && u == s.post.author })
		vars := kit.Vars{"id": u.key(), "suspended": crowded && !u.suspended || u.suspended && r.chance(30), "reason": r.anyReason()}
		if vars["suspended"] == true && r.chance(40) {
			vars["until"] = "2090-01-01T00:00:00.000Z" // A scenario test waits for the end of one.
		}
		return moderate(setSuspended, vars)
	case roll == 6 && len(r.reports) > 0:
		return r.by(s.other, makeReport, kit.Vars{"id": pick(r, r.reports).subject})
	default:
		if illustrated := first(r.posts, func(p *post) bool {
			return len(p.files) > 0 && p.author != r.bystander() && r.as(s.actor).seesPost(p)
		}); illustrated != nil {
			s.post = illustrated
		}
		s.other = s.post.author
		return r.by(s.actor, makeReport, kit.Vars{"id": pick(r, slices.Concat([]string{s.post.key(), s.other.key()}, ids(where(r.comments, func(c *comment) bool {
			return c.post == s.post && c.author != r.bystander()
		}))))})
	}
}

// dismissLeftovers resolves all reports, and deletes all keys and webhooks. The runs of a world share those lists, and
// the next run expects them to be empty.
func (r *run) dismissLeftovers() {
	for _, db := range r.world.App().Shards.All() {
		kit.Must(db.Report.Update().SetResolved(true).Save(r.test.Context()))
		kit.Must(db.APIKey.Delete().Exec(r.test.Context()))
		kit.Must(db.Webhook.Delete().Exec(r.test.Context()))
	}
}

func (r *run) anyReason() value { return pick(r, []value{nil, "spam", r.text()}) }

// anyContent returns the id of a post, comment, message or community, often of one that has been reported.
func (r *run) anyContent() string {
	all := slices.Concat(ids(where(r.posts, func(p *post) bool { return p.author != r.bystander() })), ids(r.messages()),
		ids(where(r.comments, func(c *comment) bool { return !r.isCommentErased(c) })))
	if r.chance(10) {
		all = append(all, ids(r.communities)...)
	}
	return prefer(r, all, func(subject string) bool { return len(r.openReportsOf(subject)) > 0 || r.chance(10) })
}

// readAsOfficial reads what the console shows, as the admin, through a key, and as a user who may not.
func (r *run) readAsOfficial() {
	admin := r.bystander()
	for _, u := range r.users {
		r.send(r.by(admin, readAccount, pick(r, []kit.Vars{{"id": u.key()}, {"handle": r.spelling(u.handle)}})))
		r.walk(admin, auditList, kit.Vars{"subject": u.key()})
	}
	for _, vars := range []kit.Vars{{"id": pick(r, r.users).key()}, {"phone": r.anyPhone()}, {"externalId": pick(r, r.externalIDs())}} {
		r.send(r.maybeMisuse(r.byKey(readAccount, vars), r.scene()))
	}
	for _, search := range []string{r.handle(""), r.spelling(r.handle("d")), pick(r, r.users).key(), r.anyPhone(), r.externalIDs()[4]} {
		r.walk(admin, accountList, kit.Vars{"search": search, "suspended": pick(r, []value{nil, true, false})})
	}
	for _, by := range append(mapped(r.keys, func(k *apiKey) string { return k.name }), r.spelling(admin.handle)) {
		r.walk(admin, auditList, kit.Vars{"by": by})
	}
	for _, c := range r.communities {
		r.walk(admin, allCommunityList, kit.Vars{"search": c.key()})
	}
	r.walk(admin, queueList, kit.Vars{})
	r.walk(admin, reportList, kit.Vars{})
	for _, document := range []string{queueList.document, reportList.document, readKeys} {
		r.send(r.byKey(document, nil))
		r.send(r.by(pick(r, r.activeUsers()), document, nil))
	}
	r.send(r.by(admin, readKeys, nil))
}

// checkBlockedAdmin has a user block the admin, who then tries each of that user's posts.
func (r *run) checkBlockedAdmin() {
	admin, blocker := r.loginOf(r.bystander()), prefer(r, r.activeUsers(), func(u *user) bool {
		return slices.ContainsFunc(r.posts, func(p *post) bool { return p.author == u && r.strangerSees(p) })
	})
	r.settle(request{r.loginOf(blocker), onUser("block"), kit.Vars{"id": admin.user.key()}})
	for _, p := range where(r.posts, func(p *post) bool { return p.author == blocker }) {
		vars := kit.Vars{"id": p.key()}
		for _, document := range []string{readPostText, readNodeText, onID("likePost", "{ id }"), makeReport} {
			r.settle(request{admin, document, vars})
		}
		r.send(request{r.actingFor(admin.user), readPostText, vars})
	}
	r.settle(request{admin, makeReport, kit.Vars{"id": blocker.key()}})
	r.send(request{admin, readAccount, kit.Vars{"id": blocker.key()}})
	r.settle(request{r.loginOf(blocker), onUser("unblock"), kit.Vars{"id": admin.user.key()}})
}

// checkRoles makes a second admin for a moment. Nobody else may do that.
func (r *run) checkRoles() {
	admin, deputy := r.loginOf(r.bystander()), r.loginOf(pick(r, r.activeUsers()))
	for _, isAdmin := range []bool{true, false} {
		for _, by := range []*login{r.keyWith("moderate").alone(), r.actingFor(admin.user), deputy, admin} {
			r.settle(request{by, setAdmin, kit.Vars{"id": deputy.user.key(), "isAdmin": isAdmin}})
		}
		r.send(request{deputy, readKeys, nil})
	}
	if r.loginOf(deputy.user) == nil {
		r.signIn(deputy.user)
	}
	r.settle(request{admin, revokeKey, kit.Vars{"name": r.createKey("events").name}})
}

// checkJobs stores a parked event that does nothing and a failing webhook, since the servers here make neither.
func (r *run) checkJobs() {
	ctx, app := r.test.Context(), r.world.App()
	failed := kit.Must(app.Shards.NewID(ctx, 0))
	kit.Must(app.Shards.For(0).CreateNew(ctx, &ent.Event{ID: failed, Parked: true}))
	kit.Must(app.Shards.For(0).CreateNew(ctx, &ent.Webhook{ID: failed, Payload: []byte("{}"), Attempts: 1}))
	for _, isWebhook := range []bool{false, true} {
		r.jobs = append(r.jobs, &job{entity{id: opaque(id.Job.Of(failed).String()), born: r.tick()}, isWebhook})
	}
	for _, document := range []string{retryWebhooks, replayEvents} {
		r.send(r.by(pick(r, r.activeUsers()), document, nil))
		r.walk(r.bystander(), adminList("parkedEvents", "", "", "{ id }"), kit.Vars{})
		r.walk(r.bystander(), adminList("failingWebhooks", "", "", "{ id }"), kit.Vars{})
		r.send(r.byKey(document, nil))
	}
	r.walk(r.bystander(), adminList("parkedEvents", "", "", "{ id }"), kit.Vars{})
}
