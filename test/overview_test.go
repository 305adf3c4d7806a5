package test

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/test/kit"
)

func TestDailyTotalsCountEachThingOnceOverAllServers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		const day = 24 * time.Hour
		w.Advance(w.Now().Truncate(day).Add(day + time.Hour).Sub(w.Now())) // So that midnight does not fall within the story.
		mod, ann, key := admin(t, w), w.User("ann"), w.Key("backend", "users", "act")
		w.Key("unused", "events")
		key.Mirror("absent", "absent")
		post, readers := ann.Post("hello"), make([]*kit.User, 8)
		for n := range readers {
			readers[n] = w.User(fmt.Sprint("reader", n))
		}
		var liking sync.WaitGroup
		for _, reader := range readers {
			liking.Go(func() { reader.On(0).Like(post) })
			liking.Go(func() { reader.On(1).Like(post) })
		}
		liking.Wait()
		for range 2 {
			ann.Must(`mutation { createPost(input: {text: "retried", idempotencyKey: "k"}) { id } }`, nil)
		}
		ann.Say(ann.Group(), "hi")
		ann.With("deletePost", post, "")

		w.Advance(day)
		key.For(ann).Post("the next day")
		for _, server := range w.Servers {
			server.Restart() // A server that stops stores its counts.
		}
		w.Upkeep()
		overview := mod.Must(`{ admin { days(count: 3) { date signUps activeUsers posts likes messages } keys { name lastUsedAt } } }`, nil).Get("admin")
		kit.Equal(t, "totals", overview.Get("days.#.[signUps,activeUsers,posts,likes,messages]").Raw, `[[0,0,0,0,0],[11,10,2,8,1],[0,1,1,0,0]]`)
		today := w.Now().UTC().Format(time.DateOnly)
		kit.Equal(t, "the last day", overview.Get("days.2.date").Str, today)
		kit.Equal(t, "last uses", fmt.Sprintf("%.10s %s", overview.Get("keys.0.lastUsedAt").Str, overview.Get("keys.1.lastUsedAt").Raw), today+" null")
		mod.Fails("BAD_USER_INPUT", `{ admin { days(count: 367) { date } } }`, nil)
	})
}

func TestFailedJobsAreListedAndReplayedOneByOne(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		receiver := receivePushes(t, w)
		mod, ann, bob := admin(t, w), w.User("ann"), w.User("bob")
		w.StopClock() // So that no attempt falls due by itself.
		mend := receiver.goDown()
		bob.Follow(ann)
		w.Eventually("the webhook is queued", func() bool { return len(receiver.owed()) == 1 })
		mend()
		for slot := range id.Slot(2) {
			parked := &ent.Event{ID: id.Imported(w.Now(), slot, 0), Slot: slot, Attempts: 8, Parked: true, LastError: new("since fixed")}
			kit.Must(w.App().Shards.For(slot).CreateNew(t.Context(), parked))
		}
		read := func(path string) string {
			return mod.Must(`{ admin { outbox { parkedCount } webhooks { isConfigured waitingCount failingCount } shards { isUp }
				parkedEvents { nodes { id cause } } failingWebhooks { nodes { id attempts cause } } } }`, nil).Get("admin." + path).String()
		}
		kit.Equal(t, "health", read(`[outbox.parkedCount,webhooks,shards.#(isUp==false)#]`), `[2,{"isConfigured":true,"waitingCount":1,"failingCount":1},[]]`)
		kit.Equal(t, "causes", read("[parkedEvents.nodes.0.cause,failingWebhooks.nodes.0.cause]"), `["since fixed","the endpoint answered with status 502"]`)

		second := read("parkedEvents.nodes.1.id")
		done := mod.Must(`mutation($event: ID, $webhook: ID) { replayEvents(id: $event) retryWebhooks(id: $webhook) }`,
			kit.Vars{"event": read("parkedEvents.nodes.0.id"), "webhook": read("failingWebhooks.nodes.0.id")})
		kit.Equal(t, "replayed", done.Raw, `{"replayEvents":1,"retryWebhooks":1}`)
		kit.Equal(t, "still parked", read("parkedEvents.nodes.#.id"), `["`+second+`"]`)
		w.Eventually("the webhook is delivered", func() bool { return read("webhooks.waitingCount") == "0" })
		mod.Fails("NOT_FOUND", `mutation { replayEvents(id: "malformed") }`, nil)
	})
}
