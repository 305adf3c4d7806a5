package test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

// In a naive design, each scenario in this file would leave a hole in the feed: a post that is
// missing from it.

func TestPushDoesNotCreateAnInbox(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		bob.Follow(ann)
		posts := ann.PostMany("PUBLIC", "p", 10)
		for name, loseInbox := range map[string]func(){
			"flushed":    w.Flush,
			"expired":    func() { discardInbox(t, w, bob) },
			"new follow": func() { bob.Follow(cat) },
		} {
			w.Settle()
			kit.Equal(t, "before it is "+name, bob.Feed(20), posts)
			loseInbox()
			ann.Post(name)
			posts = slices.Insert(posts, 0, name)
			w.Settle()
			kit.Equal(t, name, bob.Feed(20), posts)
		}
	})
}

func discardInbox(t *testing.T, w *kit.World, of *kit.User) {
	if err := w.App().Feeds.Discard(t.Context(), []id.ID{id.User.Parse(of.ID)}); err != nil {
		t.Error(err)
	}
}

func TestPostIsPushedWhileTheInboxIsBuilt(t *testing.T) {
	for name, written := range map[string]int{"one post": 1, "more than the inbox holds": 9} {
		for _, flushed := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", draft lost: ", flushed), func(t *testing.T) {
				kit.Run(t, func(t *testing.T, w *kit.World) {
					ann, bob := w.User("ann"), w.User("bob")
					bob.Follow(ann)
					before := ann.PostMany("PUBLIC", "before", 2)
					w.Settle()

					scanned := w.Servers[0].Hold(`cache FinishInbox`)
					building := meanwhile(func() { bob.On(0).Feed(20) })
					scanned.Reached()
					if flushed {
						discardInbox(t, w, bob)
					}
					all := append(ann.On(1).PostMany("PUBLIC", "during", written), before...)
					w.Settle()
					kit.Equal(t, "while it is built", bob.On(1).Feed(20), all)
					scanned.Release()
					building()
					w.WarmAndCold(func() { kit.Equal(t, "feed", bob.Feed(3), all) })
				}, kit.Window(4))
			})
		}
	}
}

func TestAuthorPostsBeforeTheirCopyOfTheFollowExists(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		// The hold recognises a transaction by its slot. So ann's slot must differ from bob's and
		// from their pair's.
		ann, bob := w.User("ann"), w.User("bob")
		for n := 0; pairSlot(ann, bob) == slotOf(ann) || slotOf(bob) == slotOf(ann); n++ {
			bob = w.User(fmt.Sprint("bob", n))
		}
		ann.Post("before")
		w.Settle()

		annsCopy := w.Servers[0].Hold(fmt.Sprintf(`^BEGIN in slot %d$`, slotOf(ann)))
		following := meanwhile(func() { bob.On(0).Follow(ann) })
		annsCopy.Reached()
		w.Eventually("bob's copy has the follow", func() bool {
			w.Flush()
			return len(bob.On(1).Feed(20)) == 1
		})
		ann.On(1).Post("between")
		w.Eventually("the fan-out has missed bob", func() bool { return !w.Servers[1].App.Outbox.Busy() })
		kit.Equal(t, "the inbox that lacks the post", bob.On(1).Feed(20), []string{"before"})
		annsCopy.Release()
		following()
		kit.Equal(t, "once the follow has answered", bob.On(1).Feed(20), []string{"between", "before"})
	})
}

func slotOf(u *kit.User) id.Slot { return id.User.Parse(u.ID).Slot() }

func pairSlot(a, b *kit.User) id.Slot {
	return id.SlotOf(id.Pack(slices.Sorted(slices.Values([]id.ID{id.User.Parse(a.ID), id.User.Parse(b.ID)}))))
}

func TestAuthorCrossesTheThreshold(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob, cat := w.User("ann"), w.User("bob"), w.User("cat")
		bob.Follow(ann)
		var posts []string
		post := func(text string, wantPush bool) {
			t.Helper()
			bob.Feed(20)
			steps := w.Servers[0].Record(func() { ann.On(0).Post(text); w.Settle() })
			posts = slices.Insert(posts, 0, text)
			kit.Equal(t, text+" was pushed", slices.Contains(steps, kit.Step{Text: "cache Push", Shard: -1}), wantPush)
			kit.Equal(t, "after "+text, bob.On(0).Feed(20), posts)
			kit.Equal(t, "after "+text+", on the other server", bob.On(1).Feed(2), posts)
		}
		post("below", true)
		cat.Follow(ann)
		post("above", false)
		cat.Relate("unfollow", ann)
		post("below again", true)
		w.Servers[0].Restart(kit.Threshold(1))
		post("threshold lowered", false)
		w.Servers[0].Restart(kit.Threshold(100))
		post("threshold raised", true)
	}, kit.Threshold(2))
}

func TestWindowsOfDifferentDepthAreMerged(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		star, quiet, bob := w.User("star"), w.User("quiet"), w.User("bob")
		bob.Follow(star, quiet)
		w.User("fan").Follow(star)
		bob.Feed(20)
		// The inbox reaches back to the first post. The cached windows of the star's posts and of
		// bob's own end at much newer posts.
		all := quiet.PostMany("PUBLIC", "quiet", 2)
		all = append(bob.PostMany("PUBLIC", "own", 6), all...)
		all = append(star.PostMany("PUBLIC", "star", 9), all...)
		w.WarmAndCold(func() {
			for _, size := range []int{1, 3, 20} {
				kit.Equal(t, "feed", bob.Feed(size), all)
				kit.Equal(t, "backwards", bob.FeedBackwards(size), all)
			}
		})
	}, kit.Window(4), kit.Threshold(2))
}

func TestPostHiddenWhenPushedShowsLater(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		bob.Relate("mute", ann)
		bob.Feed(20)
		ann.Post("muted")
		ann.PostTo("FRIENDS", "for friends")
		narrow := ann.PostTo("ONLY_ME", "narrow")
		w.Settle()
		kit.Equal(t, "at first", bob.Feed(20), nil)
		bob.Relate("unmute", ann)
		kit.Equal(t, "unmuted", bob.Feed(20), []string{"muted"})
		ann.Follow(bob)
		kit.Equal(t, "befriended", bob.Feed(20), []string{"for friends", "muted"})
		ann.Must(`mutation($id: ID!) { updatePost(input: {id: $id, audience: PUBLIC}) { id } }`, kit.Vars{"id": narrow})
		kit.Equal(t, "widened", bob.Feed(20), []string{"narrow", "for friends", "muted"})
	})
}

func TestPushesFailForAWhile(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		all := ann.PostMany("PUBLIC", "before", 5)
		w.Settle()
		kit.Equal(t, "before", bob.On(0).Feed(20), all)
		bob.On(1).List(ann.ID, "posts", "text", 20)

		mendFirst, mendSecond := w.Servers[0].CutOff(), w.Servers[1].CutOff()
		all = append(ann.PostMany("PUBLIC", "during", 5), all...)
		kit.Equal(t, "without the cache", bob.Feed(4), all)
		w.Settle()
		mendFirst()
		mendSecond()
		all = append(ann.PostMany("PUBLIC", "after", 5), all...)
		w.WarmAndCold(func() {
			for _, size := range []int{20, 4} {
				kit.Equal(t, "feed", bob.Feed(size), all)
				kit.Equal(t, "profile", bob.List(ann.ID, "posts", "text", size), all)
			}
		})
	})
}

func TestFanOutGoesOnInChunks(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		fans := make([]*kit.User, 20)
		for n := range fans {
			fans[n] = w.User(fmt.Sprint("fan", n))
			fans[n].Follow(ann)
			fans[n].Feed(1)
		}
		steps := w.Servers[0].Record(func() { ann.On(0).Post("news"); w.Settle() })
		kit.Equal(t, "pushes of eight followers", count(steps, "cache Push"), 3)
		for _, fan := range fans {
			kit.Equal(t, fan.Handle, fan.Feed(1), []string{"news"})
		}
	}, kit.Window(1))
}

func count(steps []kit.Step, text string) (matching int) {
	for _, step := range steps {
		if strings.Contains(step.Text, text) {
			matching++
		}
	}
	return matching
}

func TestUpkeepRepairsAnInboxThatLacksAPost(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		ann.Post("pushed")
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		bob.Feed(20)
		upkeep := func() int {
			w.Advance(time.Minute)
			repaired, err := w.App().Upkeep(t.Context())
			kit.Equal(t, "error", err, nil)
			return repaired
		}
		kit.Equal(t, "repairs of a whole inbox", upkeep(), 0)

		// No failure in Kith creates a hole, so the test writes this post directly to the database.
		author := id.User.Parse(ann.ID)
		_, err := w.App().Shards.For(author.Slot()).CreateNew(t.Context(), &ent.Post{
			ID: id.Imported(w.Now(), author.Slot(), 0), Slot: author.Slot(), SourceID: author, Text: "never pushed", Audience: "PUBLIC",
		})
		kit.Equal(t, "error", err, nil)
		w.Servers[0].ExpectErrors()
		kit.Equal(t, "the hole", bob.Feed(20), []string{"pushed"})
		kit.Equal(t, "repairs", upkeep(), 1)
		kit.Equal(t, "repaired", bob.Feed(20), []string{"never pushed", "pushed"})
	})
}

func TestMarkOfAPulledAuthorOutlastsEveryInbox(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		ann.Post("first")
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(2*cache.InboxLifetime - time.Minute)
		bob.Feed(20)
		ann.Post("as the first mark ends")
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(cache.InboxLifetime)
		w.Servers[1].Restart() // The new server reloads which authors are pulled, and finds the same inbox.
		kit.Equal(t, "feed", bob.On(1).Feed(20), []string{"as the first mark ends", "first"})
	}, kit.Threshold(1))
}
