package shard

import (
	"context"
	"slices"

	entsql "entgo.io/ent/dialect/sql"
	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/base/id"
)

// MaxKeys is how many ids one statement names at most.
const MaxKeys = 8192

// Gather reads rows by id. It asks all shards concurrently, each for the ids that it holds. The rows come
// back in no particular order.
func Gather[Row any](ctx context.Context, s *Set, ids []id.ID, read func(context.Context, *DB, []id.ID) ([]Row, error)) ([]Row, error) {
	return GatherBy(ctx, s, ids, id.ID.Slot, MaxKeys, read)
}

// GatherBy is Gather for any kind of key, at most perStatement of them at a time.
func GatherBy[Key, Row any](ctx context.Context, s *Set, keys []Key, slotOf func(Key) id.Slot, perStatement int,
	read func(context.Context, *DB, []Key) ([]Row, error),
) ([]Row, error) {
	byShard := make([][]Key, len(s.shards))
	for _, key := range keys {
		position := s.position(slotOf(key))
		byShard[position] = append(byShard[position], key)
	}
	var reads []func(context.Context) ([]Row, error)
	for position, held := range byShard {
		for chunk := range slices.Chunk(held, perStatement) {
			reads = append(reads, func(ctx context.Context) ([]Row, error) { return read(ctx, s.shards[position].DB, chunk) })
		}
	}
	return readConcurrently(ctx, reads)
}

// Scatter asks every shard, for rows whose slots cannot be known beforehand.
func Scatter[Row any](ctx context.Context, s *Set, read func(context.Context, *DB) ([]Row, error)) ([]Row, error) {
	reads := make([]func(context.Context) ([]Row, error), len(s.shards))
	for position, sh := range s.shards {
		reads[position] = func(ctx context.Context) ([]Row, error) { return read(ctx, sh.DB) }
	}
	return readConcurrently(ctx, reads)
}

// UpdateAllOrOne runs an update on every shard or, if only is set, on the row with that id. It returns how many rows it
// changed.
func (s *Set) UpdateAllOrOne(ctx context.Context, only *id.ID, update func(*DB) *entsql.UpdateBuilder) (changed int, err error) {
	if only != nil {
		db := s.For(only.Slot())
		return db.Exec(ctx, update(db).Where(KeyedBy("id", *only)))
	}
	for _, db := range s.All() {
		count, err := db.Exec(ctx, update(db))
		changed += count
		if err != nil {
			return changed, err
		}
	}
	return changed, nil
}

func readConcurrently[Row any](ctx context.Context, reads []func(context.Context) ([]Row, error)) ([]Row, error) {
	if len(reads) == 0 {
		return nil, nil
	}
	if len(reads) == 1 {
		return reads[0](ctx)
	}
	var group errgroup.Group
	results := make([][]Row, len(reads))
	for n, read := range reads {
		group.Go(func() (err error) {
			results[n], err = read(ctx)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.Concat(results...), nil
}

// Read reads rows by their ids, and leaves out the ids that have none.
type Read[Value any] = func(context.Context, []id.ID) (map[id.ID]*Value, error)

// ByID reads rows by their ids and converts them, in the shape that a cache table
// is filled from. Ids without a row are left out.
func ByID[Row, Value any](s *Set, read func(context.Context, *DB, []id.ID) ([]Row, error), convert func(Row) (id.ID, *Value)) Read[Value] {
	return func(ctx context.Context, ids []id.ID) (map[id.ID]*Value, error) {
		rows, err := Gather(ctx, s, ids, read)
		values := make(map[id.ID]*Value, len(rows))
		for _, row := range rows {
			key, value := convert(row)
			values[key] = value
		}
		return values, err
	}
}
