package shard

import (
	"context"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
)

// Most of what a small read costs is the statement, not its rows. So concurrent reads of one kind share statements.
const (
	// mostKeysToShare is the size above which a read gains too little from sharing.
	mostKeysToShare = 32
	readsPerShare   = MaxKeys / mostKeysToShare
	// How long a shared read waits for others while there are many, and behind one that is stuck.
	sharedReadLinger   = 500 * time.Microsecond
	sharedReadPatience = 100 * time.Millisecond
)

// Sharing returns the read, with its statements shared among concurrent callers. They share only within a lane, so none
// fails over a shard that it does not need. The callers must not modify the values.
func Sharing[Value any](s *Set, read Read[Value]) Read[Value] {
	shared := newSharedRead(readsPerShare, read)
	return func(ctx context.Context, ids []id.ID) (map[id.ID]*Value, error) {
		switch {
		case len(ids) == 1:
			return shared.own(ctx, s.Lane(ids[0].Slot()), ids)
		case len(ids) > mostKeysToShare || s.shards[0].engine.vitess: // There, nearly every id would have a lane of its own.
			return read(ctx, ids)
		}
		found, err := Gather(ctx, s, ids, func(ctx context.Context, _ *DB, ids []id.ID) ([]map[id.ID]*Value, error) {
			all, err := shared.ask(ctx, s.Lane(ids[0].Slot()), ids)
			return []map[id.ID]*Value{all}, err
		})
		return pick(ids, found...), err
	}
}

// SharingScattered is Sharing for a read that asks every shard, whatever its ids.
func SharingScattered[Value any](read Read[Value]) Read[Value] {
	shared := newSharedRead(readsPerShare, read)
	return func(ctx context.Context, ids []id.ID) (map[id.ID]*Value, error) {
		if len(ids) != 1 {
			return read(ctx, ids)
		}
		return shared.own(ctx, 0, ids)
	}
}

// Polling turns a read of many ids into a read of one, for thousands of callers who ask at the same moment. All those of one
// database share a statement, behind Vitess too. It returns nil for an id without a row.
func Polling[Value any](s *Set, read Read[Value]) func(context.Context, id.ID) (*Value, error) {
	shared := newSharedRead(MaxKeys, read)
	return func(ctx context.Context, key id.ID) (*Value, error) {
		all, err := shared.ask(ctx, Lane(s.position(key.Slot())), []id.ID{key})
		return all[key], err
	}
}

type sharedRead[Value any] struct {
	batch.Asker[Lane, question, map[id.ID]*Value]
}

type question struct {
	ctx context.Context
	ids []id.ID
}

func newSharedRead[Value any](callers int, read Read[Value]) sharedRead[Value] {
	asker := batch.NewAsker(callers, func(ctx context.Context, _ Lane, questions []question) ([]map[id.ID]*Value, error) {
		if len(questions) == 1 { // It stays in its request's trace and budget, but others must not wait in its client's line.
			found, err := read(budget.WithLine(questions[0].ctx, nil), questions[0].ids)
			return []map[id.ID]*Value{found}, err
		}
		var ids []id.ID
		for _, q := range questions {
			ids = append(ids, q.ids...)
			budget.CountQuery(q.ctx, len(q.ids))
		}
		slices.Sort(ids)
		found, err := read(ctx, slices.Compact(ids))
		return slice.Map(questions, func(question) map[id.ID]*Value { return found }), err
	})
	asker.Linger, asker.Patience = sharedReadLinger, sharedReadPatience
	return sharedRead[Value]{asker}
}

// ask returns the values of everyone who has shared the read.
func (r sharedRead[Value]) ask(ctx context.Context, lane Lane, ids []id.ID) (map[id.ID]*Value, error) {
	return r.Ask(ctx, lane, question{ctx, ids})
}

func (r sharedRead[Value]) own(ctx context.Context, lane Lane, ids []id.ID) (map[id.ID]*Value, error) {
	all, err := r.ask(ctx, lane, ids)
	return pick(ids, all), err
}

func pick[Value any](ids []id.ID, from ...map[id.ID]*Value) map[id.ID]*Value {
	picked := make(map[id.ID]*Value, len(ids))
	for _, values := range from {
		for _, key := range ids {
			if value := values[key]; value != nil {
				picked[key] = value
			}
		}
	}
	return picked
}
