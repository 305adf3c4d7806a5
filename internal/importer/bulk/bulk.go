// Package bulk is what features stand on to write many rows at once. It keeps each
// transaction within one slot and short enough for a server to work beside it, and
// each statement within the limits of every engine.
package bulk

import (
	"context"
	"slices"
	"time"

	"entgo.io/ent/dialect"
	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/shard"
)

const (
	// MaxRows is the most rows that one transaction takes. It keeps a chain of ORs
	// within SQLite's depth limit of 1,000.
	MaxRows = 800

	writersPerShard = 2

	// A process that waits for SQLite's write lock polls it, at first every 25 ms or
	// less, and would never hit the instant between two transactions. So a writer
	// rests for longer than that after each turn.
	sqliteTurn = 100 * time.Millisecond
	sqliteRest = 26 * time.Millisecond
)

// Write hands the rows to work in transactions of one slot each. A slot's rows
// commit in the order given, so a failure leaves a prefix of them; different slots
// may be written at the same time. As in shard.Set.Tx, work may run twice.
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

	writers, rest := pace(shards)
	group, ctx := errgroup.WithContext(ctx)
	for range writers {
		group.Go(func() error {
			for slot := range slots {
				for chunk := range slices.Chunk(bySlot[slot], MaxRows) {
					if err := shards.Tx(ctx, slot, func(ctx context.Context, tx *shard.Tx) error { return work(ctx, tx, chunk) }); err != nil {
						return err
					}
					rest()
				}
			}
			return nil
		})
	}
	return group.Wait()
}

// pace returns how many may write at once, and what each calls after a commit.
func pace(shards *shard.Set) (writers int, rest func()) {
	if shards.For(0).SQL().Select().Dialect() != dialect.SQLite {
		return writersPerShard * len(shards.All()), func() {}
	}
	turnBegan := time.Now()
	return 1, func() {
		if time.Since(turnBegan) > sqliteTurn {
			time.Sleep(sqliteRest)
			turnBegan = time.Now()
		}
	}
}
