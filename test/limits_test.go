package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

const (
	createPost = `mutation($input: CreatePostInput!) { createPost(input: $input) { text } }`
	addComment = `mutation($input: AddCommentInput!) { addComment(input: $input) { text } }`
	family     = "👨‍👩‍👧‍👦"
)

func TestTextComesBackAsItWasSent(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		for _, text := range []string{strings.Repeat("界", 5000), strings.Repeat(family, 5000), " a\r\n\x00\\'\"?<\u2028e\u0301 "} {
			post := ann.Post(text)
			w.Flush()
			kit.Equal(t, "post", ann.Read(post, "{ text }").Get("text").String() == text, true)
		}
		post, longest := ann.Post("x"), strings.Repeat(family, 512)
		ann.Comment(post, longest)
		kit.Equal(t, "comment", slices.Equal(ann.List(post, "comments", "text", 1), []string{longest}), true)
	})
}

func TestInputPastALimitNamesItAndWritesNothing(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post, accents := ann.Post("x"), "a"+strings.Repeat("\u0301", 70_000)
		users := make([]string, 1001)
		for n := range users {
			users[n] = id.Global{Kind: id.User, ID: id.ID(n + 1)}.String()
		}
		ann.Must(createPost, kit.Vars{"input": kit.Vars{"text": "y", "audience": "FRIENDS_EXCEPT", "audienceUserIds": users[:1000]}})
		long := func(n int) string { return strings.Repeat("界", n) }
		for _, c := range []struct {
			operation string
			input     kit.Vars
			field     string
			limit     int64
		}{
			{createPost, kit.Vars{"text": long(5001)}, "text", 5000},
			{createPost, kit.Vars{"text": accents}, "text", 128 << 10},
			{createPost, kit.Vars{"text": "z", "audience": "FRIENDS_EXCEPT", "audienceUserIds": users}, "audienceUserIds", 1000},
			{createPost, kit.Vars{"text": "z", "idempotencyKey": long(257)}, "idempotencyKey", 256},
			{addComment, kit.Vars{"postId": post, "text": long(513)}, "text", 512},
			{addComment, kit.Vars{"postId": post, "text": accents}, "text", 16 << 10},
			{updateProfile, kit.Vars{"handle": long(31)}, "handle", 30},
			{updateProfile, kit.Vars{"displayName": long(51)}, "displayName", 50},
			{updateProfile, kit.Vars{"bio": long(301)}, "bio", 300},
			{updateProfile, kit.Vars{"bio": accents}, "bio", 300 * 32},
			{updateProfile, kit.Vars{"area": long(101)}, "area", 100},
			{register, kit.Vars{"handle": "bob", "password": long(257)}, "password", 256},
		} {
			got := ann.Fails("LIMIT_EXCEEDED", c.operation, kit.Vars{"input": c.input}).Get("extensions")
			kit.Equal(t, "field and limit", fmt.Sprint(got.Get("field"), got.Get("limit")), fmt.Sprint(c.field, " ", c.limit))
		}
		const nodes = `query($ids: [ID!]!) { nodes(ids: $ids) { id } }`
		kit.Equal(t, "100 ids", ann.Must(nodes, kit.Vars{"ids": users[:100]}).Get("nodes.#").Int(), 100)
		ann.Fails("LIMIT_EXCEEDED", nodes, kit.Vars{"ids": users[:101]})

		kit.Equal(t, "posts", ann.Feed(20), []string{"y", "x"})
		kit.Equal(t, "the rest", ann.Read(post, "{ commentCount author { handle bio } }").Raw, `{"commentCount":0,"author":{"handle":"ann","bio":null}}`)
	})
}

func TestBadInputNamesItsField(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		post, elsewhere := ann.Post("x"), ann.Comment(ann.Post("y"), "on another post")
		followers := ann.Must(`{ viewer { user { followers { pageInfo { endCursor } } } } }`, nil).Get("viewer.user.followers.pageInfo.endCursor").String()
		for operation, field := range map[string]string{
			`{ feed(first: 101) { __typename } }`:                          "first",
			`{ feed(first: -1) { __typename } }`:                           "first",
			`{ feed(last: 101) { __typename } }`:                           "last",
			`{ feed(first: 1, last: 1) { __typename } }`:                   "last",
			`{ feed(after: "nonsense") { __typename } }`:                   "after",
			`{ feed(before: "AAAAAAAAAAAAAAAAAAAAAA") { __typename } }`:    "before",
			fmt.Sprintf(`{ feed(after: %q) { __typename } }`, followers):   "after",
			`{ viewer { user { followers(first: 101) { __typename } } } }`: "first",
			`{ user { id } }`:                                    "id",
			`{ user(id: "x", handle: "x") { id } }`:              "id",
			`mutation { createPost(input: {}) { id } }`:          "text",
			`mutation { createPost(input: {text: " "}) { id } }`: "text",
			`mutation { createPost(input: {text: "x", audience: SELECTED_FRIENDS, audienceUserIds: ["bob"]}) { id } }`:         "audienceUserIds",
			fmt.Sprintf(`mutation { createPost(input: {text: "x", audience: PUBLIC, audienceUserIds: [%q]}) { id } }`, bob.ID): "audienceUserIds",
			fmt.Sprintf(`mutation { addComment(input: {postId: %q, text: "x", replyToId: %q}) { id } }`, post, elsewhere):      "replyToId",
			fmt.Sprintf(`mutation { follow(userId: %q) { id } }`, ann.ID):                                                      "userId",
			`mutation { register(input: {handle: "cat", password: "short"}) { token } }`:                                       "password",
			`mutation { register(input: {handle: "cat"}) { token } }`:                                                          "password",
			`mutation { markNotificationsRead(upTo: "nonsense") { id } }`:                                                      "upTo",
		} {
			kit.Equal(t, operation, ann.Fails("BAD_USER_INPUT", operation, nil).Get("extensions.field").String(), field)
		}
		ann.Fails("BAD_USER_INPUT", createPost, kit.Vars{"input": kit.Vars{"text": "x", "audience": "only_me"}})
		ann.Fails("NOT_FOUND", follow, kit.Vars{"id": post})
	})
}

func TestFollowingStopsAtFiveThousand(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, last, extra := w.User("ann"), w.User("last"), w.User("extra")
		importLines(t, w, "follows", numberedLines(4999, "ann u%d")...)
		ann.Follow(last)
		ann.Follow(last)
		kit.Equal(t, "limit", ann.Fails("LIMIT_EXCEEDED", follow, kit.Vars{"id": extra.ID}).Get("extensions.limit").Int(), 5000)
		ann.Relate("unfollow", last)
		ann.Follow(extra)
		extra.Post("from one of 5,000")
		w.WarmAndCold(func() { kit.Equal(t, "feed", ann.Feed(20), []string{"from one of 5,000"}) })
	})
}
