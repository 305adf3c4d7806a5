package test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

const (
	userByExternalID = `query($id: String) { user(externalId: $id) { id externalId } }`
	postByExternalID = `query($id: String) { post(externalId: $id) { id externalId } }`
	postExternal     = `mutation($id: String, $text: String = "run") { createPost(input: {text: $text, audience: PUBLIC, externalId: $id}) { id text } }`
)

// upsert returns each user's handle, or the code of their error.
func upsert(key *kit.User, users ...kit.Vars) []string {
	response := key.Do(kit.UpsertUsers, kit.Vars{"users": users})
	outcomes := make([]string, len(users))
	for n := range users {
		outcomes[n] = response.Get(fmt.Sprintf("data.upsertUsers.%d.handle", n)).Str + response.Get(fmt.Sprintf("errors.#(path.1==%d).extensions.code", n)).Str
	}
	return outcomes
}

func distinct(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }

func TestEachUpsertSucceedsWhollyOrChangesNothing(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, old, boss := w.Key("backend", "users"), w.User("old"), admin(t, w)
		kit.Equal(t, "outcomes", upsert(key,
			kit.Vars{"externalId": "a", "handle": "ann", "bio": "runs", "isPrivate": true, "badges": []string{"verified"}, "custom": kit.Vars{"club": "x", "age": 1}},
			kit.Vars{"externalId": "A", "handle": "bob"},
			kit.Vars{"externalId": "a ", "handle": "ANN"},
			kit.Vars{"externalId": "", "handle": "cat"},
			kit.Vars{"externalId": strings.Repeat("é", 128), "handle": "cat"},
			kit.Vars{"externalId": "c", "handle": "cat", "badges": numberedLines(11, "badge %d")},
			kit.Vars{"externalId": "c", "handle": "cat", "custom": 1},
			kit.Vars{"externalId": "c", "id": boss.ID},
			kit.Vars{"externalId": "c", "id": "user_1"},
			kit.Vars{"externalId": "a", "displayName": "Ann", "custom": kit.Vars{"age": nil}},
			kit.Vars{"externalId": "o", "id": old.ID},
		), []string{"ann", "bob", "CONFLICT", "BAD_USER_INPUT", "LIMIT_EXCEEDED", "LIMIT_EXCEEDED", "BAD_USER_INPUT", "FORBIDDEN", "NOT_FOUND", "ann", "old"})
		bob := key.Must(userByExternalID, kit.Vars{"id": "A"}).Get("user.id").Str
		kit.Equal(t, "refusals", upsert(key,
			kit.Vars{"externalId": "a", "id": bob, "bio": "changed"},
			kit.Vars{"externalId": "free", "id": bob, "bio": "changed"},
			kit.Vars{"externalId": "a", "handle": "old", "bio": "changed"},
		), []string{"CONFLICT", "CONFLICT", "CONFLICT"})
		w.WarmAndCold(func() {
			kit.Equal(t, "the users", key.Must(`{
				a: user(externalId: "a") { handle displayName bio isPrivate badges custom } b: user(externalId: "A") { externalId bio }
				o: user(externalId: "o") { handle } x: user(externalId: "a ") { id } y: user(externalId: "c") { id } z: user(externalId: "free") { id } }`, nil).Raw,
				`{"a":{"handle":"ann","displayName":"Ann","bio":"runs","isPrivate":true,"badges":["verified"],"custom":{"club":"x"}},`+
					`"b":{"externalId":"A","bio":null},"o":{"handle":"old"},"x":null,"y":null,"z":null}`)
		})
		kit.Equal(t, "a made-up handle", strings.HasPrefix(upsert(key, kit.Vars{"externalId": "free"})[0], "user_"), true)
		kit.Equal(t, "the ids and handles of failures are free", upsert(key, kit.Vars{"externalId": "c", "handle": "cat"}), []string{"cat"})
		key.Fails("LIMIT_EXCEEDED", kit.UpsertUsers, kit.Vars{"users": slices.Repeat([]kit.Vars{{"externalId": "n"}}, 101)})
		w.CheckIsClean()
	})
}

func TestATokenAndAnUpsertMakeOneAccountInAnyOrder(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		p, key := startProvider(t, w), w.Key("backend", "users", "act")
		signIn := func(subject string) string {
			return p.client(jwt.MapClaims{"sub": subject}).Must(`{ viewer { user { id } } }`, nil).Get("viewer.user.id").Str
		}
		kit.Equal(t, "the upsert first", key.Mirror("1", "ann").ID, signIn("1"))
		kit.Equal(t, "the token first", signIn("2"), key.Mirror("2", "bob").ID)
		for round := range 5 {
			subject, found := fmt.Sprint("racer", round), make([]string, 6)
			atOnce(len(found), func(n int) {
				if n%2 == 0 {
					found[n] = key.Mirror(subject, subject).ID
				} else {
					found[n] = signIn(subject)
				}
			})
			kit.Equal(t, "accounts", len(distinct(found)), 1)
		}
		long := strings.Repeat("s", 256)
		kit.Equal(t, "a subject that is too long for an external id", signIn(long), signIn(long))

		// A token from before a deletion makes no account, but signs in to one that the backend has made since.
		earlier := p.client(jwt.MapClaims{"sub": "1"})
		key.Must(deleteUser, kit.Vars{"id": signIn("1")})
		w.Settle()
		earlier.Fails("UNAUTHENTICATED", whoAmI, nil)
		unused := p.client(jwt.MapClaims{"sub": "3"})
		key.Must(deleteUser, kit.Vars{"id": key.Mirror("3", "cat").ID})
		unused.Fails("UNAUTHENTICATED", whoAmI, nil)
		key.Mirror("1", "anna")
		kit.Equal(t, "her new account", earlier.Must(whoAmI, nil).Get("viewer.user.handle").Str, "anna")
		w.CheckIsClean()
	})
}

func TestACreationThatStallsLosesItsExternalIDToTheNext(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act")
		var claimed atomic.Bool
		stalled := w.Servers[0].HoldWhen("the second transaction", func(step kit.Step) bool {
			if strings.HasPrefix(step.Text, "INSERT INTO claims") {
				claimed.Store(true)
			}
			return claimed.Load() && strings.HasPrefix(step.Text, "BEGIN")
		})
		var slow, quick string
		atOnce(2, func(n int) {
			if n == 0 {
				slow = key.On(0).Mirror("1", "slow").ID
				return
			}
			stalled.Reached()
			quick = key.On(1).Mirror("1", "quick").ID
			stalled.Release()
		})
		kit.Equal(t, "the account", slow, quick)
		kit.Equal(t, "the handles in use", searchUsers(key.ActingAs(slow), "slow"), []string{"slow"})
		w.CheckIsClean()
	})
}

func TestAPostsExternalIDIsTakenOnceAndPassesTheGate(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, boss := w.Key("backend", "users", "act"), admin(t, w)
		ann, bob := key.Mirror("a", "ann"), key.Mirror("b", "bob")
		workout := kit.Vars{"id": "workout 1"}
		post := ann.Must(postExternal, workout).Get("createPost.id").Str
		kit.Equal(t, "again", ann.Must(postExternal, kit.Vars{"id": "workout 1", "text": "other"}).Get("createPost").Raw, `{"id":"`+post+`","text":"run"}`)
		bob.Fails("CONFLICT", postExternal, workout)
		w.SignIn("ann").Fails("FORBIDDEN", postExternal, kit.Vars{"id": "own"})
		ann.Fails("BAD_USER_INPUT", postExternal, kit.Vars{"id": ""})

		sees := func(u *kit.User) string {
			return fmt.Sprint(u.Must(postByExternalID, workout).Get("post.id").Str == post, " ", u.Must(userByExternalID, kit.Vars{"id": "a"}).Get("user.id").Str == ann.ID, " ",
				u.Read(post, "{ externalId author { externalId } }").Get("[externalId,author.externalId]").Raw)
		}
		const all = `true true ["workout 1","a"]`
		for _, entitled := range []*kit.User{ann, bob, boss, w.SignIn("ann")} {
			kit.Equal(t, entitled.Handle, sees(entitled), all)
		}
		stranger := w.SignIn("bob")
		kit.Equal(t, "another user", sees(stranger), "false false [null,null]")
		for _, server := range w.Servers {
			server.Restart(func(_ *app.Options, o *app.ServeOptions) { o.ShowExternalIDs = true })
		}
		kit.Equal(t, "another user, where all may", sees(stranger), all)
		ann.Relate("block", bob)
		kit.Equal(t, "through a key, once he is blocked", sees(bob), "false false []")

		ann.With("deletePost", post, "")
		ann.Fails("CONFLICT", postExternal, workout)
		w.Advance(31 * 24 * time.Hour)
		w.Upkeep()
		kit.Equal(t, "erasure frees it", bob.Must(postExternal, workout).Get("createPost.id").Str == post, false)
		bob.Fails("NOT_FOUND", `mutation { createPost(input: {externalId: "failed", originalId: "post_1"}) { id } }`, nil)
		ann.Must(postExternal, kit.Vars{"id": "failed"})
		w.CheckIsClean()
	})
}

func TestAuthorsWhoRaceForAnExternalIDMakeOnePost(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act")
		var authors []*kit.User
		for _, handle := range []string{"ann", "bob", "cat"} {
			authors = append(authors, key.Mirror(handle, handle))
		}
		for round := range 10 {
			outcomes := make([]string, 2*len(authors))
			atOnce(len(outcomes), func(n int) {
				response := authors[n/2].Do(postExternal, kit.Vars{"id": fmt.Sprint(round)})
				outcomes[n] = response.Get("data.createPost.id").Str + response.Code()
			})
			winner := authors[0].Must(postByExternalID, kit.Vars{"id": fmt.Sprint(round)}).Get("post.id").Str
			kit.Equal(t, "the outcomes", slices.Sorted(slices.Values(outcomes)), []string{"CONFLICT", "CONFLICT", "CONFLICT", "CONFLICT", winner, winner})
		}
		var posts []id.ID
		for _, db := range w.App().Shards.All() {
			posts = append(posts, kit.Must(db.Post.Query().IDs(t.Context()))...)
		}
		kit.Equal(t, "the stored posts", len(posts), 10)
	})
}
