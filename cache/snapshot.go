package cache

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/tracing"
)

// Version vouches for what was read from the database after it was taken.
type Version uint64

// Snapshot is one response's reading of the store. It asks for each key once, so
// it must be made after the request began, and dropped after a write. It never
// fails: when the store does, the snapshot stops vouching and reads go to SQL.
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

// Snapshot starts a reading.
func (c *Cache) Snapshot() *Snapshot {
	s := &Snapshot{cache: c}
	if held := c.currentLease(); held != nil {
		s.trusted, s.epoch, s.taken = true, held.epoch, held.ends.Unix()
	}
	return s
}

// Trusted reports whether the snapshot vouches for anything.
func (s *Snapshot) Trusted() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trusted
}

// Prefetch reads in one round trip the keys that the next steps will need.
func (s *Snapshot) Prefetch(ctx context.Context, keys ...Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetch(ctx, keys)
}

// Peek is Prefetch for keys that a stranger may have made up: it mints no version. A
// later Prefetch mints what Peek found missing, without asking for it again.
func (s *Snapshot) Peek(ctx context.Context, keys ...Key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.get(ctx, keys)
}

// versionsOf returns nil when the snapshot does not vouch.
func (s *Snapshot) versionsOf(ctx context.Context, kind Kind, ids []id.ID) []Version {
	s.mu.Lock()
	defer s.mu.Unlock()
	versions := make([]Version, len(ids))
	for n := 0; n < len(ids) && s.trusted; n++ {
		version := s.versions[kind.Of(ids[n])]
		if version == unminted {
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

// unminted stands for the version of a key that has been asked for, and has none.
const unminted Version = 0

func (s *Snapshot) fetch(ctx context.Context, keys []Key) {
	s.get(ctx, keys)
	var missing []Key
	for _, key := range keys {
		if s.trusted && key.Kind != Inbox && s.versions[key] == unminted {
			missing = append(missing, key)
		}
	}
	s.read(ctx, missing, s.cache.store.Mint)
	if slices.ContainsFunc(missing, func(key Key) bool { return s.versions[key] == unminted }) {
		s.trusted = false
	}
}

func (s *Snapshot) get(ctx context.Context, keys []Key) {
	if !s.trusted {
		return
	}
	if len(keys) > len(s.versions) { // One step, where the map would take several.
		grown := make(map[Key]Version, len(s.versions)+len(keys))
		maps.Copy(grown, s.versions)
		s.versions = grown
	}
	unknown := make([]Key, 0, len(keys))
	for _, key := range keys {
		if _, known := s.versions[key]; !known {
			s.versions[key] = unminted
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
			s.cache.lease.Store(nil) // Spares other requests the same wait.
		}
		return
	}
	// A token that comes back with an old copy of the store, or outlives an
	// epoch, must vouch for nothing that was filed under it before.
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
