package cache

import (
	"context"
	"time"

	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
)

// An inbox is the unbroken newest part of a user's feed, packed into one string
// so that it is read by the same MGET as the versions:
//
//	basis  8 bytes  the version of the circle that it was built from
//	draft  8 bytes  the builder's token while it is being built, then zeros
//	more   1 byte   1 if there are posts below the last entry
//	then 16 bytes for each post, newest first: its id and its author's
//
// Ids are compared as bytes, never as numbers: Lua's would round them.
const (
	draftAt    = 8
	moreAt     = 16
	headerSize = 17
	entrySize  = 2 * id.Size

	finished = "\x00\x00\x00\x00\x00\x00\x00\x00"
	// draftLifetime is how long a builder that died keeps others from building.
	draftLifetime = 15 * time.Second
)

// Inboxes keeps the inboxes of the users who have read their feed lately.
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
		return unpackInbox(stored), stored[draftAt:moreAt] == finished, nil
	}
	// The draft comes first, so that a post which the scan misses is pushed to it.
	key, draft := Inbox.Of(user), basis+newToken()+"\x00"
	begun := i.cache.store.BeginInbox(ctx, key, draft) == nil
	if inbox, err = build(); err == nil && begun {
		// Should this fail, the draft lapses and a later reader builds again.
		_ = i.cache.store.FinishInbox(ctx, key, draft, packInbox(basis, inbox), i.capacity)
	}
	return inbox, err == nil, err
}

// Stored returns the user's inbox if there is one in use, and builds none.
func (i *Inboxes) Stored(ctx context.Context, s *Snapshot, user id.ID) (inbox model.Run, found bool) {
	if s.storedInbox(ctx, user) == "" {
		return model.Run{}, false // Asking for the circle would make a key for a user who has none.
	}
	stored, basis, trusted := s.inbox(ctx, user)
	if !trusted || len(stored) < headerSize || stored[:moreAt] != basis+finished {
		return model.Run{}, false
	}
	return unpackInbox(stored), true
}

// Push adds a post to those of the users' inboxes that exist: creating one would
// pass a single post off as a whole feed. If the store cannot be reached, the
// inboxes are made stale instead.
func (i *Inboxes) Push(ctx context.Context, users []id.ID, post model.Entry) error {
	keys := Inbox.OfEach(users)
	if len(keys) == 0 || i.cache.store.Push(ctx, keys, string(packEntry(nil, post)), i.capacity) == nil {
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

func packEntry(to []byte, post model.Entry) []byte { return post.Author.Append(post.Item.Append(to)) }

func packInbox(basis string, inbox model.Run) string {
	packed := append([]byte(basis+finished), 0)
	if inbox.More {
		packed[moreAt] = 1
	}
	for _, post := range inbox.Entries {
		packed = packEntry(packed, post)
	}
	return string(packed)
}

func unpackInbox(packed string) model.Run {
	inbox := model.Run{More: packed[moreAt] == 1, Entries: make([]model.Entry, (len(packed)-headerSize)/entrySize)}
	for n := range inbox.Entries {
		entry := packed[headerSize+n*entrySize:]
		post := id.Read(entry)
		inbox.Entries[n] = model.Entry{Position: post, Item: post, Author: id.Read(entry[id.Size:])}
	}
	return inbox
}

// withEntry returns the inbox with the entry in its place; inbox.lua is its twin.
func withEntry(inbox, entry string, capacity int) string {
	at := headerSize
	for at < len(inbox) && inbox[at:at+entrySize] > entry {
		at += entrySize
	}
	if at < len(inbox) && inbox[at:at+entrySize] == entry || at == len(inbox) && inbox[moreAt] == 1 {
		return inbox // It is there already, or below the part that is known to be unbroken.
	}
	inbox = inbox[:at] + entry + inbox[at:]
	if full := headerSize + capacity*entrySize; len(inbox) > full {
		return inbox[:moreAt] + "\x01" + inbox[headerSize:full]
	}
	return inbox
}
