package test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

func TestAnotherServerTakesOverAStalledEvent(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		bob.Follow(ann)
		w.Settle()
		bob.On(1).Feed(20)
		added := bob.On(1).Subscribe(`subscription { feedPostAdded { node { text } } }`, nil)

		stalled := w.Servers[0].Hold(`cache Push`)
		ann.On(0).Post("taken over")
		stalled.Reached()
		w.Advance(time.Minute)
		kit.Equal(t, "event", added.Next().Get("node.text").String(), "taken over")
		kit.Equal(t, "feed", bob.On(1).Feed(20), []string{"taken over"})

		stalled.Release()
		w.Settle()
		ann.Post("next")
		kit.Equal(t, "the repeat sends nothing", added.Next().Get("node.text").String(), "next")
		kit.Equal(t, "and doubles nothing", bob.On(1).Feed(20), []string{"next", "taken over"})
		w.Eventually("the rows are deleted", w.OutboxIsEmpty)
	})
}

func TestFailingEventBacksOffIsParkedAndCanBeReplayed(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann"), w.User("bob")
		post := ann.Post("hello")
		bob.Like(post)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Servers[0].ExpectErrors()
		w.Servers[1].ExpectErrors()

		ctx, db, broken := t.Context(), w.App().Shards.For(slotOf(ann)), id.Imported(w.Now(), slotOf(ann), 0)
		kit.Must(db.Notification.Delete().Exec(ctx))
		kit.Must(db.CreateNew(ctx, &ent.Event{ID: broken, Slot: slotOf(ann), Topic: "interaction.liked", Payload: []byte("not JSON")}))
		w.Eventually("the event is parked", func() bool {
			before := w.Now()
			row := kit.Must(db.Event.Query().Where(event.ID(broken)).Only(ctx))
			w.Advance(max(time.UnixMilli(row.DueAt).Sub(before), 0) * time.Duration(min(row.Attempts, 1)))
			return row.Parked
		})
		failures, err := w.App().Outbox.Failures(ctx)
		kit.Equal(t, "error", err, nil)
		kit.Equal(t, "failures", fmt.Sprintln(len(failures), failures[0].Topic, failures[0].Attempts), "1 interaction.liked 8\n")
		bob.Follow(ann)
		kit.Equal(t, "other events go on", ann.Notifications(), []string{"FOLLOWED bob"})

		mended := fmt.Appendf(nil, `{"subject":{"post":%d,"author":%d},"users":[%d]}`, id.Post.Parse(post), id.User.Parse(ann.ID), id.User.Parse(bob.ID))
		kit.Must(db.Event.Update().Where(event.ID(broken)).SetPayload(mended).Save(ctx))
		replayed, err := w.App().Outbox.Replay(ctx, nil)
		kit.Equal(t, "replayed", fmt.Sprint(replayed, err), "1 <nil>")
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "its effect", ann.Notifications(), []string{"POST_LIKED bob", "FOLLOWED bob"})
	})
}

func TestErrandsDoNotPileUpWhileTheCacheIsAway(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		post := ann.Post("before")
		w.Settle()
		ann.On(1).Read(post, "{ text }")
		mendFirst, mendSecond := w.Servers[0].CutOff(), w.Servers[1].CutOff()
		ann.On(0).Must(`mutation($id: ID!) { updatePost(input: {id: $id, text: "after"}) { id } }`, kit.Vars{"id": post})

		ctx, db := t.Context(), w.App().Shards.For(0)
		for range 1100 {
			kit.Equal(t, "error", w.App().Shards.StoreInvalidation(ctx, []byte("filler of 17 byte")), nil)
		}
		w.Eventually("the backlog is dropped", func() bool { return kit.Must(db.PendingInvalidation.Query().Count(ctx)) < 1000 })
		mendFirst()
		mendSecond()
		kit.Equal(t, "the dropped errand's change", ann.On(1).Read(post, "{ text }").Raw, `{"text":"after"}`)
	})
}

func TestIdempotencyKeysLastADayAndAreThenTrimmed(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann")
		input := kit.Vars{"input": kit.Vars{"text": "once", "idempotencyKey": "k"}}
		retryAfter := func(wait time.Duration) []string {
			w.Advance(wait)
			_, err := w.App().Upkeep(t.Context())
			kit.Equal(t, "error", err, nil)
			ann.Must(createPost, input)
			return ann.Feed(20)
		}
		ann.Must(createPost, input)
		kit.Equal(t, "after a day", retryAfter(25*time.Hour), []string{"once"})
		kit.Equal(t, "after two", retryAfter(24*time.Hour), []string{"once", "once"})
	})
}

func TestEventsInABacklogAreLeftToTheServerThatHasThem(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann, bob := w.User("ann").On(0), w.User("bob")
		bob.Follow(ann)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		var pushes atomic.Int32
		slow := make(chan struct{})
		release := sync.OnceFunc(func() { close(slow) })
		defer release()
		for _, server := range w.Servers {
			server.Watch(func(step kit.Step) {
				if step.Text == "cache Push" {
					pushes.Add(1)
					<-slow
				}
			})
		}
		const posts = 20 // Sixteen keep the workers busy, and the others wait in the queue.
		w.StopClock()
		ann.PostMany("PUBLIC", "post ", posts)

		db := w.App().Shards.For(slotOf(ann))
		for range 5 { // In total, more than twice the length of a lease.
			w.Advance(1500 * time.Millisecond)
			w.Eventually("every lease has been renewed", func() bool {
				return kit.Must(db.Event.Query().Where(event.DueAtGT(w.Now().Add(2500*time.Millisecond).UnixMilli())).Count(t.Context())) == posts
			})
		}
		release()
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "fan-outs", pushes.Load(), posts)
	})
}

func TestChainOfEventsDoesNotForkWhenALinkRunsTwice(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		importLines(t, w, "follows", numberedLines(40, "fan%d star")...) // Three chunks.
		star := w.SignIn("star").On(0)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		var pushes atomic.Int32
		for _, server := range w.Servers {
			server.Watch(func(step kit.Step) {
				if step.Text == "cache Push" {
					pushes.Add(1)
				}
			})
		}
		stalled := w.Servers[0].Hold("SELECT.* FROM relations .*follower_at")
		star.Post("hello")
		stalled.Reached()
		w.Advance(time.Minute)
		w.Eventually("the other server has done it all", w.OutboxIsEmpty)
		kit.Equal(t, "chunks", pushes.Load(), 3)
		stalled.Release()
		w.Settle()
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "chunks, with the one that ran twice", pushes.Load(), 4)
	}, kit.Window(2))
}

func TestFanOutGoesOnOnceWhileTheNotificationOfItsPostKeepsFailing(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		importLines(t, w, "follows", numberedLines(40, "fan%d star")...) // Three chunks.
		star := w.SignIn("star")
		post, author := id.Post.Parse(star.Post("hello")), id.User.Parse(star.ID)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		var links atomic.Int32
		for _, server := range w.Servers {
			server.ExpectErrors()
			server.Watch(func(step kit.Step) {
				if strings.HasPrefix(step.Text, "INSERT INTO events") && slices.Contains(step.Statement.Args, any("feed.continued")) {
					links.Add(1)
				}
			})
		}

		// Insert the post's event again, now mentioning a user who does not exist. The notification
		// fails, because its number comes from that user's row.
		ctx, db, again := t.Context(), w.App().Shards.For(author.Slot()), id.Imported(w.Now(), author.Slot(), 0)
		payload := fmt.Appendf(nil, `{"post":%d,"author":%d,"mentioned":[%d]}`, post, author, again)
		kit.Must(db.CreateNew(ctx, &ent.Event{ID: again, Slot: author.Slot(), Topic: "post.created", Payload: payload}))
		w.Eventually("it has failed three times", func() bool { return kit.Must(db.Event.Query().Where(event.ID(again)).Only(ctx)).Attempts >= 3 })
		w.Eventually("the other chunks have run", func() bool { return kit.Must(db.Event.Query().Count(ctx)) == 1 })
		kit.Equal(t, "links of the chain", links.Load(), 2)
	}, kit.Window(2))
}
