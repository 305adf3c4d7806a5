package test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const (
	createLogin = `mutation($id: ID!) { createLogin(userId: $id) { token viewer { user { id } } } }`
	deleteUser  = `mutation($id: ID!) { deleteUser(userId: $id) }`
)

func TestAKeyAloneHasOnlyTheFieldsOfItsScopes(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		schema := kit.Schema()
		everyones := []string{"viewer", "user", "register", "logIn", "requestPhoneCode", "logInWithCode", "resetPassword", "__schema", "__type"}
		for scope, own := range map[string][]string{
			"users": {"upsertUsers", "createLogin", "deleteUser"}, "act": nil, "events": {"events"},
			"moderate": {"admin", "reports", "resolveReport", "removeContent", "setSuspended", "endLogins", "replayEvents", "retryWebhooks"},
		} {
			key := w.Key(scope, scope)
			for kind, root := range map[string]*ast.Definition{"query": schema.Query, "mutation": schema.Mutation, "subscription": schema.Subscription} {
				for _, field := range root.Fields {
					switch operation := kind + " { " + call(schema, field) + " }"; {
					case slices.Contains(everyones, field.Name):
					case kind == "subscription":
						key.SubscribeBy(kit.EventStream, operation, nil).Ends("FORBIDDEN")
					case slices.Contains(own, field.Name):
						kit.Equal(t, operation+" is forbidden", key.Do(operation, nil).Code() == "FORBIDDEN", false)
					default:
						key.Fails("FORBIDDEN", operation, nil)
					}
				}
			}
		}

		ann, key := w.User("ann"), w.Key("all", "users", "act", "events", "moderate")
		ann.Post("hello")
		kit.Equal(t, "what a key alone reads", key.Must(`{ viewer { id } user(handle: "ann") { handle followerCount relationship { id } isOnline } }`, nil).Raw,
			`{"viewer":null,"user":{"handle":"ann","followerCount":0,"relationship":null,"isOnline":null}}`)
		key.Fails("FORBIDDEN", `{ user(handle: "ann") { posts { nodes { text } } } }`, nil)
		for _, operation := range []string{`{ events { cursor } }`, `{ reports { nodes { id } } }`, `mutation { upsertUsers(users: []) { id } }`} {
			key.For(ann).Fails("FORBIDDEN", operation, nil)
			ann.Fails("FORBIDDEN", operation, nil)
		}
		kit.Equal(t, "traces of the key", w.Traces(key.Token, strings.TrimPrefix(key.Token, "kith_key_")), nil)
	}, kit.EventLog(time.Hour), func(o *app.Options, _ *app.ServeOptions) { o.AnonymousRead = true })
}

func TestActingIsTheUsersRequestButNotTheirSignIn(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, bob, boss := w.Key("backend", "users", "act"), w.User("bob"), admin(t, w)
		ann := key.Mirror("auth0|ann é/%+1", "ann")
		secret := bob.PostTo("FRIENDS", "for friends")
		kit.Equal(t, "before they are friends", ann.Read(secret, "{ text }").Raw, "null")
		ann.Befriend(bob)
		kit.Equal(t, "afterwards, by her id", key.For(ann).Read(secret, "{ text }").Raw, `{"text":"for friends"}`)
		post := postWith(ann, kit.Vars{"mediaIds": []string{ann.Upload()}})
		kit.Equal(t, "her photo", bob.Read(post, "{ author { handle } media { width } }").Raw, `{"author":{"handle":"ann"},"media":[{"width":4}]}`)

		device := bob.Must(`{ viewer { devices { id } } }`, nil).Get("viewer.devices.0.id").Str
		for _, operation := range []string{
			`{ viewer { phone } }`, `{ viewer { devices { id } } }`, `{ viewer { archiveUrl } }`,
			`mutation { logOut }`, `mutation { logOut(deviceId: "` + device + `") }`, `mutation { deleteAccount(password: "` + kit.Password + `") }`,
			`mutation { changePassword(currentPassword: "` + kit.Password + `", newPassword: "another one") { id } }`,
			`mutation { changePhone(phone: "` + annsPhone + `", code: "123456") { id } }`,
			`mutation { logIn(identifier: "bob", password: "` + kit.Password + `") { token } }`,
		} {
			key.For(bob).Fails("FORBIDDEN", operation, nil)
		}
		bob.Must(whoAmI, nil)

		report := bob.Must(makeReport, kit.Vars{"id": post, "reason": "spam"}).Get("report").Str
		kit.Equal(t, "as an admin", key.For(boss).Must(`query($id: ID!) { viewer { isAdmin } node(id: $id) { id } }`, kit.Vars{"id": report}).Raw, `{"viewer":{"isAdmin":false},"node":null}`)
		key.For(boss).Fails("FORBIDDEN", `{ reports { nodes { id } } }`, nil)
		key.For(boss).Fails("FORBIDDEN", deleteUser, kit.Vars{"id": bob.ID})
		key.For(boss).Fails("FORBIDDEN", kit.AdjustWallet, kit.Vars{"id": bob.ID, "amount": "1", "key": "k"})

		for _, other := range []*kit.User{bob, boss, w.Client(""), w.Key("users", "users")} {
			other.For(ann).Fails("FORBIDDEN", whoAmI, nil)
			other.For(ann).Fails("FORBIDDEN", `mutation { register(input: {handle: "cat", password: "long enough"}) { token } }`, nil)
		}
		boss.Must(`mutation($id: ID!) { setSuspended(userId: $id, suspended: true, reason: "Adverts.") { id } }`, kit.Vars{"id": bob.ID})
		for _, nobody := range []string{"", "ann", "user_1", post, "external:", "external:nobody", "external:%zz"} {
			refusal := key.ActingAs(nobody).Fails("UNAUTHENTICATED", whoAmI, nil)
			kit.Equal(t, nobody+" is called suspended", strings.Contains(refusal.Raw, "suspen"), false)
		}
		refusal := key.For(bob).Fails("UNAUTHENTICATED", whoAmI, nil)
		kit.Equal(t, "the message", refusal.Get("message").Str, "This account is suspended. Reason: Adverts.")
		kit.Equal(t, "the reason", refusal.Get("extensions.suspension.reason").Str, "Adverts.")
		refusal = w.Key("events", "events").For(bob).Fails("FORBIDDEN", whoAmI, nil)
		kit.Equal(t, "a key that cannot act learns of it", strings.Contains(refusal.Raw, "suspen"), false)
	})
}

func TestActingOnEveryTransportEndsWithTheKeyAndMakesNobodyOnline(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, bob := w.Key("backend", "users", "act"), w.User("bob")
		ann := key.Mirror("7", "ann")
		ann.Befriend(bob)
		w.Settle()
		const added = `subscription { feedPostAdded { node { text } } }`
		sockets := []*kit.Subscription{ann.SubscribeBy(kit.Socket, added, nil), key.For(ann).SubscribeBy(kit.LegacySocket, added, nil)}
		stream := ann.SubscribeBy(kit.EventStream, added, nil)
		bob.PostTo("FRIENDS", "first")
		for _, s := range append(sockets, stream) {
			kit.Equal(t, "the event", s.Next().Get("node.text").Str, "first")
		}
		w.AwaitRoster()
		kit.Equal(t, "ann is online", bob.Must(`{ user(handle: "ann") { isOnline } }`, nil).Get("user.isOnline").Raw, "false")
		for _, refused := range []*kit.User{bob.For(ann), key.ActingAs("external:nobody"), key.ActingAs("")} {
			if conn, err := refused.Dial(kit.Socket); err == nil {
				t.Errorf("%s opened a socket: %v", refused.Handle, conn.Close())
			}
		}

		kit.Equal(t, "revoking", w.App().RevokeKey(t.Context(), "backend"), nil)
		for server := range 2 {
			ann.On(server).Fails("UNAUTHENTICATED", whoAmI, nil)
			key.On(server).Fails("UNAUTHENTICATED", whoAmI, nil)
		}
		for _, s := range sockets {
			s.Ends("")
		}
		stream.Ends("UNAUTHENTICATED")

		successor := w.Key("backend", "users", "act")
		key.Fails("UNAUTHENTICATED", whoAmI, nil)
		socket := successor.For(ann).Subscribe(added, nil)
		successor.Must(deleteUser, kit.Vars{"id": ann.ID})
		socket.Ends("")
	})
}

func TestAKeyHasARateLimitOfItsOwn(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, key := w.User("ann").From("192.0.2.1"), w.Key("backend", "act")
		exhaust(t, 50, time.Second/5, 1, func() kit.Response { return key.For(ann).Do(whoAmI, nil) })
		exhaust(t, 10, time.Second, 1, func() kit.Response { return ann.Do(whoAmI, nil) })
		forger := w.Client(key.Token[:len(key.Token)-4] + "AAAA").From("192.0.2.2")
		exhaust(t, 20, time.Second/2, 1, func() kit.Response { return forger.Do(whoAmI, nil) })
	}, rates(1, 2, 1000), func(_ *app.Options, o *app.ServeOptions) { o.RateKey = 5 })
}

func TestABackendSignsUsersInAndDeletesThemButNoAdmin(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act", "moderate")
		w.Client("").Fails("FORBIDDEN", `mutation { register(input: {handle: "cat", password: "long enough"}) { token } }`, nil)
		w.Client("").Fails("FORBIDDEN", `mutation { requestPhoneCode(phone: "`+annsPhone+`", purpose: REGISTER) { resendAt } }`, nil)
		ann, bob, boss := key.Mirror("1", "ann"), key.Mirror("2", "bob"), key.Mirror("3", "boss")
		herself := w.Client(key.Must(createLogin, kit.Vars{"id": ann.ID}).Get("createLogin.token").Str)
		kit.Equal(t, "her login", herself.Must(`{ viewer { user { externalId } devices { isCurrent } } }`, nil).Raw, `{"viewer":{"user":{"externalId":"1"},"devices":[{"isCurrent":true}]}}`)
		kit.Equal(t, "a badge that turns text around", key.Do(kit.UpsertUsers, kit.Vars{"users": kit.Vars{"externalId": "1", "badges": "\u202eok"}}).Code(), "BAD_USER_INPUT")
		herself.Fails("FORBIDDEN", `mutation { changePassword(newPassword: "long enough") { id } }`, nil)
		ann.Fails("FORBIDDEN", `mutation { requestPhoneCode(phone: "`+annsPhone+`", purpose: CHANGE_PHONE) { resendAt } }`, nil)

		kit.Equal(t, "error", w.App().SetAdmin(t.Context(), "boss", true, ""), nil)
		const suspend = `mutation($id: ID!) { setSuspended(userId: $id, suspended: true) { id } }`
		key.Fails("FORBIDDEN", suspend, kit.Vars{"id": boss.ID})
		key.Must(suspend, kit.Vars{"id": bob.ID})
		kit.Equal(t, "an upsert finds a suspended user", key.Mirror("2", "bob").ID, bob.ID)
		for _, refused := range []*kit.User{boss, bob} {
			key.Fails("FORBIDDEN", createLogin, kit.Vars{"id": refused.ID})
		}
		for _, by := range []*kit.User{key, w.SignIn("boss")} {
			by.Fails("FORBIDDEN", deleteUser, kit.Vars{"id": boss.ID})
			by.Fails("NOT_FOUND", deleteUser, kit.Vars{"id": "user_1"})
			by.Must(deleteUser, kit.Vars{"id": bob.ID})
		}
		key.Must(deleteUser, kit.Vars{"id": ann.ID})
		herself.Fails("UNAUTHENTICATED", whoAmI, nil)
		ann.Fails("UNAUTHENTICATED", whoAmI, nil)
		key.Fails("NOT_FOUND", createLogin, kit.Vars{"id": ann.ID})
		again := key.Mirror("1", "ann")
		for server := range 2 {
			kit.Equal(t, "her external id is free", again.On(server).Must(`{ viewer { user { id } } }`, nil).Get("viewer.user.id").Str, again.ID)
		}
		kit.Equal(t, "the account is new", again.ID == ann.ID, false)
		w.CheckIsClean()
	}, func(_ *app.Options, o *app.ServeOptions) { o.SignUp = "closed" })
}
