package content

import (
	"context"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
)

// Creation is one attempt to store a new post, comment or message.
type Creation struct {
	// Slot is where the content and its idempotency receipt go.
	Slot    id.Slot
	Attempt idempotency.Attempt
	// Community is set for a post that is stored in a community's slot. Its key is still unique among all the user's posts.
	Community id.ID
	// Media are the author's uploads to attach to the content.
	Media []id.ID
	// Refusal, if set, is the error that forbids storing the content. It applies only to a first
	// attempt: a retry gets the first attempt's result, whatever has changed since.
	Refusal error
	// Shared, if set, lets the transaction share its commit with others.
	Shared *outbox.Shared[outbox.Work]
	// Lock, if set, runs first in the transaction, also for a retry.
	Lock func(context.Context, *outbox.Tx) error
	// Store inserts the content, and emits an event whose inline consumer calls Files.Bind.
	Store func(ctx context.Context, tx *outbox.Tx, created id.ID, files []model.Media) error
	// Invalidate, if set, marks cache keys as stale. It runs for a retry too, since the first
	// attempt may have died before its invalidation was delivered.
	Invalidate func(tx *outbox.Tx, created id.ID)
}

// Create reserves the files, stores the content once for each idempotency key, and returns its id.
func (p Pipeline) Create(ctx context.Context, c Creation) (created id.ID, err error) {
	reserved := &media.Reservation{}
	if c.Refusal == nil {
		reserved, c.Refusal = p.Files.Reserve(ctx, c.Attempt, c.Media)
	}
	if c.Community != 0 {
		if c.Attempt, err = idempotency.Redirect(ctx, p.Shards, c.Attempt, c.Community, c.Refusal == nil); err != nil {
			return 0, reserved.Settle(ctx, err)
		}
	}
	write := p.Outbox.Write
	if c.Shared != nil && c.Refusal == nil {
		write = c.Shared.Write
	}
	err = write(ctx, c.Slot, func(ctx context.Context, tx *outbox.Tx) (err error) {
		if c.Lock != nil {
			if err := c.Lock(ctx, tx); err != nil {
				return err
			}
		}
		created, err = idempotency.Once(ctx, tx.Tx, c.Attempt, func(fresh id.ID) error {
			if c.Refusal != nil {
				return c.Refusal
			}
			return c.Store(ctx, tx, fresh, reserved.Files)
		})
		if c.Invalidate != nil {
			c.Invalidate(tx, created)
		}
		return err
	})
	return created, reserved.Settle(ctx, err)
}
