package test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/test/kit"
)

func aliased(count int, field string) string {
	return strings.Join(numberedLines(count, "a%d: "+field), " ")
}

func TestWorkPastTheBudgetIsRefusedAndNamesItsLimit(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		s, ann, bob := &skew{World: w}, w.User("ann"), w.User("bob")
		author := id.User.Parse(ann.ID)
		post := s.posts("PUBLIC", 1, func(int) id.ID { return author })[0]
		s.posts("ONLY_ME", 1999, func(int) id.ID { return author })
		s.owned("comments", post.Slot(), 100, func(int) kit.Row {
			return kit.Row{"post_id": post, "author_id": author, "reply_to_id": 0, "text": "mine"}
		})
		w.Flush()
		vars := kit.Vars{"id": id.Global{Kind: id.Post, ID: post}.String()}
		refused := func(by *kit.User, limit int64, query string) {
			t.Helper()
			answer := by.Do(query, vars)
			kit.Equal(t, query[:min(len(query), 80)], fmt.Sprint(answer.Code(), " ", answer.Get("errors.#.extensions.limit").Raw, answer.Get("data").Raw),
				fmt.Sprintf("LIMIT_EXCEEDED [%d]null", limit))
		}

		// The 6,000 lists all belong to one author, so the hidden posts are skipped only once.
		steps := w.Servers[0].Record(func() {
			found := bob.On(0).Must(`query($id: ID!) { post(id: $id) { comments(first: 100) { nodes { post { comments(first: 60) { nodes {
				author { posts(first: 1) { nodes { id } } } } } } } } } }`, vars)
			kit.Equal(t, "the posts in nested lists", found.Get("@dig:id|#").Int(), 6000)
		})
		kit.Equal(t, "they take few queries", count(steps, "FROM posts") < 50, true)
		// Skipping hidden items must never cause a refusal by itself, because the refusal would
		// reveal how many there are.
		kit.Equal(t, "lists that skip 60,000", bob.Must("{"+aliased(30, `user(handle: "ann") { posts(first: 1) { nodes { id } } }`)+"}", nil).Get("@dig:id|#").Int(), 30)

		// Each alias counts as a separate field for the database's work too.
		refused(bob, 1_000_000, "{"+aliased(4, "viewer { ...wide }")+"} fragment wide on Viewer {"+aliased(900, "unreadNotificationCount")+"}")

		// The estimate of a query's size counts a post's entities as three objects. This post has
		// far more.
		vars["id"] = ann.Post(strings.Repeat("https://a.example ", 250))
		for range 10 {
			bob.Comment(vars["id"].(string), "again")
		}
		refused(bob, 100_000, `query($id: ID!) { post(id: $id) { comments(first: 10) { nodes { post {`+aliased(50, "entities { url }")+`} } } } }`)
	}, unhurried)
}

// unhurried raises the operation timeout, so that a test reaches the limit that it checks before
// the deadline.
func unhurried(_ *app.Options, o *app.ServeOptions) { o.Timeouts.Operation = time.Hour }

func TestLongTextsCountWhetherTheyAreSelectedOrNot(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		s, ann := &skew{World: w}, w.User("ann")
		me, group := id.User.Parse(ann.ID), ann.Group()
		long, in := strings.Repeat("👨‍👩‍👧‍👦", 5000), id.Conversation.Parse(group)
		for n := range 20 {
			s.owned("posts", me.Slot(), 1, func(int) kit.Row {
				return kit.Row{"author_id": me, "text": long, "audience": string(model.AudiencePublic)}
			})
			s.owned("messages", in.Slot(), 1, func(int) kit.Row {
				return kit.Row{"conversation_id": in, "seq": n + 1, "sender_id": me, "text": long, "packet_id": 0, "idempotency_key": "", "recall_seq": 0}
			})
		}
		w.Flush()
		for name, page := range map[string]string{"posts": `feed { nodes { id } }`, "messages": `conversation(id: "` + group + `") { messages { nodes { id } } }`} {
			kit.Equal(t, name+" within the budget", ann.Must("{"+aliased(3, page)+"}", nil).Get("@dig:id|#").Int(), 60)
			kit.Equal(t, name+" past it", ann.Fails("LIMIT_EXCEEDED", "{"+aliased(15, page)+"}", nil).Get("extensions.limit").Int(), 32<<20)
		}
	})
}

func TestEventHasABudgetOfItsOwn(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := bob.Post("hello")
		ann.PostMany("PUBLIC", strings.Repeat("👨‍👩‍👧‍👦", 4990), 4)
		lists := func(count int) string { // Each reads those posts' 500 KB again.
			pages := strings.Join(numberedLines(count, "a%d: posts(first: %[1]d) { nodes { id } }"), " ")
			return `subscription($id: ID!) { commentAdded(postId: $id) { node { text author {` + pages + `} } } }`
		}
		modest, greedy := bob.Subscribe(lists(50), kit.Vars{"id": post}), bob.Subscribe(lists(80), kit.Vars{"id": post})
		for _, text := range []string{"one", "two", "three"} {
			ann.Comment(post, text)
			kit.Equal(t, "an event within its budget", modest.Next().Get("node.text").String(), text)
			refused, _ := greedy.Wait()
			kit.Equal(t, "an event past it", refused.Code()+refused.Get("data").Raw, "LIMIT_EXCEEDEDnull")
		}
	})
}

func TestActionThatChangesNothingStoresNothingAndKeepsFeedsWarm(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, stranger, former := w.User("ann").On(0), w.User("stranger"), w.User("former")
		ann.Follow(former)
		former.Follow(ann)
		former.Relate("unfollow", ann)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		ann.Feed(20)
		builds := w.App().Cache.Stats().InboxBuilds
		for _, undo := range []string{"unfollow", "unblock", "unmute", "showPostsTo", "removeFollower"} {
			stranger.Relate(undo, ann)
		}
		for _, action := range []string{"unfollow", "unblock", "showPostsTo", "mute", "mute", "unmute", "unmute"} {
			former.Relate(action, ann)
		}
		ann.Feed(20)
		kit.Equal(t, "inboxes built again", w.App().Cache.Stats().InboxBuilds, builds)
		pairs, copies := 0, 0
		for _, db := range w.App().Shards.All() {
			pairs, copies = pairs+kit.Must(db.Pair.Query().Count(t.Context())), copies+kit.Must(db.Relation.Query().Count(t.Context()))
		}
		kit.Equal(t, "pairs and their copies", []int{pairs, copies}, []int{1, 2})
	})
}

func TestRetryOfABlockDoesNotAnswerBeforeItHolds(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		w.Settle()
		kit.Equal(t, "before", bob.On(1).Read(post, "{ text }").Raw, `{"text":"hello"}`)
		stalled := w.Servers[0].Hold("cache Deliver")
		wait := meanwhile(func() { ann.On(0).Relate("block", bob) })
		stalled.Reached()
		ann.On(1).Relate("block", bob)
		kit.Equal(t, "after the retry", bob.On(1).Read(post, "{ text }").Raw, "null")
		stalled.Release()
		wait()
	})
}
