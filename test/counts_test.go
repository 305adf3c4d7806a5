package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/test/kit"
)

// statementsOn returns the steps that read the table.
func statementsOn(steps []kit.Step, table string) []kit.Step {
	return slices.DeleteFunc(slices.Clone(steps), func(step kit.Step) bool {
		return !strings.Contains(step.Text, "SELECT") || !strings.Contains(step.Text, "FROM "+table+" ")
	})
}

// recordCached returns the steps of a read on the first server. If the server's lease on the cache
// had lapsed, the read went past the cache and left it as it was, so it is made again.
func recordCached(w *kit.World, read func()) (steps []kit.Step) {
	w.Settle()
	w.Eventually("a read uses the cache", func() bool {
		before := w.App().Cache.Stats().Bypasses
		steps = w.Servers[0].Record(read)
		return w.App().Cache.Stats().Bypasses == before
	})
	return steps
}

func TestALikeOrACommentLeavesTheRestOfAPostCached(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.StopClock() // No event runs twice, and so invalidates again.
		ann, bob, cy := w.User("ann"), w.User("bob"), w.User("cy")
		post := ann.Post("hello")
		bob.Comment(post, "first")
		bob.Like(post)
		const selection = "{ text likeCount commentCount comments { nodes { text } } likers { nodes { handle } } }"
		read := func(want string) []kit.Step {
			t.Helper()
			return recordCached(w, func() { kit.Equal(t, "post", ann.On(0).Read(post, selection).Raw, want) })
		}
		readsText := func(steps []kit.Step) bool {
			return slices.ContainsFunc(statementsOn(steps, "posts"), func(step kit.Step) bool { return strings.Contains(step.Text, "text") })
		}
		listsLikers := func(steps []kit.Step) bool {
			return slices.ContainsFunc(steps, func(step kit.Step) bool { return strings.Contains(step.Text, "liked_at") })
		}
		cold := read(`{"text":"hello","likeCount":1,"commentCount":1,"comments":{"nodes":[{"text":"first"}]},"likers":{"nodes":[{"handle":"bob"}]}}`)
		kit.Equal(t, "a first read has the comments' statements", len(statementsOn(cold, "comments")) > 0, true)

		cy.On(1).Like(post)
		steps := read(`{"text":"hello","likeCount":2,"commentCount":1,"comments":{"nodes":[{"text":"first"}]},"likers":{"nodes":[{"handle":"cy"},{"handle":"bob"}]}}`)
		kit.Equal(t, "statements on comments after a like", len(statementsOn(steps, "comments")), 0)
		kit.Equal(t, "the likers are listed after a like", listsLikers(steps), true)
		kit.Equal(t, "the text is read after a like", readsText(steps), false)

		cy.On(1).Comment(post, "second")
		steps = read(`{"text":"hello","likeCount":2,"commentCount":2,"comments":{"nodes":[{"text":"first"},{"text":"second"}]},"likers":{"nodes":[{"handle":"cy"},{"handle":"bob"}]}}`)
		kit.Equal(t, "the likers are listed after a comment", listsLikers(steps), false)
		kit.Equal(t, "the text is read after a comment", readsText(steps), false)

		ann.On(1).Must(`mutation($id: ID!) { updatePost(input: {id: $id, text: "edited"}) { id } }`, kit.Vars{"id": post})
		steps = read(`{"text":"edited","likeCount":2,"commentCount":2,"comments":{"nodes":[{"text":"first"},{"text":"second"}]},"likers":{"nodes":[{"handle":"cy"},{"handle":"bob"}]}}`)
		kit.Equal(t, "the text is read after an edit", readsText(steps), true)
	})
}

func TestALikersNextPageAsksOnlyTheShardOfThatLike(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.StopClock() // No event runs twice, and so invalidates again.
		reader, fan := w.User("reader").On(0), w.User("fan")
		var posts []string
		for n := range 6 {
			author := w.User(fmt.Sprint("author", n))
			reader.Follow(author)
			posts = append(posts, author.Post("hello"))
			fan.Like(posts[n])
		}
		slices.Reverse(posts)
		liked := make([]bool, len(posts))
		page := func() []kit.Step {
			t.Helper()
			return statementsOn(recordCached(w, func() {
				shown := reader.Must(`{ feed { nodes { viewerHasLiked } } }`, nil).Get("feed.nodes.#.viewerHasLiked").Array()
				kit.Equal(t, "liked", slice.Map(shown, gjson.Result.Bool), liked)
			}), "likes")
		}
		kit.Equal(t, "statements of the first page", len(page()), len(w.App().Shards.All()))
		for _, n := range []int{0, 1, 2, 3, 4, 5, 1, 4} {
			reader.With(map[bool]string{false: "likePost", true: "unlikePost"}[liked[n]], posts[n], "{ id }")
			liked[n] = !liked[n]
			kit.Equal(t, "statements after a like", len(page()), 1)
		}
	})
}

func TestABusySourceDoesNotSendTheRestOfAFeedToTheDatabase(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.StopClock() // No event runs twice, and so invalidates again.
		reader, quiet, busy := w.User("reader").On(0), w.User("quiet"), w.User("busy")
		reader.Follow(quiet, busy)
		w.User("fan").Follow(busy)
		w.User("other").Follow(busy)
		w.Settle()
		recordCached(w, func() { reader.Feed(3) }) // The inbox is built while it is empty, and only quiet's posts are pushed to it.
		var want []string
		for round := range 3 {
			want = append(want, fmt.Sprint("quiet ", round))
			quiet.Post(want[len(want)-1])
			for n := range 5 {
				want = append(want, fmt.Sprint("busy ", round, n))
				busy.Post(want[len(want)-1])
			}
		}
		slices.Reverse(want)
		steps := recordCached(w, func() { kit.Equal(t, "feed", reader.Feed(3), want) })
		scansOf := func(author *kit.User) (scans int) {
			named := fmt.Sprint(int64(id.User.Parse(author.ID)))
			for _, step := range statementsOn(steps, "posts") {
				if strings.Contains(fmt.Sprint(step.Text, step.Statement.Args), named) {
					scans++
				}
			}
			return scans
		}
		kit.Equal(t, "the busy timeline is scanned", scansOf(busy) > 1, true)
		kit.Equal(t, "scans of the quiet timeline", scansOf(quiet), 0)
	}, kit.Window(4), kit.Threshold(2))
}
