package transfer

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// tally sums up the rows of one slot, in whatever order they are read.
type tally struct{ rows, hashes uint64 }

// verify reads both sides again, and compares every value of every row.
func (c *Copy) verify(ctx context.Context, total int64) error {
	bar := newBar(c.Progress, "Verifying", "rows", total, 0)
	defer func() { _ = bar.Exit() }()
	for _, t := range tables() {
		var source, target [id.Slots]tally
		group, ctx := errgroup.WithContext(ctx)
		group.Go(func() error { return t.sum(ctx, c.From, &source, func(int) {}) })
		group.Go(func() error { return t.sum(ctx, c.To, &target, func(rows int) { _ = bar.Add(rows) }) })
		if err := group.Wait(); err != nil {
			return fmt.Errorf("verifying %s: %w", t.Name, err)
		}
		for slot := range id.Slots {
			if source[slot] != target[slot] {
				return fmt.Errorf("the copy differs from its source in %s, slot %d, which has %d rows there and %d here; drop the target's databases and copy again",
					t.Name, slot, source[slot].rows, target[slot].rows)
			}
		}
	}
	return nil
}

func (t table) sum(ctx context.Context, set *shard.Set, tallies *[id.Slots]tally, advance func(rows int)) error {
	var encoded []byte
	for position, db := range set.All() {
		err := t.walk(ctx, db, nil, func(page []row) error {
			for _, r := range page {
				slot := t.slotOf(r)
				if set.For(slot) != db {
					return fmt.Errorf("shard %d holds a row of slot %d, which is another's; `kith check` lists such rows", position+1, slot)
				}
				encoded = r.append(encoded[:0])
				hash := sha256.Sum256(encoded)
				tallies[slot].rows++
				tallies[slot].hashes += binary.BigEndian.Uint64(hash[:])
			}
			advance(len(page))
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// append appends an encoding of the row. Different rows of a table never have the same encoding.
func (r row) append(to []byte) []byte {
	for _, value := range r {
		if value == nil {
			to = append(to, 0)
			continue
		}
		to = append(to, 1)
		switch value := value.(type) {
		case int64:
			to = binary.AppendVarint(to, value)
		case string:
			to = append(binary.AppendUvarint(to, uint64(len(value))), value...)
		case []byte:
			to = append(binary.AppendUvarint(to, uint64(len(value))), value...)
		}
	}
	return to
}
