// Package cache keeps database rows in the server's memory, and never serves a stale one.
//
// Each cached row is labelled with a version: a random token in the shared Store, which a writer deletes
// after it commits. A version vouches for a row, which means that the row may be served for as long as the
// Store still has that version. A reader gets the version first and the row second, so a slow reader can
// only cache an old row under a version that is already gone.
//
// The Store also holds feed inboxes and carries signals between servers. It is never the source of truth,
// so it may be lost at any time. lease.go covers the case where only some servers can reach it.
package cache

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/memo"
)

const (
	// lifetime is how long a version or an inbox lasts, before jitter.
	lifetime = 6 * time.Hour
	// absentLifetime is how long the version of a thing that does not exist lasts.
	absentLifetime = 5 * time.Minute
	// InboxLifetime is longer than any inbox lasts.
	InboxLifetime = 2 * lifetime
)

// Store is what servers share: Redis, or Memory for a single one.
type Store interface {
	// Get returns each key's value, or "" where it has none.
	Get(ctx context.Context, keys []Key) ([]string, error)
	// Mint returns each key's version. It first creates a random one for a key that has none.
	Mint(ctx context.Context, keys []Key) ([]string, error)
	// Expire makes the keys expire after the given time.
	Expire(ctx context.Context, keys []Key, after time.Duration) error
	// Deliver invalidates the stale keys and parts, and then passes each signal to those who
	// listen to its key. An empty change only tests the connection.
	Deliver(ctx context.Context, change Change) error
	// Listen calls ready once it is connected, and receive for the signals of the keys that are then tuned in, until
	// the connection or the context ends. It may pass on other signals too. Neither function may block.
	Listen(ctx context.Context, ready func(Tune), receive func(Change)) error

	// BeginInbox replaces an inbox with a draft: an empty inbox that collects the posts that are pushed
	// while the real one is being built.
	BeginInbox(ctx context.Context, key Key, draft string) error
	// FinishInbox adds the posts that were pushed to the draft to the inbox, and stores the result. It
	// does nothing unless the key still holds the draft that starts with tag.
	FinishInbox(ctx context.Context, key Key, tag, inbox string) error
	// Push adds an entry to each of the inboxes or drafts. It skips keys that do not exist.
	Push(ctx context.Context, keys []Key, entry string) error

	// Attend replaces a server's entry in each Online key, and drops the entries that have expired.
	Attend(ctx context.Context, keys []Key, entry string, now time.Time) error

	// Swap is a compare-and-swap: it sets the key's value to to if the value is still from. A missing key
	// has the value "".
	Swap(ctx context.Context, key Key, from, to string, lifetime time.Duration) (swapped bool, err error)

	// Take removes at least need and at most want tokens from a bucket. If the bucket has fewer than need,
	// Take removes none and returns how long to wait until it has enough.
	Take(ctx context.Context, key Key, rate Rate, need, want int) (taken int, wait time.Duration, err error)

	// Incarnation returns a number that changes whenever the store may have gone back to older data, as
	// after a restart or a failover.
	Incarnation() uint64
	Close() error
}

// Tune changes the keys that a connection listens to. When it returns nil, no later signal of an added key is missed.
// Calls must not overlap, and after an error the connection must be ended.
type Tune func(ctx context.Context, add, drop []Key) error

// Journal is what the cache needs from the database. It stores the invalidations that could not be
// delivered, and the epoch: a counter that is raised to invalidate everything at once.
type Journal interface {
	StoreInvalidation(ctx context.Context, change []byte) error
	DeliverInvalidations(ctx context.Context, deliver func(ctx context.Context, changes []byte) error) (epoch int64, err error)
	RaiseEpoch(ctx context.Context) error
}

// Cache is one server's cached rows and its connection to the Store. It caches nothing until Run has taken
// a lease.
type Cache struct {
	store   Store
	journal Journal
	log     *slog.Logger
	lease   atomic.Pointer[lease]
	// incarnation is what Store.Incarnation returned when the lease was last renewed.
	incarnation atomic.Uint64
	// localBuckets holds the rate limits while the store is unreachable.
	localBuckets *Memory

	tables atomic.Uint64
	local  memo.Unboxed[rowKey, *cachedRow]
	hot    chan Key

	hits, misses, bypasses, inboxHits, inboxBuilds atomic.Int64

	mu      sync.Mutex
	loading map[versionedRowKey]*load
}

// New returns a cache that keeps about maxBytes of rows in process.
func New(store Store, journal Journal, maxBytes uint64, log *slog.Logger) *Cache {
	return &Cache{
		store: store, journal: journal, log: log,
		localBuckets: NewMemory(localBucketBytes),
		hot:          make(chan Key, hotKeysPerRenewal),
		loading:      map[versionedRowKey]*load{},
		local: memo.NewUnboxed(memo.Options[rowKey, *cachedRow]{
			Capacity: maxBytes,
			Weigh:    func(_ rowKey, h *cachedRow) uint32 { return h.bytes },
		}),
	}
}

// Listen passes on the changes that any server delivers; see Store.Listen.
func (c *Cache) Listen(ctx context.Context, ready func(Tune), receive func(Change)) error {
	return c.store.Listen(ctx, ready, receive)
}

// Stats counts reads of rows and inboxes, by how they were answered.
type Stats struct {
	// Bypasses counts the rows that were read from the database because the store was not trusted.
	Hits, Misses, Bypasses int64
	InboxHits, InboxBuilds int64
	Bytes                  uint64
	Trusted                bool
}

// Stats returns the counts since the start.
func (c *Cache) Stats() Stats {
	return Stats{
		Hits: c.hits.Load(), Misses: c.misses.Load(), Bypasses: c.bypasses.Load(),
		InboxHits: c.inboxHits.Load(), InboxBuilds: c.inboxBuilds.Load(),
		Bytes: c.local.WeightedSize(), Trusted: c.currentLease() != nil,
	}
}

// Close disconnects from the store.
func (c *Cache) Close() error {
	c.local.StopAllGoroutines()
	return errors.Join(c.localBuckets.Close(), c.store.Close())
}

// jittered adds up to a quarter to d at random, so that keys that were created together do not expire
// together.
func jittered(d time.Duration) time.Duration {
	return d + rand.N(d/4) //nolint:gosec // Nothing depends on it being unguessable.
}
