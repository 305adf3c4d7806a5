package cache

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

// draftLifetime is how long a draft lasts. If the request that builds an inbox dies, others can build it
// after this time.
const draftLifetime = 15 * time.Second

// Inboxes keeps the newest part of a feed, without gaps, for each user who has read their feed recently.
type Inboxes struct {
	cache    *Cache
	capacity int
}

// Inboxes returns inboxes of up to capacity posts.
func (c *Cache) Inboxes(capacity int) *Inboxes { return &Inboxes{c, capacity} }

// Read returns the user's inbox. If it is missing, or was built from an older version of the user's
// circle, Read calls build and stores the result. build must read the circle through the same snapshot.
// found is false if the store is not trusted or another request is building the inbox; the caller must
// then read the feed without it.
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
	// Store the draft before build scans the database, so that a post which the scan misses is pushed to
	// the draft.
	key, draft := Inbox.Of(user), basis+newToken(Inbox)
	begun := i.cache.store.BeginInbox(ctx, key, packRing(draft, model.Run{}, i.capacity)) == nil
	inbox, err = build()
	if err == nil && begun {
		// If this fails, the draft expires and a later reader builds the inbox again.
		_ = i.cache.store.FinishInbox(ctx, key, draft, packRing(basis+finished, inbox, i.capacity))
	}
	return inbox, err == nil, err
}

// Stored returns the user's inbox if it is complete and up to date. It never builds one.
func (i *Inboxes) Stored(ctx context.Context, s *Snapshot, user id.ID) (inbox model.Run, found bool) {
	if s.storedInbox(ctx, user) == "" {
		return model.Run{}, false // Return early: s.inbox would create a Circle version for a user without an inbox.
	}
	stored, basis, trusted := s.inbox(ctx, user)
	if !trusted || len(stored) < headerSize || stored[:nextAt] != basis+finished {
		return model.Run{}, false
	}
	return unpackRing(stored)
}

// Push adds a post to the users' inboxes. It skips users who have none, because a new inbox with one post
// would look like their whole feed. If the store is unreachable, Push invalidates the inboxes instead.
func (i *Inboxes) Push(ctx context.Context, users []id.ID, post model.Entry) error {
	keys := Inbox.OfEach(users)
	if len(keys) == 0 || i.cache.store.Push(ctx, keys, string(packEntry(nil, post))) == nil {
		return nil
	}
	return i.cache.DeliverSoon(ctx, Stale(keys...))
}

func (s *Snapshot) storedInbox(ctx context.Context, user id.ID) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetch(ctx, []Key{Inbox.Of(user)})
	return s.inboxes[user]
}

// inbox returns the user's inbox as stored. basis is the current version of their circle, with which an
// up-to-date inbox starts.
func (s *Snapshot) inbox(ctx context.Context, user id.ID) (stored, basis string, trusted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fetch(ctx, []Key{Circle.Of(user), Inbox.Of(user)})
	version := id.ID(s.versions[Circle.Of(user)]) //nolint:gosec // Only the bits matter.
	return s.inboxes[user], string(version.Append(make([]byte, 0, id.Size))), s.trusted
}
