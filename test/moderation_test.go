package test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const makeReport = `mutation($id: ID!, $reason: String!) { report(subjectId: $id, reason: $reason) }`

func admin(t *testing.T, w *kit.World) *kit.User {
	u := w.User("admin")
	kit.Equal(t, "error", w.App().SetAdmin(t.Context(), "admin", true, ""), nil)
	return u
}

func suspend(by, u *kit.User, suspended bool) {
	by.Must(`mutation($id: ID!, $suspended: Boolean!) { setSuspended(userId: $id, suspended: $suspended) { id } }`, kit.Vars{"id": u.ID, "suspended": suspended})
}

func TestSuspensionClosesSocketsAndShowsInCopiesOfLists(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, bob := admin(t, w), w.User("ann"), w.User("bob")
		ann.Befriend(bob)
		c := &listCopy{of: ann, entries: map[string]bool{}}
		kit.Equal(t, "at first", c.differences(), "")
		events := bob.On(0).Subscribe(`subscription { feedPostAdded { cursor } }`, nil)
		suspend(mod.On(1), bob, true)
		ann.Post("after")
		if event, open := events.Wait(); open && event.Code() != "UNAUTHENTICATED" {
			t.Errorf("a suspended user got %s", event.Raw)
		}
		_, err := bob.Dial(kit.Socket)
		kit.Equal(t, "a new socket is refused", err != nil, true)
		w.Client("").Fails("FORBIDDEN", logIn, kit.Vars{"who": "bob", "password": kit.Password})
		w.Settle()
		kit.Equal(t, "while suspended", []any{c.differences(), len(c.entries)}, []any{"", 0})
		suspend(mod, bob, false)
		w.Settle()
		kit.Equal(t, "afterwards", []any{c.differences(), len(c.entries)}, []any{"", 2})
		bob.Fails("UNAUTHENTICATED", whoAmI, nil)
		w.CheckIsClean()
	})
}

func TestContentCheckGuardsEveryTextAndStoresNothingItRefuses(t *testing.T) {
	words := filepath.Join(t.TempDir(), "words")
	kit.Equal(t, "error", os.WriteFile(words, []byte("spam\n赌博\n"), 0o600), nil)
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post, group := ann.Post("a spamless post"), ann.Group()
		for field, mutation := range map[string]string{
			"text":     `createPost(input: {text: "buy SPAM"}) { id }`,
			"text ":    `updatePost(input: {id: "` + post + `", text: "今天赌博吗"}) { id }`,
			"text  ":   `addComment(input: {postId: "` + post + `", text: "ＳＰＡＭ!"}) { id }`,
			"text   ":  `sendMessage(input: {conversationId: "` + group + `", text: "SPAM", idempotencyKey: "k"}) { id }`,
			"title":    `createGroup(input: {title: "SPAM", memberIds: []}) { id }`,
			"title ":   `renameGroup(conversationId: "` + group + `", title: "SPAM") { id }`,
			"greeting": `sendRedPacket(input: {conversationId: "` + group + `", total: 1, shareCount: 1, greeting: "SPAM", idempotencyKey: "k"}) { id }`,
			"bio":      `updateProfile(input: {displayName: "Annie", bio: "I like SPAM"}) { id }`,
			"handle":   `register(input: {handle: "SPAM_king", password: "correct horse"}) { token }`,
		} {
			kit.Equal(t, mutation, ann.Fails("CONTENT_REJECTED", "mutation { "+mutation+" }", nil).Get("extensions.field").Str, strings.TrimSpace(field))
		}
		kit.Equal(t, "stored", w.Traces("SPAM", "赌博", "ＳＰＡＭ", "Annie"), nil)
	}, func(o *app.Options, _ *app.ServeOptions) { o.BlockedWords = words })
}

func TestContentHookDecidesAndFailsAsTheOperatorChose(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		hook := httptest.NewServer(http.HandlerFunc(func(answer http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if text := gjson.GetBytes(body, "fields.text").Str; text == "puzzling" || gjson.GetBytes(body, "author").Str != ann.ID {
				answer.WriteHeader(http.StatusInternalServerError)
			} else {
				_, _ = fmt.Fprintf(answer, `{"allow": %t}`, text == "kind")
			}
		}))
		defer hook.Close()
		for n, fails := range []string{"closed", "open"} {
			w.Servers[n].Restart(func(o *app.Options, _ *app.ServeOptions) {
				o.ContentHook, o.ContentHookFails, o.ContentHookTimeout = hook.URL, fails, time.Minute
			})
		}
		try := func(server int, text string) string {
			return ann.On(server).Do(`mutation($text: String) { createPost(input: {text: $text}) { id } }`, kit.Vars{"text": text}).Code()
		}
		kit.Equal(t, "codes", []string{try(0, "kind"), try(1, "rude"), try(0, "puzzling"), try(1, "puzzling")}, []string{"", "CONTENT_REJECTED", "UNAVAILABLE", ""})
		kit.Equal(t, "feed", ann.Feed(20), []string{"puzzling", "kind"})
	})
}

func TestTrashIsErasedAfterThirtyDays(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		old, recent := ann.Post("an old regret"), ann.Post("a recent doubt")
		bob.Like(old)
		bob.Comment(old, "under the regret")
		bob.Like(recent)
		for _, post := range []string{old, recent} {
			ann.With("deletePost", post, "")
			w.Advance(16 * 24 * time.Hour)
		}
		kit.Equal(t, "trash", ann.Must(`{ viewer { deletedPosts { nodes { text likeCount } } } }`, nil).Get("viewer.deletedPosts.nodes").Raw, `[{"text":"a recent doubt","likeCount":1}]`)
		ann.Fails("NOT_FOUND", `mutation($id: ID!) { restorePost(id: $id) { id } }`, kit.Vars{"id": old})
		_, err := w.App().Upkeep(t.Context())
		kit.Equal(t, "error", err, nil)
		kit.Equal(t, "left of it", w.Traces("regret"), nil)
		kit.Equal(t, "restored", ann.With("restorePost", recent, "{ likeCount }").Raw, `{"likeCount":1}`)
		w.CheckIsClean()
	})
}

func TestEditDuringASuspensionNeverLetsTheSuspendedIn(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mod, ann, bob := admin(t, w), w.User("ann"), w.User("bob")
		ann.Befriend(bob)
		for _, edit := range []string{"audienceUserIds: []", "audience: SELECTED_FRIENDS"} {
			post := ann.PostTo("FRIENDS_EXCEPT", "not for bob", bob)
			suspend(mod, bob, true)
			ann.Must(`mutation($id: ID!) { updatePost(input: {id: $id, `+edit+`}) { id } }`, kit.Vars{"id": post})
			suspend(mod, bob, false)
			kit.Equal(t, edit, w.SignIn("bob").Read(post, "{ text }").Raw, "null")
		}
	})
}
