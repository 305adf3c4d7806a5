package test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/test/kit"
)

// consuming adds consumers of events to both servers.
func consuming(add func(*outbox.Outbox)) kit.Option {
	return func(o *app.Options, _ *app.ServeOptions) { o.Consume = add }
}

// notes collects what consumers have seen.
type notes struct {
	mu    sync.Mutex
	lines []string
}

func (n *notes) add(line string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.lines = append(n.lines, line)
}

// take returns the lines so far, and forgets them.
func (n *notes) take() (lines []string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	lines, n.lines = n.lines, nil
	return lines
}

func onEachBackend(t *testing.T, story func(*testing.T, kit.Backend)) {
	t.Parallel()
	for _, backend := range kit.Backends(t) {
		t.Run(string(backend), func(t *testing.T) {
			t.Parallel()
			story(t, backend)
		})
	}
}

func TestEachChangeIsOneEventAndARepeatIsNone(t *testing.T) {
	onEachBackend(t, func(t *testing.T, backend kit.Backend) {
		var seen notes
		w := kit.NewWorld(t, backend, consuming(func(o *outbox.Outbox) {
			outbox.Changes.Background(o, "test", func(_ context.Context, events []model.Event) error {
				for _, e := range events {
					seen.add(fmt.Sprint(e.Type, " ", id.User.Of(e.Actor), " ", e.Subject))
				}
				return nil
			})
		}))
		w.StopClock() // No lease expires, so no event runs twice.
		expect := func(events ...string) {
			t.Helper()
			w.Eventually("the outbox is empty", w.OutboxIsEmpty)
			kit.Equal(t, "events", slices.Sorted(slices.Values(seen.take())), slices.Sorted(slices.Values(events)))
		}
		event := func(kind string, actor *kit.User, subject string) string {
			return kind + " " + actor.ID + " " + subject
		}
		twice := func(act func(), events ...string) {
			t.Helper()
			act()
			expect(events...)
			act()
			expect()
		}

		ann, bob, admin := w.User("ann"), w.User("bob"), w.User("admin")
		expect(event("user.created", ann, ann.ID), event("user.created", bob, bob.ID), event("user.created", admin, admin.ID))
		twice(func() { kit.Equal(t, "error", w.App().SetAdmin(t.Context(), "admin", true, ""), nil) },
			fmt.Sprint("user.updated ", id.User.Of(0), " ", admin.ID))
		twice(func() { ann.Must(`mutation { updateProfile(input: {bio: "hi"}) { id } }`, nil) }, event("user.updated", ann, ann.ID))
		twice(func() { ann.Must(`mutation { updateProfile(input: {handle: "anna"}) { id } }`, nil) }, event("user.updated", ann, ann.ID))
		twice(func() { bob.Follow(ann) }, event("follow.created", bob, ann.ID))
		twice(func() { bob.SetPrivacy("isPrivate", true) }, event("user.updated", bob, bob.ID))
		twice(func() { ann.Follow(bob) }) // A request is not a follow yet.
		twice(func() { bob.Relate("acceptFollowRequest", ann) }, event("follow.created", ann, bob.ID))

		const createPost = `mutation { createPost(input: {text: "one", idempotencyKey: "k"}) { id } }`
		post := ann.Must(createPost, nil).Get("createPost.id").String()
		ann.Must(createPost, nil)
		expect(event("post.created", ann, post))
		twice(func() {
			ann.Must(`mutation($id: ID!) { updatePost(input: {id: $id, text: "two"}) { id } }`, kit.Vars{"id": post})
		},
			event("post.updated", ann, post))
		twice(func() { ann.With("deletePost", post, "") }, event("post.deleted", ann, post))
		twice(func() { ann.With("restorePost", post, "{ id }") }, event("post.restored", ann, post))
		twice(func() { bob.Like(post) }, event("like.created", bob, post))
		twice(func() { bob.With("unlikePost", post, "{ id }") }, event("like.deleted", bob, post))
		comment := bob.Comment(post, "nice")
		expect(event("comment.created", bob, comment))
		twice(func() { ann.With("likeComment", comment, "{ id }") }, event("like.created", ann, comment))
		twice(func() { ann.With("deleteComment", comment, "{ id }") }, event("comment.deleted", ann, comment))
		message := ann.Say(ann.Direct(bob), "hello")
		expect(event("message.sent", ann, message))
		twice(func() { ann.With("recallMessage", message, "{ id }") }, event("message.recalled", ann, message))

		const reportPost = `mutation($id: ID!) { report(subjectId: $id, reason: "spam") }`
		report := bob.Must(reportPost, kit.Vars{"id": post}).Get("report").String()
		bob.Must(reportPost, kit.Vars{"id": post})
		expect(event("report.created", bob, report))
		twice(func() {
			admin.Must(`mutation($id: ID!) { resolveReport(id: $id, action: REMOVE_CONTENT) { id } }`, kit.Vars{"id": report})
		},
			event("post.deleted", admin, post), event("report.resolved", admin, report))

		twice(func() { ann.Relate("block", bob) },
			event("block.created", ann, bob.ID), event("follow.deleted", ann, bob.ID), event("follow.deleted", bob, ann.ID))
		twice(func() { ann.Relate("unblock", bob) }, event("block.deleted", ann, bob.ID))
		const suspend = `mutation($id: ID!, $on: Boolean!) { setSuspended(userId: $id, suspended: $on) { id } }`
		twice(func() { admin.Must(suspend, kit.Vars{"id": bob.ID, "on": true}) }, event("user.suspended", admin, bob.ID))
		twice(func() { admin.Must(suspend, kit.Vars{"id": bob.ID, "on": false}) }, event("user.restored", admin, bob.ID))
		ann.Leave()
		expect(event("user.deleted", ann, ann.ID), event("like.deleted", ann, comment))
	})
}

const (
	greeted  outbox.Topic[string] = "test.greeted"
	unheard  outbox.Topic[string] = "test.unheard"
	reminded outbox.Timer[string] = "test.reminded"
)

func write(t *testing.T, w *kit.World, work func(*outbox.Tx)) error {
	return w.App().Outbox.Write(t.Context(), 7, func(_ context.Context, tx *outbox.Tx) error {
		work(tx)
		return nil
	})
}

func TestATransactionEmitsSeveralEventsOrNone(t *testing.T) {
	onEachBackend(t, func(t *testing.T, backend kit.Backend) {
		var seen notes
		errRude := errors.New("rude")
		w := kit.NewWorld(t, backend, consuming(func(o *outbox.Outbox) {
			greeted.InTransaction(o, func(_ *outbox.Tx, name string) error {
				if name == "troll" {
					return errRude
				}
				return nil
			})
			greeted.Inline(o, func(_ context.Context, name string) error {
				seen.add(name)
				return nil
			})
		}))
		w.StopClock()
		greet := func(names ...string) error {
			return write(t, w, func(tx *outbox.Tx) {
				for _, name := range names {
					greeted.Emit(tx, name)
				}
			})
		}
		kit.Equal(t, "error", greet("ann", "bob"), nil)
		kit.Equal(t, "consumed before the write answers", seen.take(), []string{"ann", "bob"})
		kit.Equal(t, "rolled back", errors.Is(greet("cy", "troll"), errRude), true)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "consumed after a rollback", len(seen.take()), 0)

		for _, step := range w.Servers[0].Record(func() { kit.Equal(t, "error", write(t, w, func(tx *outbox.Tx) { unheard.Emit(tx, "ann") }), nil) }) {
			if strings.HasPrefix(step.Text, "INSERT INTO events") {
				t.Errorf("an event without a consumer was stored: %s", step.Text)
			}
		}
	})
}

func TestFailingConsumersAreRetriedAloneAndApart(t *testing.T) {
	onEachBackend(t, func(t *testing.T, backend kit.Backend) {
		names := []string{"early", "steady", "late"}
		down, succeeded := map[string]*atomic.Bool{}, map[string]*atomic.Int32{}
		for _, name := range names {
			down[name], succeeded[name] = &atomic.Bool{}, &atomic.Int32{}
			down[name].Store(name != "steady")
		}
		w := kit.NewWorld(t, backend, consuming(func(o *outbox.Outbox) {
			for _, name := range names {
				greeted.Background(o, name, func(context.Context, string) error {
					if down[name].Load() {
						return fault.Down(errors.New("unreachable"))
					}
					succeeded[name].Add(1)
					return nil
				})
			}
		}))
		w.StopClock()
		successes := func() []int32 { return slice.Map(names, func(name string) int32 { return succeeded[name].Load() }) }
		retryUntilWaiting := func(rows int) {
			t.Helper()
			w.Settle()
			w.Advance(time.Minute)
			w.Eventually(fmt.Sprint(rows, " events wait"), func() bool { return len(kit.Must(w.App().Outbox.Failures(t.Context()))) == rows })
		}

		kit.Equal(t, "error", write(t, w, func(tx *outbox.Tx) { greeted.Emit(tx, "ann") }), nil)
		w.Settle()
		kit.Equal(t, "waiting", len(kit.Must(w.App().Outbox.Failures(t.Context()))), 2)
		kit.Equal(t, "successes", successes(), []int32{0, 1, 0})

		w.Servers[1].Stop() // With the clock stopped, both servers would acquire each lease.
		down["late"].Store(false)
		retryUntilWaiting(1)
		kit.Equal(t, "successes", successes(), []int32{0, 1, 1})
		down["early"].Store(false)
		w.Eventually("the other has been tried again", func() bool {
			return slices.ContainsFunc(kit.Must(w.App().Outbox.Failures(t.Context())), func(f outbox.Failure) bool { return f.Attempts > 1 }) || successes()[0] == 1
		})
		retryUntilWaiting(0)
		kit.Equal(t, "successes", successes(), []int32{1, 1, 1})
	})
}

func TestLongWorkGoesOnWhenARivalRunOfItsEventFails(t *testing.T) {
	onEachBackend(t, func(t *testing.T, backend kit.Backend) {
		var runs, continued atomic.Int32
		stalled, resume := make(chan struct{}), make(chan struct{})
		w := kit.NewWorld(t, backend, consuming(func(o *outbox.Outbox) {
			greeted.Background(o, "test", func(ctx context.Context, step string) error {
				if step == "rest" {
					continued.Add(1)
					return nil
				}
				switch runs.Add(1) {
				case 1:
					close(stalled)
					<-resume
				case 2:
					return fault.Down(errors.New("unreachable"))
				}
				return greeted.Continue(ctx, "rest")
			})
		}))
		w.StopClock()
		kit.Equal(t, "error", write(t, w, func(tx *outbox.Tx) { greeted.Emit(tx, "start") }), nil)
		<-stalled
		w.Advance(time.Minute)
		w.Eventually("the other server has failed", func() bool { return len(kit.Must(w.App().Outbox.Failures(t.Context()))) == 1 })
		close(resume)
		w.Settle()
		kit.Equal(t, "error", w.App().Outbox.Settle(t.Context()), nil)
		w.Advance(time.Minute)
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		kit.Equal(t, "the work went on", continued.Load() > 0, true)
	})
}

func TestAnEventOfAnUnknownTopicStillInvalidates(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.StopClock()
		ann := w.User("ann").On(0)
		post := ann.Post("before")
		recordCached(w, func() { ann.Read(post, "{ text }") })
		target := id.Post.Parse(post)
		db, row := w.App().Shards.For(target.Slot()), id.Imported(w.Now(), target.Slot(), 0)
		kit.Must(db.Post.Update().SetText("after").Save(t.Context()))
		kit.Must(db.CreateNew(t.Context(), &ent.Event{ID: row, Slot: row.Slot(), Topic: "from.a.later.version", CacheChange: cache.Stale(cache.Post.Of(target)).Encode()}))
		w.Eventually("the event has failed", func() bool { return len(kit.Must(w.App().Outbox.Failures(t.Context()))) == 1 })
		kit.Equal(t, "text", ann.Read(post, "{ text }").Get("text").String(), "after")
	})
}

func TestATimerFiresWhenItIsDueAndSurvivesItsServer(t *testing.T) {
	onEachBackend(t, func(t *testing.T, backend kit.Backend) {
		var seen notes
		w := kit.NewWorld(t, backend, consuming(func(o *outbox.Outbox) {
			reminded.Background(o, "test", func(_ context.Context, what string) error {
				seen.add(what)
				return nil
			})
		}))
		w.StopClock()
		kit.Equal(t, "error", write(t, w, func(tx *outbox.Tx) {
			reminded.Set(tx, w.Now().Add(2*time.Hour), "later")
			reminded.Set(tx, w.Now().Add(time.Hour), "soon")
		}), nil)
		w.CheckIsClean() // The check runs all pending work, which must not include a timer that is not due.
		kit.Equal(t, "fired early", len(seen.take()), 0)
		w.Servers[0].Stop()

		db := w.Servers[1].App.Shards.For(7)
		for left, want := range []string{"soon", "later"} {
			w.Advance(time.Hour)
			w.Eventually("a timer has fired", func() bool {
				return kit.Must(db.Timer.Query().Count(t.Context())) == 1-left && !kit.Must(db.Event.Query().Exist(t.Context()))
			})
			kit.Equal(t, "fired", seen.take(), []string{want})
		}
	})
}

func TestEachChoreIsRunByOneServer(t *testing.T) {
	kit.Run(t, func(t *testing.T, w *kit.World) {
		w.StopClock()
		var all []string
		for _, f := range w.App().Definitions {
			all = append(all, slice.Map(f.Chores, func(c feature.Chore) string { return c.Name })...)
		}
		slices.Sort(all)
		round := func() []string {
			ran := make([][]string, len(w.Servers))
			var running sync.WaitGroup
			for n, server := range w.Servers {
				running.Go(func() { ran[n] = server.App.RunDueChores(t.Context()) })
			}
			running.Wait()
			return slices.Sorted(slices.Values(slices.Concat(ran...)))
		}
		ann := w.User("ann")
		ann.With("deletePost", ann.Post("trash"), "")
		w.Eventually("the outbox is empty", w.OutboxIsEmpty)
		w.Advance(31 * 24 * time.Hour)
		kit.Equal(t, "the first round", round(), all)
		kit.Equal(t, "posts left in the trash", kit.Must(w.App().Shards.For(slotOf(ann)).Post.Query().Count(t.Context())), 0)
		w.Advance(time.Minute)
		kit.Equal(t, "chores a minute later", len(round()), 0)
		w.Advance(4 * time.Minute)
		kit.Equal(t, "the next round", round(), all)
	})
}
