package cache

import (
	"context"
	"flag"
	"log/slog"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/test/stores"
)

var memoryRuns, redisRuns atomic.Int64

func TestMain(m *testing.M) {
	check(flag.Set("rapid.seed", "1")) // The command line overrules it.
	code := m.Run()
	check(stores.Report(memoryRuns.Load(), 0, redisRuns.Load()))
	os.Exit(code)
}

// counter is a table of one row, whose reads can be stalled after they have read.
type counter struct {
	*Table[int64]
	cache        *Cache
	truth, reads atomic.Int64
	stall        atomic.Pointer[func()]
}

func newCounter(t *testing.T, store Store) *counter {
	journal := closing(t, must(shard.Open(t.Context(), shard.Config{Folder: t.TempDir(), Timeout: time.Minute, Now: time.Now})))
	c := &counter{cache: New(store, journal, 1<<20, slog.New(slog.DiscardHandler))}
	c.Table = NewTable(c.cache, Post, func(context.Context, []id.ID) (map[id.ID]*int64, error) {
		c.reads.Add(1)
		value := c.truth.Load()
		if stall := c.stall.Swap(nil); stall != nil {
			(*stall)()
		}
		return map[id.ID]*int64{1: &value}, nil
	}, func(*int64) int { return 8 })
	return c
}

func (c *counter) snapshot() (s *Snapshot) {
	for s == nil || !s.Trusted() {
		check(c.cache.Renew(context.Background()))
		s = c.cache.Snapshot()
	}
	return s
}

func (c *counter) read() int64 { return *must(c.One(context.Background(), c.snapshot(), 1)) }

func (c *counter) write(value int64) {
	c.truth.Store(value)
	check(c.cache.Deliver(context.Background(), Stale(Post.Of(1))))
}

// stalledRead starts a read that has its value and has not yet stored it.
func (c *counter) stalledRead() (finish func()) {
	reached, release := make(chan struct{}), make(chan struct{})
	c.stall.Store(new(func() { close(reached); <-release }))
	var reading sync.WaitGroup
	reading.Go(func() { c.read() })
	<-reached
	return func() { close(release); reading.Wait() }
}

func TestStaleFillRacingAnInvalidationIsNeverServed(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		c := newCounter(t, store)
		finish := c.stalledRead()
		c.write(1)
		if got := c.read(); got != 1 {
			t.Errorf("a read after the write joined the load from before it: %d", got)
		}
		finish()
		if got := c.read(); got != 1 {
			t.Errorf("the slow reader put back %d", got)
		}
	})
}

func TestConcurrentMissesShareOneLoad(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		c := newCounter(t, store)
		finish := c.stalledRead()
		var readers, started sync.WaitGroup
		for range 20 {
			snapshot := c.snapshot()
			snapshot.Prefetch(t.Context(), Post.Of(1))
			started.Add(1)
			readers.Go(func() { started.Done(); must(c.One(t.Context(), snapshot, 1)) })
		}
		started.Wait()
		finish()
		readers.Wait()
		if reads := c.reads.Load(); reads != 1 {
			t.Errorf("%d loads, want 1", reads)
		}
	})
}

func TestEpochRetiresWhatIsHeld(t *testing.T) {
	onEachStore(t, func(t *testing.T, store Store) {
		c := newCounter(t, store)
		c.read()
		c.truth.Store(1)
		if got := c.read(); got != 0 {
			t.Fatalf("nothing was held: read %d", got)
		}
		check(c.cache.journal.RaiseEpoch(t.Context()))
		if got := c.read(); got != 1 {
			t.Errorf("read %d after the epoch moved", got)
		}
	})
}

func TestVersionFromAnOldCopyOfRedisVouchesForNothing(t *testing.T) {
	if !must(stores.Available()) {
		t.Skip("needs mariadbd and redis-server on the PATH")
	}
	server := closing(t, must(stores.StartRedis()))
	c := newCounter(t, closing(t, must(NewRedis(server.URL(), "test", func() bool { return false }, slog.Default()))))
	c.read()
	check(server.Snapshot())
	c.write(1)
	check(server.Kill())
	check(server.Start())
	for c.cache.Renew(t.Context()) != nil {
		t.Log("a pooled connection was dead")
	}
	if got := c.read(); got != 1 {
		t.Errorf("read %d", got)
	}
}

func TestLifetimesAreJitteredAndAbsenceIsShort(t *testing.T) {
	store := closing(t, NewMemory(1<<20))
	c := newCounter(t, store)
	must(c.Get(t.Context(), c.snapshot(), []id.ID{1, 2}))
	left := func(of id.ID) time.Duration {
		held, _ := store.values.GetIfPresent(Post.Of(of))
		return time.Until(held.ends)
	}
	if left(1) < lifetime-time.Minute || left(2) > 2*absentLifetime || left(2) <= 0 {
		t.Errorf("a row's version lasts %v, and an absent row's %v", left(1), left(2))
	}
	if a, b := jittered(lifetime), jittered(lifetime); a == b || max(a, b)+draftLifetime >= InboxLifetime {
		t.Errorf("lifetimes of %v and %v", a, b)
	}
}

func TestVersionInUseIsProlongedAndAnIdleOneIsNot(t *testing.T) {
	store := closing(t, NewMemory(1<<20))
	c := newCounter(t, store)
	c.read()
	check(store.Expire(t.Context(), []Key{Post.Of(1)}, hotAfter*2))
	left := func(after time.Duration) time.Duration {
		later := c.snapshot()
		later.taken += int64(after.Seconds())
		must(c.One(t.Context(), later, 1))
		c.cache.prolongHot(t.Context())
		held, _ := store.values.GetIfPresent(Post.Of(1))
		return time.Until(held.ends)
	}
	if fresh := left(0); fresh > hotAfter*2 {
		t.Errorf("a row that has just been loaded was prolonged to %v", fresh)
	}
	if hot := left(hotAfter); hot < lifetime-time.Minute || c.reads.Load() != 1 {
		t.Errorf("a row that is still in use has %v left, after %d loads", hot, c.reads.Load())
	}
}
