package test

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
)

const (
	removeContent = `mutation($id: ID!, $reason: String! = "against the rules") { removeContent(id: $id, reason: $reason) }`
	suspendUntil  = `mutation($id: ID!, $reason: String, $until: DateTime) { setSuspended(userId: $id, suspended: true, reason: $reason, until: $until) { id } }`
	resolveReport = `mutation($id: ID!, $action: ReportAction!, $earlier: Boolean! = false) {
		resolveReport(id: $id, action: $action, includeEarlier: $earlier) { action text resolvedBy media { id } } }`
)

func reportOf(by *kit.User, subject string) string {
	return by.Must(makeReport, kit.Vars{"id": subject, "reason": "spam"}).Get("report").Str
}

// auditLog returns the entries as "ACTION by WHO", latest first.
func auditLog(mod *kit.User, filter kit.Vars) (lines []string) {
	const query = `query($subject: ID, $by: String) { admin { auditLog(subjectId: $subject, by: $by, first: 100) { nodes { action by } } } }`
	for _, entry := range mod.Must(query, filter).Get("admin.auditLog.nodes").Array() {
		lines = append(lines, entry.Get("action").Str+" by "+entry.Get("by").Str)
	}
	return lines
}

func queueOf(mod *kit.User) string {
	return mod.Must(`{ admin { reportQueue { nodes { reportCount author { handle } reports(first: 1) { nodes { text } } } } } }`, nil).
		Get("admin.reportQueue.nodes.#.[author.handle,reportCount,reports.nodes.0.text]").Raw
}

// administrativeFields returns the root fields whose description speaks of admins.
func administrativeFields() (names []string) {
	schema := kit.Schema()
	for _, field := range slices.Concat(schema.Query.Fields, schema.Mutation.Fields, schema.Subscription.Fields) {
		if strings.Contains(field.Description, "admin") {
			names = append(names, field.Name)
		}
	}
	return slices.Sorted(slices.Values(names))
}

func TestEveryAdministrativeFieldRefusesOthersAndEveryChangeIsLogged(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, bob, cat := admin(t, w), w.User("ann"), w.User("bob"), w.User("cat")
		scopes := []string{"users", "act", "events", "moderate"}
		allPowers := w.Key("all", scopes...)
		w.Key("old", "events")
		// scope is empty where no key is allowed, and action is empty for a query.
		fields := map[string]struct{ scope, action, document string }{
			"admin":         {"moderate", "", `{ admin { __typename } }`},
			"reports":       {"moderate", "", `{ reports { __typename } }`},
			"resolveReport": {"moderate", "report.resolved", fmt.Sprintf(`mutation { resolveReport(id: %q, action: DISMISS) { id } }`, reportOf(bob, ann.Post("one")))},
			"removeContent": {"moderate", "post.removed", fmt.Sprintf(`mutation { removeContent(id: %q, reason: "spam") }`, ann.Post("two"))},
			"setSuspended":  {"moderate", "user.suspended", fmt.Sprintf(`mutation { setSuspended(userId: %q, suspended: true) { id } }`, bob.ID)},
			"endLogins":     {"moderate", "logins.ended", fmt.Sprintf(`mutation { endLogins(userId: %q) { id } }`, bob.ID)},
			"replayEvents":  {"moderate", "events.replayed", `mutation { replayEvents }`},
			"retryWebhooks": {"moderate", "webhooks.retried", `mutation { retryWebhooks }`},
			"createLogin":   {"users", "login.created", fmt.Sprintf(`mutation { createLogin(userId: %q) { token } }`, ann.ID)},
			"deleteUser":    {"users", "user.deleted", fmt.Sprintf(`mutation { deleteUser(userId: %q) }`, cat.ID)},
			"setAdmin":      {"", "admin.granted", fmt.Sprintf(`mutation { setAdmin(userId: %q, isAdmin: true) { id } }`, bob.ID)},
			"revokeKey":     {"", "key.revoked", `mutation { revokeKey(name: "old") }`},
			"adjustWallet":  {"", "wallet.adjusted", fmt.Sprintf(`mutation { adjustWallet(userId: %q, amount: "5", idempotencyKey: "k") { id } }`, ann.ID)},
		}
		kit.Equal(t, "the fields of this test", slices.Sorted(maps.Keys(fields)), administrativeFields())
		for _, name := range administrativeFields() {
			field := fields[name]
			lacking := w.Key("without-"+name, slices.DeleteFunc(slices.Clone(scopes), func(scope string) bool { return scope == field.scope })...)
			before := auditLog(mod, nil)
			for _, refused := range []*kit.User{ann, lacking, allPowers.For(mod)} {
				refused.Fails("FORBIDDEN", field.document, nil)
			}
			w.Client("").Fails("UNAUTHENTICATED", field.document, nil)
			official := mod
			if field.scope == "users" {
				official = allPowers
			}
			official.Must(field.document, nil)
			if field.action != "" {
				before = slices.Insert(before, 0, field.action+" by "+official.Handle)
			}
			kit.Equal(t, "the log after "+name, auditLog(mod, nil), before)
		}
		for _, selection := range []string{`keys { id }`, `account(handle: "ann") { balance }`, `account(handle: "ann") { publicPosts { nodes { id } } }`} {
			allPowers.Fails("FORBIDDEN", `{ admin { `+selection+` } }`, nil)
		}
		w.CheckIsClean()
	})
}

func TestBlockingAnAdminHidesNothingPublicAndShowsNothingPrivate(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, bob := admin(t, w), w.User("ann"), w.User("bob")
		mod.Befriend(ann)
		public, forFriends := ann.Post("public"), ann.PostTo("FRIENDS", "for friends")
		bob.Comment(public, "a comment")
		ann.Relate("block", mod)
		kit.Equal(t, "the public post", mod.Read(public, "{ text comments { nodes { text } } }").Raw, `{"text":"public","comments":{"nodes":[{"text":"a comment"}]}}`)
		kit.Equal(t, "the other", mod.Read(forFriends, "{ text }").Raw, "null")
		kit.Equal(t, "the account", mod.Must(`{ admin { account(handle: "@ANN") { publicPosts { nodes { text } } } } }`, nil).Get("admin.account.publicPosts.nodes").Raw, `[{"text":"public"}]`)
		mod.Fails("NOT_FOUND", `mutation($id: ID!) { addComment(input: {postId: $id, text: "gotcha"}) { id } }`, kit.Vars{"id": public})
		reportOf(mod, public)
		reportOf(mod, ann.ID)
		kit.Equal(t, "the queue", queueOf(mod), `[["ann",1,"public"],["ann",1,"ann\nann"]]`)

		mod.Must(removeContent, kit.Vars{"id": forFriends})
		kit.Equal(t, "removed unseen", ann.Read(forFriends, "{ text }").Raw, "null")
		ann.SetPrivacy("isPrivate", true)
		kit.Equal(t, "once private", mod.Read(public, "{ text }").Raw, "null")
	})
}

func TestRemovalResolvesEveryReportAndTellsTheOwnerOnce(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann := admin(t, w), w.User("ann")
		post, other := ann.Post("spam"), ann.Post("fine")
		var reports, onOther []string
		for n := range 5 {
			reader := w.User(fmt.Sprint("reader", n))
			reports, onOther = append(reports, reportOf(reader, post)), append(onOther, reportOf(reader, other))
		}
		kit.Equal(t, "at first", queueOf(mod), `[["ann",5,"spam"],["ann",5,"fine"]]`)
		mod.Must(resolveReport, kit.Vars{"id": reports[2], "action": "REMOVE_CONTENT"})
		mod.Must(resolveReport, kit.Vars{"id": onOther[2], "action": "DISMISS", "earlier": true})
		kit.Equal(t, "afterwards", queueOf(mod), `[["ann",2,"fine"]]`)
		kit.Equal(t, "another of the five", mod.Must(resolveReport, kit.Vars{"id": reports[4], "action": "REMOVE_CONTENT"}).Get("resolveReport.resolvedBy").Str, "admin")

		club, comment, message := ann.Found("SECRET"), ann.Comment(other, "rude"), ann.Say(ann.Group(), "rude")
		ann.With("deletePost", other, "")
		for _, content := range []string{post, comment, message, club, other, other} {
			mod.Must(removeContent, kit.Vars{"id": content})
		}
		ann.Fails("NOT_FOUND", `mutation($id: ID!) { restorePost(id: $id) { id } }`, kit.Vars{"id": other})
		kit.Equal(t, "at last", queueOf(mod), `[]`)
		notices := ann.Must(`{ viewer { notices { nodes { action reason subjectId } } } }`, nil).Get("viewer.notices.nodes")
		kit.Equal(t, "notices", kit.Strings(notices.Get("#.action")), []string{"post.removed", "community.removed", "message.removed", "comment.removed", "post.removed"})
		kit.Equal(t, "their subjects", kit.Strings(notices.Get("#.subjectId")), []string{other, club, message, comment, post})
		kit.Equal(t, "the reason", notices.Get("0.reason").Str, "against the rules")

		mod.Fails("NOT_FOUND", removeContent, kit.Vars{"id": ann.ID})
		mod.Fails("NOT_FOUND", removeContent, kit.Vars{"id": "post_1"})
		mod.Fails("BAD_USER_INPUT", removeContent, kit.Vars{"id": post, "reason": " "})
		mod.Fails("LIMIT_EXCEEDED", removeContent, kit.Vars{"id": post, "reason": strings.Repeat("x", 1001)})
		w.CheckIsClean()
	})
}

func TestSuspendedUserIsToldWhyCanBeExportedAndComesBackOnTime(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, bob := admin(t, w), w.User("ann"), w.User("bob")
		ann.Comment(ann.PostTo("ONLY_ME", "a diary"), "a note")
		until := w.Now().Add(time.Hour).UTC().Truncate(time.Second).Format(time.RFC3339)
		mod.Fails("BAD_USER_INPUT", suspendUntil, kit.Vars{"id": ann.ID, "until": "2020-01-01T00:00:00Z"})
		for _, u := range []*kit.User{bob, ann, ann} {
			mod.Must(suspendUntil, kit.Vars{"id": u.ID, "reason": "cool off", "until": until})
		}
		mod.Must(suspendUntil, kit.Vars{"id": bob.ID})

		refusal := w.Client("").Fails("FORBIDDEN", logIn, kit.Vars{"who": "ann", "password": kit.Password})
		kit.Equal(t, "the message", refusal.Get("message").Str, "This account is suspended until "+until+". Reason: cool off")
		kit.Equal(t, "the terms", refusal.Get("extensions.suspension").Raw, `{"reason":"cool off","until":"`+until+`"}`)
		guess := w.Client("").Fails("INVALID_CREDENTIALS", logIn, kit.Vars{"who": "ann", "password": "wrong horse"})
		kit.Equal(t, "a wrong password learns of it", strings.Contains(guess.Raw, "suspen"), false)

		var archive bytes.Buffer
		kit.Equal(t, "exporting", w.App().Export(t.Context(), &archive, "ann"), nil)
		files := unzip(t, archive.Bytes())
		for name, text := range map[string]string{"posts.jsonl": "a diary", "comments.jsonl": "a note", "notices.jsonl": "cool off"} {
			kit.Equal(t, name+" has "+text, strings.Contains(files[name], text), true)
		}
		kit.Equal(t, "the notices name the admin", strings.Contains(files["notices.jsonl"], "admin"), false)

		w.Advance(time.Hour)
		w.AwaitTimers()
		w.Client("").Must(logIn, kit.Vars{"who": "ann", "password": kit.Password})
		kit.Equal(t, "still suspended", mod.Must(`{ admin { accounts(suspended: true) { nodes { handle suspendedUntil } } } }`, nil).Get("admin.accounts.nodes").Raw, `[{"handle":"bob","suspendedUntil":null}]`)
		kit.Equal(t, "the log", auditLog(mod, kit.Vars{"subject": ann.ID}), []string{"user.exported by command line", "user.suspended by admin"})
		w.CheckIsClean()
	})
}

func TestBackendAndUserLearnWhenASuspensionEnds(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const until = "2090-01-31T12:00:00.000Z"
		key, bob := w.Key("backend", "users", "act", "moderate"), w.User("bob")
		ann := key.Mirror("42", "ann")
		key.Must(suspendUntil, kit.Vars{"id": bob.ID})
		key.Must(suspendUntil, kit.Vars{"id": ann.ID, "until": "2090-01-31T14:00:00+02:00"})
		key.Must(`mutation($id: ID!) { setSuspended(userId: $id, suspended: false) { id } }`, kit.Vars{"id": ann.ID})

		kit.Equal(t, "her notices", ann.Must(`{ viewer { notices { nodes { action until } } } }`, nil).Get("viewer.notices.nodes").Raw,
			`[{"action":"user.restored","until":null},{"action":"user.suspended","until":"`+until+`"}]`)
		const log = `{ admin { auditLog(by: "backend") { nodes { ownerExternalId until } } } }`
		kit.Equal(t, "the log", key.Must(log, nil).Get("admin.auditLog.nodes").Raw,
			`[{"ownerExternalId":"42","until":null},{"ownerExternalId":"42","until":"`+until+`"},{"ownerExternalId":null,"until":null}]`)
		key.Must(deleteUser, kit.Vars{"id": ann.ID})
		kit.Equal(t, "the log has a deleted user's external id", strings.Contains(key.Must(log, nil).Raw, `"42"`), false)
	})
}

func TestReportNeverShortensASuspension(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, bob := admin(t, w), w.User("ann"), w.User("bob")
		reports := []string{reportOf(bob, ann.Post("one")), reportOf(bob, ann.Post("two")), reportOf(bob, ann.Post("three")), reportOf(bob, ann.ID)}
		var ends []string
		for n, until := range []any{"2091-01-01T00:00:00Z", "2090-01-01T00:00:00Z", nil, "2092-01-01T00:00:00Z"} {
			mod.Must(`mutation($id: ID!, $until: DateTime) { resolveReport(id: $id, action: SUSPEND_AUTHOR, until: $until) { id } }`, kit.Vars{"id": reports[n], "until": until})
			ends = append(ends, fmt.Sprintf("%.4s", mod.Must(`{ admin { account(handle: "ann") { suspendedUntil } } }`, nil).Get("admin.account.suspendedUntil").Str))
		}
		kit.Equal(t, "the year in which it ends", ends, []string{"2091", "2091", "", ""})
	})
}

func TestKeyGainsNothingThroughAnAdminsAccount(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, key := admin(t, w), w.User("ann"), w.Key("backend", "users", "moderate")
		kept := w.Client(key.Must(createLogin, kit.Vars{"id": ann.ID}).Get("createLogin.token").Str)
		kept.Must(whoAmI, nil)
		mod.Must(`mutation($id: ID!) { setAdmin(userId: $id, isAdmin: true) { id } }`, kit.Vars{"id": ann.ID})
		kept.Fails("UNAUTHENTICATED", `{ admin { __typename } }`, nil)
		ann.Must(`{ admin { __typename } }`, nil)

		suspend(mod, ann, true)
		key.Fails("FORBIDDEN", `mutation($id: ID!) { setSuspended(userId: $id, suspended: false) { id } }`, kit.Vars{"id": ann.ID})
		key.Fails("FORBIDDEN", `mutation($id: ID!) { endLogins(userId: $id) { id } }`, kit.Vars{"id": mod.ID})
	})
}

func TestOpenReportKeepsItsEvidenceAfterAnErasureButNoLonger(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, bob := admin(t, w), w.User("ann"), w.User("bob")
		reports := map[string]string{}
		for _, text := range []string{"settled before", "settled after", "never settled"} {
			reports[text] = reportOf(bob, postWith(ann, kit.Vars{"text": text, "audience": "PUBLIC", "mediaIds": []string{ann.Upload()}}))
		}
		perPicture := w.Files() / len(reports)
		mod.Must(resolveReport, kit.Vars{"id": reports["settled before"], "action": "DISMISS"})
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(31 * 24 * time.Hour) // The 30 days count from the erasure, not from the report.
		ann.Leave()
		left := func() []any {
			w.Settle()
			w.Upkeep()
			return []any{w.Files() / perPicture, len(w.Traces("settled before")), len(w.Traces("settled after")), len(w.Traces("never settled"))}
		}
		kit.Equal(t, "pictures and texts after the erasure", left(), []any{2, 0, 1, 1})
		picture := mod.Must(`{ reports { nodes { subjectAuthor { id } media { url } } } }`, nil).Get("reports.nodes.0")
		kit.Equal(t, "its author and its picture", []any{picture.Get("subjectAuthor").Raw, statusOf(w, picture.Get("media.0.url").Str)}, []any{"null", http.StatusOK})

		resolved := mod.Must(resolveReport, kit.Vars{"id": reports["settled after"], "action": "REMOVE_CONTENT"}).Get("resolveReport")
		kit.Equal(t, "the result", resolved.Raw, `{"action":"REMOVE_CONTENT","text":"","resolvedBy":"admin","media":[]}`)
		kit.Equal(t, "after resolving one", left(), []any{1, 0, 0, 1})
		w.CheckIsClean()
		w.Advance(30 * 24 * time.Hour)
		kit.Equal(t, "after 30 days", left(), []any{0, 0, 0, 0})
		kit.Equal(t, "the queue", queueOf(mod), "[]")
	})
}

func TestAdminFindsAccountsAndCommunitiesButNoSecret(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const phone = "+12025550143"
		mod, ann, anna := admin(t, w), w.User("ann"), w.User("anna")
		w.Key("backend", "users", "act").Mirror("crm/7", "cat")
		ann.Must(`mutation($phone: String!, $code: String!, $password: String) { changePhone(phone: $phone, code: $code, password: $password) { id } }`,
			kit.Vars{"phone": phone, "code": w.Code(phone, "CHANGE_PHONE"), "password": kit.Password})
		anna.Must(`mutation { updateProfile(input: {displayName: "Zoë Lée"}) { id } }`, nil)
		ann.Relate("block", mod)
		suspend(mod, anna, true)
		for search, want := range map[string][]string{
			"": {"cat", "anna", "ann", "admin"}, " @AN": {"anna", "ann"}, "ZOË": {"anna"}, "+1 (202) 555-0143": {"ann"}, "crm/7": {"cat"}, "crm/": {}, ann.ID: {"ann"}, "%": {},
		} {
			query := fmt.Sprintf(`query($after: String) { admin { accounts(search: %q, first: 1, after: $after) { nodes { handle } pageInfo { hasNextPage endCursor } } } }`, search)
			kit.Equal(t, "accounts for "+search, slices.Concat(mod.Pages(query, "admin.accounts", "handle")...), want)
		}
		for search, want := range map[string]string{"an": `["anna"]`, "zoe": `["anna"]`, "LEE": `["anna"]`, "lée": `["anna"]`, "ee": `[]`, "cat": `[]`} {
			got := mod.Must(`query($search: String) { admin { accounts(search: $search, suspended: true) { nodes { handle } } } }`, kit.Vars{"search": search})
			kit.Equal(t, "suspended accounts for "+search, got.Get("admin.accounts.nodes.#.handle").Raw, want)
		}

		found := func(name, access string) string {
			return ann.Must(`mutation($input: CreateCommunityInput!) { createCommunity(input: $input) { id } }`, kit.Vars{"input": kit.Vars{"name": name, "access": access}}).Get("createCommunity.id").Str
		}
		renamed, secret := found("Chess", "CLOSED"), found("Secret club", "SECRET")
		ann.With("deleteCommunity", found("Old club", "OPEN"), "")
		ann.Must(`mutation($id: ID!) { updateCommunity(input: {id: $id, name: "Bread Club"}) { id } }`, kit.Vars{"id": renamed})
		for search, want := range map[string]string{"": `[["Bread Club","ann"]]`, "CLUB": `[["Bread Club","ann"]]`, "chess": `[]`, secret: `[[null]]`} {
			got := mod.Must(`query($search: String) { admin { communities(search: $search) { nodes { name owner { handle } } } } }`, kit.Vars{"search": search})
			kit.Equal(t, "communities for "+search, got.Get("admin.communities.nodes.#.[name,owner.handle]").Raw, want)
		}
	})
}
