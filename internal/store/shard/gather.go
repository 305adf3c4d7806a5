package shard

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/id"
)

// MaxKeys is how many ids one statement names at most.
const MaxKeys = 8192

// How long a shared read waits for others while there are many, and behind one that is stuck.
const (
	sharedReadLinger   = 500 * time.Microsecond
	sharedReadPatience = 100 * time.Millisecond
)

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

// Shared turns a read of many ids into a read of one id. Concurrent callers whose ids are on the same
// shard share one statement. The read returns nil for an id without a row.
func Shared[Value any](s *Set, read Read[Value]) func(context.Context, id.ID) (*Value, error) {
	return sharedWithin(func(slot id.Slot) Lane { return Lane(s.position(slot)) }, read)
}

func sharedWithin[Value any](laneOf func(id.Slot) Lane, read Read[Value]) func(context.Context, id.ID) (*Value, error) {
	type question struct {
		ctx    context.Context
		key    id.ID
		answer *Value
	}
	group := batch.New(MaxKeys, func(ctx context.Context, _ Lane, questions []*question) error {
		if len(questions) == 1 { // It stays in its request's trace and budget.
			ctx = questions[0].ctx
		}
		keys := make([]id.ID, len(questions))
		for n, q := range questions {
			keys[n] = q.key
		}
		found, err := read(ctx, keys)
		for _, q := range questions {
			q.answer = found[q.key]
		}
		return err
	})
	group.Linger, group.Patience = sharedReadLinger, sharedReadPatience
	return func(ctx context.Context, key id.ID) (*Value, error) {
		q := &question{ctx: ctx, key: key}
		if err := group.Do(ctx, laneOf(key.Slot()), q); err != nil {
			return nil, err
		}
		return q.answer, nil
	}
}

// SharingLoneReads makes the reads of a single id share statements, as Shared does. Writers that have shared a commit
// all read their results at the same moment. They share only within a lane, so none fails over a shard that it does not need.
func SharingLoneReads[Value any](s *Set, read Read[Value]) Read[Value] {
	readOne := sharedWithin(s.Lane, read)
	return func(ctx context.Context, ids []id.ID) (map[id.ID]*Value, error) {
		if len(ids) != 1 {
			return read(ctx, ids)
		}
		value, err := readOne(ctx, ids[0])
		if value == nil {
			return nil, err
		}
		return map[id.ID]*Value{ids[0]: value}, nil
	}
}
