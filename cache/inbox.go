package cache

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// draftLifetime is how long a builder that died keeps others from building.
const draftLifetime = 15 * time.Second

// Inboxes keeps the unbroken newest part of the feed of each user who has read
// theirs lately.
type Inboxes struct {
	cache    *Cache
	capacity int
}

// Inboxes returns inboxes of up to capacity posts.
func (c *Cache) Inboxes(capacity int) *Inboxes { return &Inboxes{c, capacity} }

// Read returns the user's inbox. One that is absent, or was built from another
// circle, is made from what build returns; build must use the circle that this
// snapshot vouches for. found is false if the caller has to do without.
func (i *Inboxes) Read(ctx context.Context, s *Snapshot, user id.ID, build func() (model.Run, error)) (inbox model.Run, found bool, err error) {
	stored, basis, trusted := s.inbox(ctx, user)
	if !trusted {
		return model.Run{}, false, nil
	}
	if len(stored) >= headerSize && stored[:draftAt] == basis {
		if stored[draftAt:nextAt] != finished {
			return model.Run{}, false, nil
		}
		if inbox, usable := unpackRing(stored); usable {
			i.cache.inboxHits.Add(1)
			return inbox, true, nil
		}
	}
	i.cache.inboxBuilds.Add(1)
	// The draft comes first, so that a post which the scan misses is pushed to it.
	key, draft := Inbox.Of(user), basis+newToken(Inbox)
	begun := i.cache.store.BeginInbox(ctx, key, packRing(draft, model.Run{}, i.capacity)) == nil
	inbox, err = build()
	if err == nil && begun {
		// Should this fail, the draft lapses and a later reader builds again.
		_ = i.cache.store.FinishInbox(ctx, key, draft, packRing(basis+finished, inbox, i.capacity))
	}
	return inbox, err == nil, err
}

// Stored returns the user's inbox if there is one in use, and builds none.
func (i *Inboxes) Stored(ctx context.Context, s *Snapshot, user id.ID) (inbox model.Run, found bool) {
	if s.storedInbox(ctx, user) == "" {
		return model.Run{}, false // Asking for the circle would make a key for a user who has none.
	}
	stored, basis, trusted := s.inbox(ctx, user)
	if !trusted || len(stored) < headerSize || stored[:nextAt] != basis+finished {
		return model.Run{}, false
	}
	return unpackRing(stored)
}

// Push adds a post to those of the users' inboxes that exist: creating one would
// pass a single post off as a whole feed. If the store cannot be reached, the
// inboxes are made stale instead.
func (i *Inboxes) Push(ctx context.Context, users []id.ID, post model.Entry) error {
	keys := Inbox.OfEach(users)
	if len(keys) == 0 || i.cache.store.Push(ctx, keys, string(packEntry(nil, post))) == nil {
		return nil
	}
	return i.cache.DeliverSoon(ctx, post.Item.Slot(), Stale(keys...))
}

func (s *Snapshot) storedInbox(ctx context.Context, user id.ID) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetch(ctx, []Key{Inbox.Of(user)})
	return s.inboxes[user]
}

func (s *Snapshot) inbox(ctx context.Context, user id.ID) (stored, basis string, trusted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetch(ctx, []Key{Circle.Of(user), Inbox.Of(user)})
	version := id.ID(s.versions[Circle.Of(user)]) //nolint:gosec // Only the bits matter.
	return s.inboxes[user], string(version.Append(make([]byte, 0, id.Size))), s.trusted
}
