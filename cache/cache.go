// Package cache keeps facts near the server without ever serving a stale one.
//
// Rows are held in process, each vouched for by a version: a random token in the
// shared Store, which a writer deletes after it commits. A reader takes the
// version first and the row second, so a slow reader can only file an old row
// under a version that is already gone. The Store also holds feed inboxes and
// carries signals between servers. Nothing in it is the truth, so it may be lost
// at any time; lease.go covers the case where only some servers can reach it.
package cache

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/base/id"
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
	// Mint returns each key's version, first making a random one if it has none.
	Mint(ctx context.Context, keys []Key) ([]string, error)
	// Expire sets when the keys lapse.
	Expire(ctx context.Context, keys []Key, after time.Duration) error
	// Deliver invalidates the stale keys and parts, and then passes the change to every
	// listener. An empty change only tests the connection.
	Deliver(ctx context.Context, change Change) error
	// Listen calls ready once it is connected, and receive for every change
	// from then on, until the connection or the context ends.
	Listen(ctx context.Context, ready func(), receive func(Change)) error

	// BeginInbox replaces an inbox by a draft that collects pushes.
	BeginInbox(ctx context.Context, key Key, draft string) error
	// FinishInbox joins the draft's pushes to the inbox and stores that, unless
	// the draft that starts with the tag is gone.
	FinishInbox(ctx context.Context, key Key, tag, inbox string) error
	// Push adds an entry to those of the inboxes and drafts that exist.
	Push(ctx context.Context, keys []Key, entry string) error

	// Attend replaces a server's entry in each Online key, and drops those that have lapsed.
	Attend(ctx context.Context, keys []Key, entry string, now time.Time) error

	// Swap replaces a key's value, which is "" where it has none, if it is still from.
	Swap(ctx context.Context, key Key, from, to string, lifetime time.Duration) (swapped bool, err error)

	// Take removes up to want tokens from a bucket, and no fewer than need. If it
	// holds too few, Take removes none and says when it will hold enough.
	Take(ctx context.Context, key Key, rate Rate, need, want int) (taken int, wait time.Duration, err error)

	// Incarnation changes when the store may have gone back to older data.
	Incarnation() uint64
	Close() error
}

// Journal is the part of the database that keeps the cache honest.
type Journal interface {
	StoreInvalidation(ctx context.Context, slot id.Slot, change []byte) error
	DeliverInvalidations(ctx context.Context, deliver func(ctx context.Context, changes []byte) error) (epoch int64, err error)
	RaiseEpoch(ctx context.Context) error
}

// Cache is one server's use of a Store. Until Run has taken a lease, it caches
// nothing.
type Cache struct {
	store   Store
	journal Journal
	log     *slog.Logger
	lease   atomic.Pointer[lease]
	// incarnation is the store's at the last renewal.
	incarnation atomic.Uint64
	// ownBuckets stands in while the store is out of reach.
	ownBuckets *Memory

	tables atomic.Uint32
	local  memo.Unboxed[cell, *held]
	hot    chan Key

	hits, misses, bypasses, inboxHits, inboxBuilds atomic.Int64

	mu      sync.Mutex
	loading map[versionedCell]*load
}

// New returns a cache that keeps about maxBytes of rows in process.
func New(store Store, journal Journal, maxBytes uint64, log *slog.Logger) *Cache {
	return &Cache{
		store: store, journal: journal, log: log,
		ownBuckets: NewMemory(ownBucketBytes),
		hot:        make(chan Key, hotKeysPerRenewal),
		loading:    map[versionedCell]*load{},
		local: memo.NewUnboxed(memo.Options[cell, *held]{
			Capacity: maxBytes,
			Weigh:    func(_ cell, h *held) uint32 { return h.bytes },
		}),
	}
}

// Listen passes on the changes that any server delivers; see Store.Listen.
func (c *Cache) Listen(ctx context.Context, ready func(), receive func(Change)) error {
	return c.store.Listen(ctx, ready, receive)
}

// Stats counts rows by where they came from, and inboxes.
type Stats struct {
	// Bypasses were read from the database for want of a lease.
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
	return errors.Join(c.ownBuckets.Close(), c.store.Close())
}

// jittered spreads the expiry of keys that were made together.
func jittered(d time.Duration) time.Duration {
	return d + rand.N(d/4) //nolint:gosec // Nothing depends on it being unguessable.
}
