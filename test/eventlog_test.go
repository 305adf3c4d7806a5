package test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/test/kit"
)

const eventPage = `query($after: String, $first: Int, $types: [String!]) { events(after: $after, first: $first, types: $types) { cursor hasMore events { type } } }`

// summaries describes each event by its type and its external ids.
func summaries(events []gjson.Result) []string {
	return slice.Map(events, func(e gjson.Result) string {
		return strings.Join(strings.Fields(e.Get("type").Str+" "+e.Get("actorExternalId").Str+" "+e.Get("subjectExternalId").Str), " ")
	})
}

func TestTheLogNamesThingsByTheirExternalIDsEvenOnceTheyAreErased(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key := w.Key("backend", "users", "act", "events")
		none, start := key.Events("")
		kit.Equal(t, "an empty log", len(none), 0)
		var ann, bob *kit.User
		for range 2 {
			ann, bob = key.Mirror("zelda", "ann"), key.Mirror("b", "bob")
			bob.Follow(ann)
			bob.Like(ann.Must(postExternal, kit.Vars{"id": "zelda's run"}).Get("createPost.id").Str)
		}
		before := []string{"user.created zelda zelda", "user.created b b", "follow.created b zelda", "post.created zelda zelda's run", "like.created b zelda's run"}
		events, cursor := key.Events(start)
		kit.Equal(t, "each change once", summaries(events), before)
		kit.Equal(t, "the follow", events[2].Get("[actorId,subjectId]").Raw, fmt.Sprintf("[%q,%q]", bob.ID, ann.ID))
		kit.Equal(t, "its time is now", w.Now().Sub(events[2].Get("occurredAt").Time()).Abs() < time.Minute, true)

		key.Must(deleteUser, kit.Vars{"id": ann.ID})
		w.Settle()
		after := []string{"user.deleted zelda", "follow.deleted b zelda", "post.deleted zelda's run"}
		events, _ = key.Events(cursor)
		kit.Equal(t, "her erasure", summaries(events), after)
		events, _ = key.Events("")
		kit.Equal(t, "the whole log", summaries(events), append(before, after...))
		w.CheckIsClean()
		w.Advance(27 * time.Hour)
		w.Upkeep()
		kit.Equal(t, "what is left of her ids once the log has moved on", w.Traces("zelda"), nil)
	}, kit.EventLog(time.Hour))
}

func TestWhatIsErasedWithAnAccountIsLoggedWithoutAnActor(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, ann, bob := w.Key("backend", "events"), w.User("ann"), w.User("bob")
		ann.Befriend(bob)
		post, comment, message := ann.Post("mine"), ann.Comment(bob.Post("his"), "nice"), ann.Say(ann.Direct(bob), "hello")
		_, cursor := key.Events("")

		ann.Leave()
		w.Settle()
		events, _ := key.Events(cursor)
		actors := map[string]string{}
		for _, e := range events {
			actors[e.Get("type").Str+" "+e.Get("subjectId").Str] = e.Get("actorId").Str
		}
		kit.Equal(t, "the actor of each event", actors, map[string]string{
			"user.deleted " + ann.ID: ann.ID, "follow.deleted " + bob.ID: ann.ID, "follow.deleted " + ann.ID: bob.ID,
			"post.deleted " + post: "", "comment.deleted " + comment: "", "message.recalled " + message: "",
		})
	}, kit.EventLog(time.Hour))
}

func TestEventPagesFilterAndACursorOlderThanTheLogIsAnError(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, ann := w.Key("backend", "events"), w.User("ann")
		_, early := key.Events("")
		ann.With("deletePost", ann.Post("one"), "")
		ann.Post("two")
		vars := kit.Vars{"first": 1, "types": []string{"post.created"}}
		for _, want := range []string{`[true,["post.created"]]`, `[false,["post.created"]]`, `[false,[]]`} {
			page := key.Must(eventPage, vars).Get("events")
			kit.Equal(t, "a page", page.Get("[hasMore,events.#.type]").Raw, want)
			vars["after"] = page.Get("cursor").Str
		}
		for _, bad := range []kit.Vars{{"types": []string{"post.made"}}, {"types": []string{}}, {"first": 101}, {"after": "x"}} {
			key.Fails("BAD_USER_INPUT", eventPage, bad)
		}

		w.Advance(2 * time.Hour)
		ann.Post("three")
		for range 2 { // Before the old events are deleted, and after.
			kit.Equal(t, "the error says why", strings.Contains(key.Fails("BAD_USER_INPUT", eventPage, kit.Vars{"after": early}).Get("message").Str, "older than the log"), true)
			for _, cursor := range []string{"", vars["after"].(string)} {
				events, _ := key.Events(cursor)
				kit.Equal(t, "what is kept", summaries(events), []string{"post.created"})
			}
			w.Upkeep()
		}
		kit.Equal(t, "the stored events", w.Traces("post.deleted"), nil)
		for _, server := range w.Servers {
			server.Restart(kit.EventLog(0))
		}
		key.Fails("FORBIDDEN", eventPage, nil)
	}, kit.EventLog(time.Hour))
}

func TestANewConsumerGetsPastTheOldestEvents(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		key, ann := w.Key("backend", "events"), w.User("ann")
		ann.Post("one")
		w.Advance(59 * time.Minute)
		cursor := key.Must(eventPage, kit.Vars{"first": 1}).Get("events.cursor").Str
		w.Advance(5 * time.Minute)
		w.Upkeep()
		events, _ := key.Events(cursor)
		kit.Equal(t, "the second page", summaries(events), []string{"post.created"})
	}, kit.EventLog(time.Hour))
}

func TestALikeRunsNoMoreStatementsUnlessTheLogIsOn(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		ann := w.User("ann").On(0)
		inTransactions := func() (count int) {
			post := ann.Post("hello")
			w.Settle()
			for _, step := range w.Servers[0].Record(func() { ann.Like(post) }) {
				if step.Statement != nil && step.Statement.Tx != nil {
					count++
				}
			}
			return count
		}
		kit.Equal(t, "without the log: begin, count, like, event, commit", inTransactions(), 5)
		w.Servers[0].Restart(kit.EventLog(time.Hour))
		kit.Equal(t, "with it: also the head and the entry", inTransactions(), 7)
	})
}

// replayLikes returns who likes what after the events. It fails the test if one of them changes nothing.
func replayLikes(t *testing.T, events []gjson.Result) []string {
	likes := map[string]bool{}
	for _, e := range events {
		like, created := e.Get("actorId").Str+" "+e.Get("subjectId").Str, e.Get("type").Str == "like.created"
		if likes[like] == created {
			t.Errorf("an event is doubled, missing or out of order: %s", e.Raw)
		}
		likes[like] = created
	}
	maps.DeleteFunc(likes, func(_ string, liked bool) bool { return !liked })
	return slices.Sorted(maps.Keys(likes))
}

func TestAConsumerMissesNothingWhileWritersRaceAndClocksDisagree(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.Servers[1].Restart(func(o *app.Options, _ *app.ServeOptions) {
			o.Now = func() time.Time { return w.Now().Add(-5 * time.Second) }
		})
		key := w.Key("backend", "events")
		var users []*kit.User
		var posts []string
		for n := range 4 {
			users = append(users, w.User(fmt.Sprint("user", n)))
			posts = append(posts, users[n].Post("hello"))
		}
		_, cursor := key.Events("")
		var events []gjson.Result
		var writing atomic.Int32
		writing.Store(12)
		atOnce(13, func(n int) {
			if n == 12 {
				for last := false; !last; {
					last = writing.Load() == 0
					var more []gjson.Result
					more, cursor = key.Events(cursor)
					events = append(events, more...)
				}
				return
			}
			defer writing.Add(-1)
			for round := range kit.Fewer(60) {
				users[n%4].With([]string{"likePost", "unlikePost"}[(n/4+round/3)%2], posts[round%3], "{ id }")
			}
		})
		var stored []string
		for _, post := range posts {
			for _, liker := range users[0].List(post, "likers", "id", 10) {
				stored = append(stored, liker+" "+post)
			}
		}
		kit.Equal(t, "the replayed likes", replayLikes(t, events), distinct(stored))
		kit.Equal(t, "there were events", len(events) >= 12, true)
		w.CheckIsClean()
	}, kit.EventLog(time.Hour))
}

func TestChosenEventsAreAlsoSentByWebhook(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		endpoint := receivePushes(t, w)
		for _, server := range w.Servers {
			server.Restart(func(o *app.Options, _ *app.ServeOptions) { o.WebhookEvents = []string{"post.created", "user.deleted"} })
		}
		key := w.Key("backend", "users", "act", "events")
		ann := key.Mirror("a", "ann")
		mend := endpoint.goDown()
		ann.Like(ann.Must(postExternal, kit.Vars{"id": "run"}).Get("createPost.id").Str)
		endpoint.awaitAttempt()
		key.Must(deleteUser, kit.Vars{"id": ann.ID})
		w.Settle()
		mend()
		kit.Equal(t, "the bodies", endpoint.all("[type,data.type,data.actorExternalId,data.subjectExternalId]"),
			[]string{`["post.created","post.created","a","run"]`, `["user.deleted","user.deleted",null,"a"]`})
		logged := key.Must(`{ events(types: ["post.created", "user.deleted"]) { events { id actorId subjectId } } }`, nil).Get("events.events.#.[id,actorId,subjectId]")
		kit.Equal(t, "the same events as in the log", endpoint.all("data.[id,actorId,subjectId]"), distinct(kit.Strings(logged)))

		for _, server := range w.Servers {
			server.Restart(kit.EventLog(0))
		}
		key.Mirror("b", "bob").Post("without a log")
		kit.Equal(t, "webhooks need no log", len(endpoint.all("type")), 3)
	}, kit.EventLog(time.Hour))
}
