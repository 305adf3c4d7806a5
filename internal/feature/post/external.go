package post

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/importkey"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/bulk"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// A post's external id is found by its key row, which is in the post's slot whether an import or createPost
// wrote it. So a lookup asks every shard, and no unique index can keep two authors from taking the same id.
//
// Instead, a creation first commits a key row that has no post: a reservation. It then looks in every shard,
// and deletes the reservations of other slots. Last, one transaction replaces its reservation with the post's
// key, and fails if the reservation is gone. Of two creations that race, at least one sees the other.

const reservationAttempts = 12

var errReservationLost = errors.New("the reservation of the external id is gone")

// ExternalKey returns the key under which a post's external id is stored.
func ExternalKey(externalID string) bulk.Key { return bulk.KeyOf("post", externalID) }

// ByExternalIDs returns an id for each external id, or zero. The id names no post if one is still being created.
func (s *Service) ByExternalIDs(ctx context.Context, externalIDs []string) ([]id.ID, error) {
	keys := slice.Map(externalIDs, ExternalKey)
	holders, err := bulk.FindAll(ctx, s.shards, keys)
	found := make([]id.ID, len(keys))
	for n := 0; n < len(keys) && err == nil; n++ {
		switch candidates := holders[keys[n]]; {
		case len(candidates) == 1:
			found[n] = candidates[0]
		case len(candidates) > 1: // All but one are reservations that will fail, or that a crash has left.
			var stored *ent.Post
			if stored, err = s.firstStored(ctx, candidates); stored != nil {
				found[n] = stored.ID
			}
		}
	}
	return found, err
}

func (s *Service) firstStored(ctx context.Context, ids []id.ID) (*ent.Post, error) {
	rows, err := shard.Gather(ctx, s.shards, ids, readPosts)
	if len(rows) == 0 {
		return nil, err
	}
	return rows[0], nil
}

// withExternalID returns the author's post that has the external id. If no post has it, it calls create with
// a reservation in the slot, which create passes to redeem.
func (s *Service) withExternalID(ctx context.Context, author id.ID, slot id.Slot, externalID string, create func(reservation id.ID) (id.ID, error)) (id.ID, error) {
	for attempt := range reservationAttempts {
		created, err := s.attemptExternalID(ctx, author, slot, externalID, create)
		if !errors.Is(err, errReservationLost) {
			return created, err
		}
		// Two authors can keep deleting each other's reservations. A random pause lets one win.
		time.Sleep(rand.N(time.Duration(attempt+1) * 10 * time.Millisecond)) //nolint:gosec // Only jitter.
	}
	return 0, fault.Down(errReservationLost)
}

func (s *Service) attemptExternalID(ctx context.Context, author id.ID, slot id.Slot, externalID string, create func(reservation id.ID) (id.ID, error)) (id.ID, error) {
	key := ExternalKey(externalID)
	err := s.shards.Tx(ctx, slot, func(_ context.Context, tx *shard.Tx) error {
		tx.Queue(shard.OnlyNew(shard.Insert(tx, key.Row(tx.NewID()))))
		return nil
	})
	if err != nil {
		return 0, err
	}
	holders, err := bulk.FindAll(ctx, s.shards, []bulk.Key{key})
	if err != nil {
		return 0, err
	}
	existing, err := s.firstStored(ctx, holders[key])
	if err != nil {
		return 0, err
	}
	// Any reservation in the slot will do, so attempts that overlap share one.
	var own id.ID
	for _, holder := range holders[key] {
		if existing == nil && holder.Slot() == slot {
			own = holder
		} else if existing == nil || holder != existing.ID {
			if released, err := s.release(ctx, holder); err != nil {
				return 0, err
			} else if !released && existing == nil {
				return 0, errReservationLost // It may have become a post.
			}
		}
	}
	switch {
	case existing != nil:
		return existing.ID, s.reuse(ctx, author, externalID, existing)
	case own == 0:
		return 0, errReservationLost
	}
	created, err := create(own)
	if err != nil && !errors.Is(err, errReservationLost) {
		_, _ = s.release(ctx, own) // One that stays is deleted by the next creation that wants the id.
	}
	return created, err
}

// release deletes a reservation, and reports whether it was still there. The key of a post has another id than
// the reservation that it replaced, so it is never deleted by mistake.
func (s *Service) release(ctx context.Context, reservation id.ID) (bool, error) {
	deleted, err := s.shards.For(reservation.Slot()).ImportKey.Delete().Where(shard.Keyed(importkey.FieldID, reservation)).Exec(ctx)
	return deleted == 1, err
}

// redeem replaces a reservation with the key of the post that the transaction stores.
func redeem(ctx context.Context, tx *shard.Tx, reservation, created id.ID, externalID string) error {
	deleted, err := tx.ImportKey.Delete().Where(shard.Keyed(importkey.FieldID, reservation)).Exec(ctx)
	if err == nil && deleted == 0 {
		return errReservationLost
	}
	tx.Queue(shard.Insert(tx, ExternalKey(externalID).Row(created)))
	return err
}

// reuse answers a creation whose external id belongs to an existing post.
func (s *Service) reuse(ctx context.Context, author id.ID, externalID string, existing *ent.Post) error {
	switch {
	case authorOf(existing) != author:
		return &fault.Error{Code: fault.Conflict, Field: "externalId", Message: "That external id belongs to another user's post."}
	case existing.DeletedAt != 0:
		return &fault.Error{Code: fault.Conflict, Field: "externalId", Message: "The post with that external id has been deleted or removed. Its id stays taken until the post is erased."}
	}
	return s.outbox.Write(ctx, existing.Slot, func(ctx context.Context, tx *outbox.Tx) error {
		// The first attempt may have died before its invalidation was delivered.
		tx.Stale(cache.Post.Of(existing.ID), cache.Timeline.Of(existing.SourceID))
		// A post that the first release imported has only its key.
		return tx.Post.Update().Where(shard.Keyed(post.FieldID, existing.ID), post.ExternalIDIsNil()).SetExternalID([]byte(externalID)).Exec(ctx)
	})
}
