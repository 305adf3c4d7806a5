package cache

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/test/stores"
)

// onEachStore runs a test on Memory, and on a real Redis if one is installed.
func onEachStore(t *testing.T, test func(*testing.T, Store)) {
	memoryRuns.Add(1)
	t.Run("memory", func(t *testing.T) { test(t, closing(t, NewMemory(1<<20))) })
	if must(stores.Available()) {
		redisRuns.Add(1)
		t.Run("redis", func(t *testing.T) {
			test(t, closing(t, must(NewRedis(closing(t, must(stores.StartCache(stores.ChosenSetup()))).URL(), "test", func() bool { return false }, slog.Default()))))
		})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func closing[T interface{ Close() error }](t *testing.T, resource T) T {
	t.Cleanup(func() { check(resource.Close()) })
	return resource
}

func TestVersionLastsUntilItIsStaleAndNeverComesBack(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		ctx, keys := t.Context(), []Key{Post.Of(1), User.Of(1)}
		if got := must(store.Get(ctx, keys)); !slices.Equal(got, []string{"", ""}) {
			t.Fatalf("before any was made: %q", got)
		}
		first := must(store.Mint(ctx, keys))
		if again, read := must(store.Mint(ctx, keys)), must(store.Get(ctx, keys)); !slices.Equal(again, first) || !slices.Equal(read, first) {
			t.Fatalf("made %q, then %q, and read %q", first, again, read)
		}
		check(store.Deliver(ctx, Change{{Key: keys[0]}, {Key: keys[1], Subject: 7}}))
		if second := must(store.Mint(ctx, keys)); second[0] == first[0] || second[1] != first[1] {
			t.Errorf("made %q, and after the first was stale %q", first, second)
		}
		check(store.Expire(ctx, keys, -time.Second))
		if got := must(store.Get(ctx, keys)); !slices.Equal(got, []string{"", ""}) {
			t.Errorf("after they lapsed: %q", got)
		}
	})
}

func TestListenerGetsEveryChangeFromWhenItIsReady(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		ctx, stop := context.WithCancel(t.Context())
		ready, received, ended := make(chan Tune), make(chan Change, 2), make(chan error)
		go func() {
			ended <- store.Listen(ctx, func(tune Tune) { ready <- tune }, func(c Change) { received <- c })
		}()
		sent := Change{{Key: Post.Of(id.Max)}, {Key: FeedPost.Of(2), Subject: id.Max - 1}}
		check((<-ready)(ctx, []Key{sent[0].Key, sent[1].Key}, nil))
		check(store.Deliver(ctx, nil))
		check(store.Deliver(ctx, sent))
		got := <-received
		if len(got) < len(sent) {
			got = append(got, <-received...)
		}
		if !slices.Equal(got, sent) {
			t.Errorf("got %v, want %v", got, sent)
		}
		stop()
		if <-ended == nil {
			t.Error("Listen ended without saying why")
		}
	})
}

func TestChangesArriveInTheOrderOfTheirDelivery(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		const changes = 5000
		ready, received := make(chan Tune), make(chan id.ID, changes)
		var listening sync.WaitGroup
		t.Cleanup(listening.Wait)
		listening.Go(func() {
			defer close(received)
			_ = store.Listen(t.Context(), func(tune Tune) { ready <- tune }, func(c Change) { received <- c[0].Subject })
		})
		check((<-ready)(t.Context(), []Key{FeedPost.Of(0), FeedPost.Of(1)}, nil))
		for n := range id.ID(changes) {
			check(store.Deliver(t.Context(), Change{{Key: FeedPost.Of(n % 2), Subject: n + 1}}))
		}
		for n := range id.ID(changes) {
			if got := <-received; got != n+1 {
				t.Fatalf("change %d came in place of %d", got, n+1)
			}
		}
	})
}

func TestBucketGivesItsBurstAndNoMore(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		for _, step := range []struct{ need, want, taken int }{{1, 4, 4}, {7, 7, 0}, {2, 9, 6}, {1, 1, 0}} {
			taken, wait, err := store.Take(t.Context(), Bucket.Of(-5), Rate{Every: time.Hour, Burst: 10}, step.need, step.want)
			if err != nil || taken != step.taken || (taken == 0) != (wait > 50*time.Minute && wait <= time.Hour) {
				t.Errorf("%+v: took %d, wait %v, error %v", step, taken, wait, err)
			}
		}
	})
}

// Whatever is pushed, before or after the build ends, an inbox holds the newest posts without gaps, and
// says whether there are more. The ids differ only in low bits, which a float64 in Lua would lose.
func TestInboxIsAlwaysTheUnbrokenNewestWindow(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		ctx, key := t.Context(), Inbox.Of(1)
		posts := rapid.SliceOfN(rapid.Map(rapid.IntRange(0, 30), func(n int) id.ID { return 1<<62 + id.ID(n%3)<<32 + id.ID(n)*31 }), 0, 8)
		rapid.Check(t, func(t *rapid.T) {
			capacity := rapid.IntRange(1, 5).Draw(t, "capacity")
			scanned, during, after := posts.Draw(t, "scanned"), posts.Draw(t, "during"), posts.Draw(t, "after")
			pushes := slices.Concat(during, after)
			push := func(posts []id.ID) {
				for _, post := range posts {
					check(store.Push(ctx, []Key{key, Inbox.Of(2)}, string(packEntry(nil, entryOf(post)))))
				}
			}
			tag := "basis123" + newToken(Inbox)
			check(store.BeginInbox(ctx, key, packRing(tag, model.Run{}, capacity)))
			push(during)
			check(store.FinishInbox(ctx, key, "basis123"+newToken(Inbox), packRing("another!", model.Run{}, capacity)))
			check(store.FinishInbox(ctx, key, tag, packRing("basis123", newest(scanned, capacity), capacity)))
			push(after)

			stored := must(store.Get(ctx, []Key{key, Inbox.Of(2)}))
			got, usable := unpackRing(stored[0])
			want := newest(slices.Concat(scanned, pushes), len(got.Entries))
			if !slices.Equal(got.Entries, want.Entries) || want.More && !got.More || usable == (got.More && len(got.Entries) == 0) {
				t.Errorf("got %v (usable: %t), want the start of %v", got, usable, want)
			}
			// A late or repeated push may cost a slot; one in order costs none.
			for n, post := range pushes {
				pushes[n] = post + 1<<40 + id.ID(n)<<36
			}
			fresh := slices.Concat(pushes, []id.ID{1<<62 + 1<<50})
			push(fresh)
			got, _ = unpackRing(must(store.Get(ctx, []Key{key}))[0])
			if len(got.Entries) < min(len(fresh), capacity) {
				t.Errorf("%d pushes in order left only %v", len(fresh), got)
			}
			if stored[0][:nextAt] != "basis123"+finished || stored[1] != "" {
				t.Errorf("header %q, and a push made the inbox %q", stored[0][:nextAt], stored[1])
			}
		})
	})
}

func entryOf(post id.ID) model.Entry {
	return model.Entry{Position: post, Item: post, Author: post % 7}
}

func newest(posts []id.ID, limit int) (run model.Run) {
	for _, post := range slices.Backward(slices.Compact(slices.Sorted(slices.Values(posts)))) {
		run.More = len(run.Entries) == limit
		if run.More {
			break
		}
		run.Entries = append(run.Entries, entryOf(post))
	}
	return run
}

func TestAPartGoesStaleAloneAndNoVersionComesBack(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		ctx, key := t.Context(), Post.Of(1)
		version := func() Version { return versionOf(Post, must(store.Mint(ctx, []Key{key}))[0], 0) }
		last := version()
		seen, replaced := map[Version]bool{last: true}, 0
		for range 70 {
			check(store.Deliver(ctx, DecodeChange(StalePart(PostComments, key, key, Post.Of(2)).Encode())))
			now := version()
			if seen[now] {
				t.Fatalf("the version %x came back", now)
			}
			if (now^last)&^PostComments.bits() != 0 {
				replaced++
			}
			seen[now], last = true, now
		}
		if replaced != 2 {
			t.Errorf("70 changes of a counter with 32 values replaced the whole version %d times, want 2", replaced)
		}
		if got := must(store.Get(ctx, []Key{Post.Of(2)})); got[0] != "" {
			t.Errorf("a key without a version was given %q", got[0])
		}
	})
}
