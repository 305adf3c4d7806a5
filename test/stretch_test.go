package test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/test/kit"
)

// With a window of 4, a read below the inbox keeps 16 posts.

func TestScrollingBelowTheInboxMergesTimelinesOnceForSeveralPages(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		all := ann.PostMany("PUBLIC", "old", 18)
		// Otherwise the follow's event falls due when the clock moves, runs again, and retires the stretch.
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(2 * time.Minute)
		var steps []kit.Step
		scrollsOn := func(n int) bool {
			return w.Servers[n].UnderOneLease(func() { steps = w.Servers[n].Record(func() { kit.Equal(t, "the feed", bob.On(n).Feed(2), all) }) })
		}
		w.Eventually("he scrolls on one server and then the other, each trusting its cache", func() bool { return scrollsOn(0) && scrollsOn(1) })
		merges := slices.DeleteFunc(steps, func(step kit.Step) bool { return !strings.Contains(step.Text, "post_author_id_id_slot") })
		if len(merges) > 1 { // That server may have to load bob's own timeline.
			t.Errorf("nine pages read timelines %d times", len(merges))
		}
	}, kit.Window(4))
}

func TestPagesBelowTheInboxFollowEveryChange(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		bob.Befriend(ann)
		oldest := ann.PostMany("PUBLIC", "oldest", 3)
		cats := cat.PostMany("PUBLIC", "cat", 2)
		trashed := ann.Post("trashed")
		newest := ann.PostMany("PUBLIC", "newest", 8)
		ann.With("deletePost", trashed, "")
		w.Settle()
		w.Advance(2 * time.Minute)
		kit.Equal(t, "at first", bob.Feed(2), slices.Concat(newest, oldest))

		ann.With("restorePost", trashed, "{ id }")
		newest = append(newest, "trashed")
		kit.Equal(t, "after a restore", bob.Feed(2), slices.Concat(newest, oldest))
		bob.Follow(cat)
		kit.Equal(t, "of friends", slices.Concat(bob.FeedPages("FRIENDS", 2)...), slices.Concat(newest, oldest))
		kit.Equal(t, "after a follow", bob.Feed(2), slices.Concat(newest, cats, oldest))
		importLines(t, w, importer.Posts, postsHeader, "1,cat,imported,2020-01-01,")
		kit.Equal(t, "after an import", bob.Feed(2), slices.Concat(newest, cats, oldest, []string{"imported"}))
	}, kit.Window(4))
}

func TestPostThatCommitsLateShowsBelowTheInbox(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		ann.Post("first")
		w.Settle()
		held := w.Servers[0].Hold(`^BEGIN`)
		wait := meanwhile(func() { ann.On(0).Post("late") })
		held.Reached()
		w.Advance(time.Second)
		newer := ann.On(1).PostMany("PUBLIC", "newer", 10)
		w.Settle()
		cursor := bob.Must(`{ feed(first: 9) { pageInfo { endCursor } } }`, nil).Get("feed.pageInfo.endCursor").Str
		lastPage := func() []string {
			return kit.Strings(bob.Must(pageOfFeed, kit.Vars{"after": cursor}).Get("feed.nodes.#.text"))
		}
		kit.Equal(t, "before its commit", lastPage(), []string{newer[9], "first"})
		held.Release()
		wait()
		w.Settle()
		kit.Equal(t, "after it", lastPage(), []string{newer[9], "late", "first"})
	}, kit.Window(4))
}
