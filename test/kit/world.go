package kit

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/timer"
	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/presence"
	"github.com/kith/kith/internal/ops/check"
	"github.com/kith/kith/test/stores"
)

const (
	shards = 4
	// waitTimeout is how long a test waits for something that must happen. It only turns a hang
	// into a failure, and is no speed target.
	waitTimeout = 60 * time.Second
)

// World is one deployment with two servers.
type World struct {
	Backend Backend
	Servers []*Server
	// Options are the servers' storage flags. Use them to run a command on the same stores.
	Options app.Options
	// Redis is nil on the embedded stores.
	Redis stores.Cache

	t            testing.TB
	serve        app.ServeOptions
	memory       *cache.Memory
	clockOffset  atomic.Int64
	requestCount atomic.Int64
	stoppedAt    atomic.Pointer[time.Time]
	sentCodes    sentCodes
}

// Option changes the flags of a world's servers.
type Option func(*app.Options, *app.ServeOptions)

// Window sets how many posts an inbox holds.
func Window(posts int) Option { return func(o *app.Options, _ *app.ServeOptions) { o.Window = posts } }

// Threshold sets the follower count at which an author's posts are pulled instead of pushed.
func Threshold(followers int) Option {
	return func(o *app.Options, _ *app.ServeOptions) { o.FanoutThreshold = followers }
}

// BlockedWords turns on the content check, with those words on its list.
func BlockedWords(t testing.TB, words ...string) Option {
	path := filepath.Join(t.TempDir(), "words.txt")
	if err := os.WriteFile(path, []byte(strings.Join(words, "\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	return func(o *app.Options, _ *app.ServeOptions) { o.BlockedWords = path }
}

// PublicURL gives both servers the same public URL, so that the URLs in their responses are equal.
func PublicURL(_ *app.Options, o *app.ServeOptions) { o.PublicURL = "https://kith.example" }

// NewWorld starts a deployment that ends with the test.
func NewWorld(t testing.TB, backend Backend, options ...Option) *World {
	w := &World{Backend: backend, t: t, serve: app.ServeOptions{RateLimit: "off"}}
	w.Options = app.Options{Data: t.TempDir(), FanoutThreshold: 5000, CacheMB: 32, Tuning: app.Tuning{
		Now: w.Now, PasswordMemory: 8, StoreTimeout: waitTimeout / 2,
		FlushInterval: time.Hour, // So that no flush comes between the steps that a test counts or holds.
	}}
	NoPostSearch(&w.Options, &w.serve)
	if backend == Servers {
		w.startStores()
		serverWorlds.Add(1)
	} else {
		w.memory = cache.NewMemory(16 << 20)
		t.Cleanup(func() { w.must(w.memory.Close()) })
		embeddedWorlds.Add(1)
	}
	for _, option := range options {
		option(&w.Options, &w.serve)
	}
	for range 2 {
		server := &Server{world: w}
		server.start()
		t.Cleanup(server.Stop)
		w.Servers = append(w.Servers, server)
	}
	return w
}

func (w *World) startStores() {
	mysql, err := mysqlServer()
	w.must(err)
	if stores.ChosenSetup() == stores.OnVitess {
		w.Options.MySQL = w.borrowKeyspace(mysql)
	} else {
		w.Options.MySQL = w.borrowDatabases(mysql)
	}
	w.Redis = w.borrowCache()
	w.Options.Redis = w.Redis.URL()
}

func (w *World) must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Now is the servers' clock.
func (w *World) Now() time.Time {
	return cmp.Or(w.stoppedAt.Load(), new(time.Now())).Add(time.Duration(w.clockOffset.Load()))
}

// StopClock freezes the servers' clock, so that only Advance moves it. A slow machine then cannot
// make a lease expire.
func (w *World) StopClock() { w.stoppedAt.Store(new(time.Now())) }

// Advance moves the servers' clock, but not the cache's.
func (w *World) Advance(by time.Duration) { w.clockOffset.Add(int64(by)) }

// App returns the first server's App.
func (w *World) App() *app.App { return w.Servers[0].App }

// Settle waits until no server is working on an outbox event.
func (w *World) Settle() {
	w.t.Helper()
	w.Eventually("the outbox settles", func() bool {
		for _, server := range w.Servers {
			if server.App != nil && server.App.Outbox.Busy() {
				return false
			}
		}
		return true
	})
}

// OutboxIsEmpty reports whether every event has been processed and deleted.
func (w *World) OutboxIsEmpty() bool {
	for _, db := range w.App().Shards.All() {
		waiting, err := db.Event.Query().Exist(w.t.Context())
		w.must(err)
		if waiting {
			return false
		}
	}
	return true
}

// AwaitTimers waits until the timers that are due have fired, and their events have been processed.
func (w *World) AwaitTimers() {
	w.t.Helper()
	w.Eventually("the timers have run", func() bool {
		for _, db := range w.App().Shards.All() {
			due, err := db.Timer.Query().Where(timer.DueAtLTE(w.Now().UnixMilli())).Exist(w.t.Context())
			w.must(err)
			if due {
				return false
			}
		}
		return w.OutboxIsEmpty()
	})
}

// Flush empties the shared cache. That also invalidates the rows that the servers keep in memory.
func (w *World) Flush() {
	if w.Redis != nil {
		w.must(w.Redis.Flush())
	} else {
		w.memory.Flush()
	}
}

// WarmAndCold runs the assertions three times. The first two runs use the cache as it is, and swap
// the servers so that each one answers from its cache. The third follows a flush.
func (w *World) WarmAndCold(assert func()) {
	w.t.Helper()
	w.Settle()
	assert()
	w.requestCount.Add(1)
	assert()
	w.Flush()
	assert()
}

// AwaitRoster waits until every server is on the roster: the list in the cache of servers that have
// recently reported their online users.
func (w *World) AwaitRoster() {
	w.t.Helper()
	w.Eventually("both servers are on the roster", func() bool {
		servers, known := w.App().Cache.Attending(w.t.Context(), []id.ID{0}, w.Now().Add(presence.Term/2))
		return known && len(servers[0]) == len(w.Servers)
	})
}

// Eventually waits for the condition, and fails the test if it never holds.
func (w *World) Eventually(what string, condition func() bool) {
	w.t.Helper()
	for deadline := time.Now().Add(waitTimeout); !condition(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			w.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// CheckIsClean fails the test if `kith check` would find a difference.
func (w *World) CheckIsClean() {
	w.t.Helper()
	w.Settle()
	var out strings.Builder
	if differences, err := w.App().Check(w.t.Context(), check.Options{Out: &out}); differences > 0 || err != nil {
		w.t.Fatalf("check found %d differences (error: %v):\n%s", differences, err, &out)
	}
}
