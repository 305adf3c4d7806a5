// Package bulk helps features write many rows at once. It keeps each transaction within one slot, and
// short enough that a running server is not blocked for long. It keeps each statement within the limits of
// every engine.
package bulk

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// MaxRows is the most rows that one transaction takes. It bounds how long a
	// server's write waits behind it, and the parameters of a statement.
	MaxRows = 800

	writersPerShard = 2
)

// Write passes the rows to work, in transactions of one slot each. A slot's rows commit in the order
// given, so after a failure a prefix of them is stored. Different slots may be written concurrently. As in
// shard.Set.Tx, work may run twice.
func Write[Row any](ctx context.Context, shards *shard.Set, rows []Row, slotOf func(Row) id.Slot,
	work func(context.Context, *shard.Tx, []Row) error,
) error {
	bySlot := map[id.Slot][]Row{}
	for _, row := range rows {
		slot := slotOf(row)
		bySlot[slot] = append(bySlot[slot], row)
	}
	slots := make(chan id.Slot, len(bySlot))
	for slot := range bySlot {
		slots <- slot
	}
	close(slots)

	write := func(ctx context.Context, afterCommit func()) error {
		for slot := range slots {
			for chunk := range slices.Chunk(bySlot[slot], MaxRows) {
				if err := shards.Tx(ctx, slot, func(ctx context.Context, tx *shard.Tx) error { return work(ctx, tx, chunk) }); err != nil {
					return err
				}
				afterCommit()
			}
		}
		return nil
	}
	if db := shards.For(0); db.IsSQLite() && len(rows) > MaxRows {
		return withFastPragmas(ctx, db, func() error { return write(ctx, takingTurns()) })
	} else if db.IsSQLite() {
		return write(ctx, takingTurns())
	}
	group, ctx := errgroup.WithContext(ctx)
	for range writersPerShard * len(shards.All()) {
		group.Go(func() error { return write(ctx, func() {}) })
	}
	return group.Wait()
}
