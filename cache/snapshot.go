package cache

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/tracing"
)

// Version labels cached data. It vouches only for data that was read from the database after the version
// was read from the store.
type Version uint64

// Snapshot holds the versions that one response has read from the store. It reads each key only once, so
// it must be created after the request began, and dropped after a write. It never fails: if the store
// fails, the snapshot is no longer trusted and reads go to the database.
type Snapshot struct {
	cache *Cache
	epoch int64
	// taken is about when the snapshot was made, in Unix seconds.
	taken int64

	mu       sync.Mutex
	trusted  bool
	versions map[Key]Version
	inboxes  map[id.ID]string
}

// Snapshot returns an empty snapshot, which is trusted only if the server holds a lease.
func (c *Cache) Snapshot() *Snapshot {
	s := &Snapshot{cache: c}
	if held := c.currentLease(); held != nil {
		s.trusted, s.epoch, s.taken = true, held.epoch, held.ends.Unix()
	}
	return s
}

// Trusted reports whether cached rows may be served through the snapshot.
func (s *Snapshot) Trusted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trusted
}

// Epoch returns a number that changes whenever the whole cache is invalidated, which sends no signals.
func (s *Snapshot) Epoch() int64 { return s.epoch }

// Prefetch reads in one round trip the keys that the next steps will need.
func (s *Snapshot) Prefetch(ctx context.Context, keys ...Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetch(ctx, keys)
}

// Peek is Prefetch for keys that an unauthenticated client may have made up: it creates no versions. A
// later Prefetch creates the versions that Peek found missing, without reading those keys again.
func (s *Snapshot) Peek(ctx context.Context, keys ...Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.get(ctx, keys)
}

// versionsOf returns each id's version, or nil if the snapshot is not trusted.
func (s *Snapshot) versionsOf(ctx context.Context, kind Kind, ids []id.ID) []Version {
	s.mu.Lock()
	defer s.mu.Unlock()
	versions := make([]Version, len(ids))
	for n := 0; n < len(ids) && s.trusted; n++ {
		version := s.versions[kind.Of(ids[n])]
		if version == noVersion {
			s.fetch(ctx, kind.OfEach(ids[n:]))
			version = s.versions[kind.Of(ids[n])]
		}
		versions[n] = version
	}
	if !s.trusted {
		return nil
	}
	return versions
}

// noVersion marks a key that has been read from the store and has no version.
const noVersion Version = 0

// fetch reads the keys, and creates the versions that are missing. The caller holds s.mu.
func (s *Snapshot) fetch(ctx context.Context, keys []Key) {
	s.get(ctx, keys)
	var missing []Key
	for _, key := range keys {
		if s.trusted && key.Kind != Inbox && s.versions[key] == noVersion {
			missing = append(missing, key)
		}
	}
	s.read(ctx, missing, s.cache.store.Mint)
	if slices.ContainsFunc(missing, func(key Key) bool { return s.versions[key] == noVersion }) {
		s.trusted = false
	}
}

// get reads the keys that the snapshot has not read yet. The caller holds s.mu.
func (s *Snapshot) get(ctx context.Context, keys []Key) {
	if !s.trusted {
		return
	}
	if len(keys) > len(s.versions) { // Grow the map once, instead of letting it grow several times.
		grown := make(map[Key]Version, len(s.versions)+len(keys))
		maps.Copy(grown, s.versions)
		s.versions = grown
	}
	unknown := make([]Key, 0, len(keys))
	for _, key := range keys {
		if _, known := s.versions[key]; !known {
			s.versions[key] = noVersion
			unknown = append(unknown, key)
		}
	}
	s.read(ctx, unknown, s.cache.store.Get)
}

// read records the keys' values.
func (s *Snapshot) read(ctx context.Context, keys []Key, from func(context.Context, []Key) ([]string, error)) {
	if len(keys) == 0 {
		return
	}
	step := tracing.Start(ctx, "cache read")
	values, err := from(ctx, keys)
	step.End(err)
	if err != nil {
		s.trusted = false
		if ctx.Err() == nil {
			s.cache.lease.Store(nil) // Drop the lease, so that other requests do not wait for the store too.
		}
		return
	}
	// The salt changes every version when the store's incarnation or the epoch changes. A token that
	// returns with an old copy of the store, or survives a new epoch, then matches no row that was cached
	// before.
	salt := Version(s.cache.store.Incarnation()) + Version(s.epoch) //nolint:gosec // Only the bits matter.
	for n, key := range keys {
		switch {
		case key.Kind == Inbox:
			if s.inboxes == nil {
				s.inboxes = map[id.ID]string{}
			}
			s.inboxes[key.ID] = values[n]
		case len(values[n]) == tokenSize:
			s.versions[key] = versionOf(key.Kind, values[n], salt)
		}
	}
}
