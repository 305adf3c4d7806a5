package test

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kith/kith/test/kit"
)

const follow = `mutation($id: ID!) { follow(userId: $id) { id } }`

func TestFollowDoesNotSurviveARacingBlock(t *testing.T) {
	// The follow waits at its first, second or third transaction: before the pair's
	// row is written, or before either copy is.
	for transaction := range int32(3) {
		t.Run(fmt.Sprint("transaction ", transaction+1), func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				ann, bob := w.User("ann"), w.User("bob")
				post := ann.PostTo("FOLLOWERS", "for followers")
				w.Settle()
				var begun atomic.Int32
				held := w.Servers[0].HoldWhen("the transaction", func(step kit.Step) bool {
					return step.Text[:5] == "BEGIN" && begun.Add(1) == transaction+1
				})
				following := meanwhile(func() { bob.On(0).Fails("NOT_FOUND", follow, kit.Vars{"id": ann.ID}) })
				held.Reached()
				ann.On(1).Relate("block", bob)
				held.Release()
				following()

				ann.Relate("unblock", bob)
				w.WarmAndCold(func() {
					kit.Equal(t, "the post", bob.Read(post, "{ id }").Raw, "null")
					kit.Equal(t, "followers", ann.List(ann.ID, "followers", "handle", 20), nil)
					kit.Equal(t, "following", bob.List(bob.ID, "following", "handle", 20), nil)
					kit.Equal(t, "notifications", ann.Notifications(), nil)
				})
				w.CheckIsClean()
			})
		})
	}
}

func TestRevocationHoldsWhenOnlyTheWriterLacksTheCache(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		reader := bob.On(1)
		kit.Equal(t, "before", reader.Read(post, "{ text }").Raw, `{"text":"hello"}`)

		w.Servers[0].CutOff()
		ann.On(0).Relate("block", bob)
		kit.Equal(t, "after the block", reader.Read(post, "{ text }").Raw, "null")

		// If the reading server is stalled and cannot deliver the pending invalidation, it stops
		// trusting its cache instead.
		w.Servers[1].Watch(func(step kit.Step) {
			if strings.Contains(step.Text, "FROM errands") {
				<-t.Context().Done()
			}
		})
		bob.On(0).Must(`mutation { logOut }`, nil)
		reader.Fails("UNAUTHENTICATED", `{ viewer { id } }`, nil)
	})
}

func TestSlowReaderCannotPutBackWhatWasRevoked(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		ann.Post("hello")
		w.Settle()

		// The slow reader has read bob's circle and built an inbox from it, but has not stored the
		// inbox yet.
		slow := w.Servers[0].Hold(`cache FinishInbox`)
		reading := meanwhile(func() { bob.On(0).Feed(20) })
		slow.Reached()
		ann.On(1).Relate("block", bob)
		slow.Release()
		reading()
		kit.Equal(t, "on the slow server", bob.On(0).Feed(20), nil)
		kit.Equal(t, "on the other", bob.On(1).Feed(20), nil)
	})
}

func TestCountsEqualTheirListsAfterRacingUndos(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		post := ann.Post("hello")
		for _, fan := range []*kit.User{bob, cat} {
			fan.Follow(ann)
			fan.Like(post)
		}
		removing := meanwhile(func() { ann.Relate("removeFollower", bob) })
		atOnce(20, func(int) { bob.Relate("unfollow", ann) })
		atOnce(20, func(int) { bob.With("unlikePost", post, "{ id }") })
		removing()
		w.WarmAndCold(func() {
			got := ann.Read(post, `{ likeCount likers { nodes { handle } } author { followerCount followers { nodes { handle } } } }`)
			kit.Equal(t, "counts and lists", got.Raw,
				`{"likeCount":1,"likers":{"nodes":[{"handle":"cat"}]},"author":{"followerCount":1,"followers":{"nodes":[{"handle":"cat"}]}}}`)
		})
		w.CheckIsClean()
	})
}

func TestLikesOfOnePostShareCommits(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post := ann.Post("hello")
		fans := make([]*kit.User, 60)
		for n := range fans {
			fans[n] = w.User(fmt.Sprint("fan", n))
		}
		atOnce(2*len(fans), func(n int) {
			kit.Equal(t, "the liker's own result", fans[n/2].With("likePost", post, "{ viewerHasLiked }").Raw, `{"viewerHasLiked":true}`)
		})
		kit.Equal(t, "count", ann.Read(post, "{ likeCount }").Get("likeCount").Int(), 60)
		kit.Equal(t, "distinct likers", len(slices.Compact(slices.Sorted(slices.Values(ann.List(post, "likers", "handle", 7))))), 60)
		kit.Equal(t, "notifications", len(ann.Notifications()), 60)
		w.CheckIsClean()
	})
}

func TestOverlappingRetriesMakeOnePostAndOneComment(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		bob.Follow(ann)
		bob.Feed(20)
		const create = `mutation($text: String) { createPost(input: {text: $text, audience: PUBLIC, idempotencyKey: "k"}) { id text } }`
		answers := make([]string, 10)
		atOnce(10, func(n int) { answers[n] = ann.Must(create, kit.Vars{"text": "hi"}).Get("createPost.id").String() })
		kit.Equal(t, "answers", answers, slices.Repeat(answers[:1], 10))
		w.WarmAndCold(func() { kit.Equal(t, "feed", bob.Feed(20), []string{"hi"}) })
		ann.Fails("CONFLICT", create, kit.Vars{"text": "other"})
		kit.Equal(t, "another user's post", cat.Must(create, kit.Vars{"text": "mine"}).Get("createPost.text").String(), "mine")

		post, parent := answers[0], cat.Comment(answers[0], "parent")
		const reply = `mutation($post: ID!, $to: ID, $text: String) { addComment(input: {postId: $post, replyToId: $to, text: $text, idempotencyKey: "k"}) { id } }`
		input := kit.Vars{"post": post, "to": parent, "text": "reply"}
		atOnce(10, func(n int) { answers[n] = bob.Must(reply, input).Raw })
		kit.Equal(t, "answers", answers, slices.Repeat(answers[:1], 10))
		kit.Equal(t, "notifications", cat.Notifications(), []string{"COMMENT_REPLIED bob"})
		cat.With("deleteComment", parent, "{ id }")
		kit.Equal(t, "a retry once its parent has gone", bob.Must(reply, input).Raw, answers[0])
		bob.Fails("CONFLICT", reply, kit.Vars{"post": post, "to": parent, "text": "other"})
		kit.Equal(t, "comments", ann.List(post, "comments", "text", 20), []string{"reply"})
		w.CheckIsClean()
	})
}

const rename = `mutation($handle: String) { updateProfile(input: {handle: $handle}) { handle } }`

func TestOneOfManyRivalsGetsAHandle(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		rivals := []*kit.User{w.User("ann"), w.User("bob"), w.User("cat")}
		codes := make([]string, 6)
		atOnce(6, func(n int) {
			if n < len(rivals) {
				codes[n] = rivals[n].Do(rename, kit.Vars{"handle": "Prize"}).Code()
			} else {
				codes[n] = w.Client("").Do(`mutation { register(input: {handle: "PRIZE", password: "long enough"}) { token } }`, nil).Code()
			}
		})
		slices.Sort(codes)
		kit.Equal(t, "outcomes", codes, append([]string{""}, slices.Repeat([]string{"CONFLICT"}, 5)...))
		w.CheckIsClean()
	})
}

func TestStalledRenameLosesItsClaimAndStrandsNobody(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		var begun atomic.Int32
		claimed := w.Servers[0].HoldWhen("the second step", func(step kit.Step) bool { return step.Text[:5] == "BEGIN" && begun.Add(1) == 2 })
		renaming := meanwhile(func() { ann.On(0).Fails("CONFLICT", rename, kit.Vars{"handle": "prize"}) })
		claimed.Reached()
		winner := w.User("prize")
		claimed.Release()
		renaming()

		found := ann.Must(`{ prize: user(handle: "prize") { id } ann: user(handle: "ann") { id } }`, nil)
		kit.Equal(t, "owners", kit.Strings(found.Get("@values.#.id")), []string{winner.ID, ann.ID})
		w.CheckIsClean()
	})
}
