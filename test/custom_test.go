package test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

const (
	newPost  = `mutation($input: CreatePostInput!) { createPost(input: $input) { id } }`
	editPost = `mutation($input: UpdatePostInput!) { updatePost(input: $input) { custom editedAt media { id } } }`
)

func TestCustomDataComesBackTheSameAndIsNeverReadAsText(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		const value = `{"big":9223372036854775807,"bigger":18446744073709551615,"color":"#ff5500 @bob https://example.com <\"\\\n>","none":null,"route":[[0.1,-1e-7],{}]}`
		data := json.RawMessage(value)
		chat := ann.Direct(bob)
		ann.Must(updateProfile, kit.Vars{"input": kit.Vars{"custom": data}})
		post := postWith(ann, kit.Vars{"custom": data})
		ann.Must(`mutation($input: AddCommentInput!) { addComment(input: $input) { id } }`, kit.Vars{"input": kit.Vars{"postId": post, "custom": data}})
		stream := bob.SubscribeBy(kit.EventStream, `subscription { messageReceived { custom } }`, nil)
		message := ann.Must(`mutation($input: SendMessageInput!) { sendMessage(input: $input) { id } }`,
			kit.Vars{"input": kit.Vars{"conversationId": chat, "custom": data, "idempotencyKey": "k"}}).Get("sendMessage.id").Str
		kit.Equal(t, "the message", stream.Next().Get("custom").Raw, value)
		w.WarmAndCold(func() {
			kit.Equal(t, "the post", bob.Read(post, `{ custom topics { name } entities { kind } author { custom } comments { nodes { custom } } }`).Raw,
				`{"custom":`+value+`,"topics":[],"entities":[],"author":{"custom":`+strings.Replace(value, `"none":null,`, "", 1)+`},"comments":{"nodes":[{"custom":`+value+`}]}}`)
		})
		kit.Equal(t, "bob's notifications", bob.Notifications(), []string{"FOLLOWED ann"})
		kit.Equal(t, "a literal", ann.Must(`mutation($n: JSON) { createPost(input: {custom: {big: 9223372036854775807, list: [1.5, $n, RED, [], {}]}}) { custom } }`, kit.Vars{"n": 2}).Raw,
			`{"createPost":{"custom":{"big":9223372036854775807,"list":[1.5,2,"RED",[],{}]}}}`)
		kit.Equal(t, "a literal empty list in an update", bob.Must(`mutation { updateProfile(input: {custom: {tags: []}}) { custom } }`, nil).Get("updateProfile.custom").Raw, `{"tags":[]}`)
		ann.Fails("BAD_USER_INPUT", `mutation { createPost(input: {custom: {big: 9223372036854775808}}) { custom } }`, nil)
		ann.Fails("BAD_USER_INPUT", `mutation { createPost(input: {custom: {big: 1e999}}) { custom } }`, nil)

		bob.Must(makeReport, kit.Vars{"id": message, "reason": "odd"})
		kit.Equal(t, "once recalled", ann.With("recallMessage", message, "{ custom }").Raw, `{"custom":null}`)
		kit.Equal(t, "its report", admin(t, w).Must(`{ reports { nodes { custom } } }`, nil).Get("reports.nodes.0.custom").Raw, value)
	})
}

func TestCustomDataHasLimitsAndPassesTheContentCheck(t *testing.T) {
	words := filepath.Join(t.TempDir(), "words")
	kit.Equal(t, "error", os.WriteFile(words, []byte("darn\n"), 0o600), nil)
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		nested := func(levels int) json.RawMessage {
			return json.RawMessage(`{"a":` + strings.Repeat("[", levels-1) + strings.Repeat("]", levels-1) + "}")
		}
		sized := func(bytes int) kit.Vars { return kit.Vars{"a": strings.Repeat("<", bytes-len(`{"a":""}`))} }
		post := postWith(ann, kit.Vars{"custom": nested(10)})
		full := postWith(ann, kit.Vars{"custom": sized(16 << 10)})
		for code, values := range map[string][]any{
			"LIMIT_EXCEEDED":   {nested(11), sized(16<<10 + 1)},
			"BAD_USER_INPUT":   {"text", 1, []int{1}, `{"a":1}`},
			"CONTENT_REJECTED": {kit.Vars{"a": []string{"well\ndarn"}}, kit.Vars{"darn": 1}},
		} {
			for _, value := range values {
				kit.Equal(t, "the field", ann.Fails(code, newPost, kit.Vars{"input": kit.Vars{"custom": value}}).Get("extensions.field").Str, "custom")
				ann.Fails(code, editPost, kit.Vars{"input": kit.Vars{"id": post, "custom": value}})
				ann.Fails(code, updateProfile, kit.Vars{"input": kit.Vars{"custom": value}})
			}
		}
		ann.Fails("LIMIT_EXCEEDED", editPost, kit.Vars{"input": kit.Vars{"id": full, "custom": kit.Vars{"b": 1}}})
		ann.Fails("BAD_USER_INPUT", newPost, kit.Vars{"input": kit.Vars{"custom": kit.Vars{}}})
		ann.Must(newPost, kit.Vars{"input": kit.Vars{"custom": kit.Vars{"a": 1}, "idempotencyKey": "k"}})
		ann.Fails("CONFLICT", newPost, kit.Vars{"input": kit.Vars{"custom": kit.Vars{"a": 2}, "idempotencyKey": "k"}})
	}, func(o *app.Options, _ *app.ServeOptions) { o.BlockedWords = words })
}

func TestUpdatesOfCustomDataMergeAtTheTopLevel(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post := postWith(ann, kit.Vars{"custom": kit.Vars{"keep": 1, "drop": 1, "deep": kit.Vars{"a": 1}}})
		edit := func(input kit.Vars) kit.Vars {
			input["id"] = post
			return kit.Vars{"input": input}
		}
		kit.Equal(t, "a change of nothing", ann.Must(editPost, edit(kit.Vars{"custom": kit.Vars{"keep": 1}})).Get("updatePost.editedAt").Raw, "null")
		kit.Equal(t, "the merge", ann.Must(editPost, edit(kit.Vars{"custom": kit.Vars{"drop": nil, "deep": kit.Vars{"b": nil}}})).Get("updatePost.custom").Raw,
			`{"deep":{"b":null},"keep":1}`)
		atOnce(16, func(n int) {
			ann.Must(editPost, edit(kit.Vars{"custom": kit.Vars{fmt.Sprint("k", n): n}}))
			ann.Must(updateProfile, kit.Vars{"input": kit.Vars{"custom": kit.Vars{fmt.Sprint("k", n): n}}})
		})
		kit.Equal(t, "the keys", ann.Read(post, "{ custom author { custom } }").Get("[custom.@keys.#,author.custom.@keys.#]").Raw, "[18,16]")
		ann.Fails("BAD_USER_INPUT", editPost, edit(kit.Vars{"custom": nil}))
		kit.Equal(t, "cleared", ann.Must(editPost, edit(kit.Vars{"custom": nil, "text": "words"})).Get("updatePost.custom").Raw, "null")

		quote, plain := postWith(ann, kit.Vars{"originalId": post, "custom": kit.Vars{"a": 1}}), postWith(ann, kit.Vars{"originalId": post})
		ann.Fails("BAD_USER_INPUT", editPost, kit.Vars{"input": kit.Vars{"id": plain, "custom": kit.Vars{"a": 1}}})
		ann.Fails("BAD_USER_INPUT", editPost, kit.Vars{"input": kit.Vars{"id": quote, "custom": kit.Vars{"a": nil}}})
		ann.With("deletePost", post, "")
		kit.Equal(t, "what outlasts the original", ann.List(ann.ID, "posts", "id", 5), []string{quote})
		w.CheckIsClean()
	})
}

func TestListsOfOneKindAreThoseListsFiltered(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		ann.Follow(bob)
		for n, kind := range []string{"run", "Run", "ride", "run", "run"} {
			for _, author := range []*kit.User{ann, bob, cat} {
				postWith(author, kit.Vars{"text": fmt.Sprint(author.Handle, n), "kind": kind})
			}
		}
		postWith(bob, kit.Vars{"text": "hidden", "kind": "run", "audience": "FRIENDS"})
		bob.PostMany("PUBLIC", "plain", 30)
		const page = `(kind: "run", first: 2, after: $after) { nodes { text } pageInfo { hasNextPage endCursor } }`
		w.WarmAndCold(func() {
			kit.Equal(t, "the feed", ann.Pages(`query($after: String) { feed`+page+` }`, "feed", "text"), [][]string{{"bob4", "ann4"}, {"bob3", "ann3"}, {"bob0", "ann0"}})
			kit.Equal(t, "a profile", ann.Pages(`query($after: String) { user(handle: "bob") { posts`+page+` } }`, "user.posts", "text"), [][]string{{"bob4", "bob3"}, {"bob0"}})
		})
		ann.Fails("BAD_USER_INPUT", `{ feed(kind: "") { nodes { id } } }`, nil)
		ann.Fails("LIMIT_EXCEEDED", newPost, kit.Vars{"input": kit.Vars{"text": "x", "kind": strings.Repeat("k", 33)}})
	})
}

func TestAPostsFilesCanBeChanged(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		kept, dropped, added := ann.Upload(), ann.Upload(), ann.Upload()
		post := postWith(ann, kit.Vars{"mediaIds": []string{kept, dropped}})
		files := func(ids ...string) kit.Vars {
			return kit.Vars{"input": kit.Vars{"id": post, "mediaIds": append([]string{}, ids...)}}
		}
		ann.Fails("BAD_USER_INPUT", editPost, files())
		ann.Fails("NOT_FOUND", editPost, files(added, bob.Upload()))
		for range 2 {
			kit.Equal(t, "the files", kit.Strings(ann.Must(editPost, files(added, kept)).Get("updatePost.media.#.id")), []string{added, kept})
		}
		ann.Fails("BAD_USER_INPUT", editPost, files(dropped))
		ann.Fails("BAD_USER_INPUT", newPost, kit.Vars{"input": kit.Vars{"mediaIds": []string{added}}})
		kit.Equal(t, "what bob can fetch", bob.Must(`query($ids: [ID!]!) { nodes(ids: $ids) { __typename } }`, kit.Vars{"ids": []string{kept, dropped, added}}).Raw,
			`{"nodes":[{"__typename":"Media"},null,{"__typename":"Media"}]}`)
		w.Advance(25 * time.Hour)
		w.Upkeep()
		kit.Equal(t, "two files with their thumbnails", w.Files(), 4)
		w.CheckIsClean()
	})
}
