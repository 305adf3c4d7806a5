package test

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
)

// With MaxInFlight at 1, one query runs and eight can wait.
func TestOverloadDropsCountsThenRefusesAndRecovers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann").On(0)
		ann.Like(ann.Post("hello"))
		w.Settle()
		const feed = `{ feed { nodes { text likeCount } } }`
		const whole, shed = `{"text":"hello","likeCount":1}`, `{"text":"hello","likeCount":null}`
		read := func() string {
			response := ann.Do(feed, nil)
			return response.Get("data.feed.nodes.0").Raw + response.Code() + response.Get("errors.0.extensions.retryAfterSeconds").Raw
		}

		// On a slow machine the waiting queries time out, which is correct. The scenario is then
		// repeated.
		w.Eventually("eight queries outlast their wait", func() bool {
			w.Flush()
			slow := w.Servers[0].Hold("FROM posts")
			waitForFirst := meanwhile(func() { kit.Equal(t, "the query that had its place at once", read(), whole) })
			slow.Reached()
			answers := make(chan string, 9)
			waitForRest := meanwhile(func() { atOnce(9, func(int) { answers <- read() }) })
			kit.Equal(t, "the query that found the line full", <-answers, "UNAVAILABLE1")
			ann.SetPrivacy("isPrivate", false) // Mutations have a separate concurrency limit.
			time.Sleep(100 * time.Millisecond) // A query that has waited this long is answered without its counts.
			slow.Release()
			waitForFirst()
			waitForRest()
			allShed := true
			for range 8 {
				allShed = <-answers == shed && allShed
			}
			return allShed || t.Failed()
		})
		kit.Equal(t, "a query after the rush", read(), whole)
	}, func(_ *app.Options, o *app.ServeOptions) { o.MaxInFlight = 1 })
}

func TestOneAccountCannotHoldEveryPlace(t *testing.T) {
	kit.Run(t, func(_ *testing.T, w *kit.World) {
		ann, mallory := w.User("ann").On(0), w.User("mallory").On(0)
		post, otherLogin := mallory.Post("hello"), w.SignIn("mallory").On(0)
		w.Settle()
		w.Flush()
		slow := w.Servers[0].Hold("FROM posts")
		wait := meanwhile(func() { mallory.Must(`query($id: ID!) { post(id: $id) { text } }`, kit.Vars{"id": post}) })
		slow.Reached()
		mallory.Fails("UNAVAILABLE", `{ __typename }`, nil)
		otherLogin.Fails("UNAVAILABLE", `{ __typename }`, nil)
		ann.Must(`{ __typename }`, nil)
		slow.Release()
		wait()
		mallory.Must(`{ __typename }`, nil)
	}, func(_ *app.Options, o *app.ServeOptions) { o.MaxInFlight = 2 })
}

// A token contains its account's id in plain text, so anybody can forge one that names an account.
func TestMadeUpTokenTakesNoPlaceOfTheAccountThatItNames(t *testing.T) {
	kit.Run(t, func(_ *testing.T, w *kit.World) {
		ann := w.User("ann").On(0)
		ann.Must(`{ __typename }`, nil)
		forger := w.Client(ann.Token[:len(ann.Token)-8] + "AAAAAAAA").On(0)
		var reads atomic.Int32
		// The first cache read checks the token. The second belongs to the query itself.
		slow := w.Servers[0].HoldWhen("the forger's query", func(step kit.Step) bool { return step.Text == "cache Get" && reads.Add(1) == 2 })
		wait := meanwhile(func() { forger.Fails("UNAUTHENTICATED", `{ viewer { id } }`, nil) })
		slow.Reached()
		ann.Must(`{ __typename }`, nil)
		slow.Release()
		wait()
	}, func(_ *app.Options, o *app.ServeOptions) { o.MaxInFlight = 2 })
}

func TestOneAccountsSubscriptionsLeaveConnectionsForOthers(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		mallory, ann := w.User("mallory").On(0), w.User("ann").On(0)
		streams := make([]*kit.Subscription, 40)
		for n := range streams {
			streams[n] = mallory.SubscribeBy(kit.EventStream, `subscription { notificationAdded { node { kind } } }`, nil)
		}
		var reading atomic.Int32
		slow := make(chan struct{})
		release := sync.OnceFunc(func() { close(slow) })
		defer release()
		w.Servers[0].Watch(func(step kit.Step) {
			if strings.Contains(step.Text, "FROM notifications") {
				reading.Add(1)
				<-slow
			}
		})
		ann.Follow(mallory)
		w.Eventually("her share of queries is under way", func() bool { return reading.Load() >= 16 })
		kit.Equal(t, "another account's list", ann.List(ann.ID, "following", "handle", 20), []string{"mallory"})
		kit.Equal(t, "her queries at once", reading.Load(), 16)
		release()
		for _, stream := range streams {
			kit.Equal(t, "each subscription's event", stream.Next().Get("node.kind").Str, "FOLLOWED")
		}
	})
}
