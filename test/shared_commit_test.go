package test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
)

// untilShared repeats a round of concurrent writes until a commit that several of them share has sent a statement with
// the text. Each round is told its number.
func untilShared(w *kit.World, text string, round func(number int)) {
	var shared atomic.Bool
	defer w.Servers[0].Watch(func(step kit.Step) {
		if step.Statement != nil && len(step.Statement.Tx) > 1 && strings.Contains(step.Text+fmt.Sprint(step.Statement.Args), text) {
			shared.Store(true)
		}
	})()
	rounds := 0
	w.Eventually("a shared commit has "+text, func() bool {
		round(rounds)
		rounds++
		return shared.Load()
	})
}

// piledUp runs the writes while the server's next commit is held, so that they have to wait together.
func piledUp(w *kit.World, first func(), writes ...func()) {
	w.Settle()
	held := w.Servers[0].Hold(`^BEGIN`)
	wait := meanwhile(first)
	held.Reached()
	var all sync.WaitGroup
	for _, write := range writes {
		all.Go(write)
	}
	all.Wait() // They do not wait for ever behind a commit that is stuck.
	held.Release()
	wait()
}

func TestBadPostInASharedCommitFailsAlone(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const create = `mutation($text: String!, $key: String) { createPost(input: {text: $text, audience: PUBLIC, idempotencyKey: $key}) { id } }`
		ann, bob := w.User("ann").On(0), w.User("bob").On(0)
		bob.Follow(ann)
		bob.Feed(20)
		ann.Must(create, kit.Vars{"text": "first", "key": "used"})
		want := []string{"first"}
		post := func(author *kit.User, text string) func() {
			want = append(want, text)
			return func() { author.Post(text) }
		}
		untilShared(w, "INTO receipts", func(round int) {
			piledUp(w, post(ann, fmt.Sprint("held ", round)),
				post(ann, fmt.Sprint("before ", round)), post(bob, fmt.Sprint("beside ", round)),
				func() { ann.Fails("CONFLICT", create, kit.Vars{"text": "other input", "key": "used"}) },
				post(ann, fmt.Sprint("after ", round)))
		})
		untilShared(w, "INTO events", func(round int) {
			piledUp(w, post(ann, fmt.Sprint("held again ", round)), post(ann, fmt.Sprint("one ", round)), post(ann, fmt.Sprint("two ", round)))
		})
		w.Settle()
		slices.Sort(want)
		w.WarmAndCold(func() { kit.Equal(t, "each post once", slices.Sorted(slices.Values(bob.Feed(20))), want) })
		w.CheckIsClean()
	})
}

func TestLikesThatShareACommitAreEachCountedLoggedAndNotifiedOnce(t *testing.T) {
	for name, isRepeated := range map[string]bool{"all new": false, "one is a repeat": true} {
		t.Run(name, func(t *testing.T) {
			kit.Run(t, func(t *testing.T, w *kit.World) {
				key, fan := w.Key("backend", "events"), w.User("fan").On(0)
				authors := []*kit.User{w.User("ann"), w.User("bob"), w.User("cat")}
				var posts []string
				untilShared(w, "INTO likes", func(int) {
					var likes []func()
					for n := range 3 * len(authors) {
						post := authors[n%len(authors)].Post("hello")
						if isRepeated && n > 0 && n%2 == 0 {
							fan.Like(post)
						}
						posts = append(posts, post)
						likes = append(likes, func() {
							kit.Equal(t, "the answer", fan.With("likePost", post, "{ likeCount }").Get("likeCount").Int(), 1)
						})
					}
					piledUp(w, likes[0], likes[1:]...)
				})
				w.Settle()
				for _, post := range posts {
					kit.Equal(t, "a post", fan.On(1).Read(post, "{ likeCount viewerHasLiked }").Raw, `{"likeCount":1,"viewerHasLiked":true}`)
				}
				for _, author := range authors {
					kit.Equal(t, "notifications", author.Notifications(), slices.Repeat([]string{"POST_LIKED fan"}, len(posts)/len(authors)))
				}
				events, _ := key.Events("")
				kit.Equal(t, "logged likes", strings.Count(strings.Join(summaries(events), "\n"), "like.created"), len(posts))
				w.CheckIsClean()
			}, kit.EventLog(time.Hour))
		})
	}
}
