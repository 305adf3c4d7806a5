package outbox

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/store/shard"
)

const (
	writesPerCommit = 64
	// sharedPatience is how long writes wait behind a commit that is stuck, as on a locked row.
	sharedPatience = 100 * time.Millisecond
)

// Sharing describes a kind of write of which concurrent ones share a commit, whatever their slots, as long as they go
// to one database. If any of them fails, all are rolled back and run again alone, so one bad write fails only itself.
type Sharing[Item any] struct {
	// Alone writes one item, as the work of Outbox.Write does.
	Alone func(context.Context, *Tx, Item) error
	// Together, if set, writes several items in fewer statements than Alone would. It may fail on any case that it
	// prefers to leave to Alone.
	Together func(ctx context.Context, all *shard.Tx, writes []*Write[Item]) error
	// CanShare, if set, returns false for an item that needs a commit of its own.
	CanShare func(Item) bool
	// Linger is how long a commit waits for more writes while there are many; see batch.Group.
	Linger time.Duration
}

// Write is one item in a shared commit.
type Write[Item any] struct {
	Item Item
	// Tx is the item's own part of the transaction: its slot, its events and its invalidations.
	Tx *Tx

	ctx  context.Context
	slot id.Slot
	// mayRepeat is set if the write was in a shared commit that is sure not to have happened.
	mayRepeat bool
}

// Shared makes writes of one kind.
type Shared[Item any] struct {
	outbox  *Outbox
	how     Sharing[Item]
	commits *batch.Group[shard.Lane, *Write[Item]]
}

// Share returns the writer for a kind of write.
func Share[Item any](o *Outbox, how Sharing[Item]) *Shared[Item] {
	s := &Shared[Item]{outbox: o, how: how}
	if how.Together == nil {
		s.how.Together = s.oneAfterAnother
	}
	s.commits = batch.New(writesPerCommit, s.commit)
	s.commits.Linger, s.commits.Patience = how.Linger, sharedPatience
	return s
}

// ShareWork is Share for writes that have nothing in common but the commit.
func ShareWork(o *Outbox, linger time.Duration) *Shared[Work] {
	return Share(o, Sharing[Work]{Linger: linger, Alone: func(ctx context.Context, tx *Tx, work Work) error { return work(ctx, tx) }})
}

// Write writes the item, with the promises of Outbox.Write.
func (s *Shared[Item]) Write(ctx context.Context, slot id.Slot, item Item) error {
	w := &Write[Item]{Item: item, ctx: context.WithoutCancel(ctx), slot: slot}
	var err error
	shares := s.how.CanShare == nil || s.how.CanShare(item)
	if shares {
		err = s.commits.Do(w.ctx, s.outbox.shards.Lane(slot), w)
	}
	if !shares || w.mayRepeat {
		err = s.commitAlone(w)
	}
	if err != nil {
		return err
	}
	return s.outbox.start(w.ctx, w.Tx)
}

func (s *Shared[Item]) commitAlone(w *Write[Item]) (err error) {
	w.Tx, err = s.outbox.commit(w.ctx, w.slot, func(ctx context.Context, tx *Tx) error { return s.how.Alone(ctx, tx, w.Item) })
	return err
}

func (s *Shared[Item]) commit(ctx context.Context, _ shard.Lane, writes []*Write[Item]) error {
	if len(writes) == 1 {
		return s.commitAlone(writes[0])
	}
	// The event log locks a row of each slot. With all servers doing so in one order, that causes no deadlock.
	slices.SortStableFunc(writes, func(a, b *Write[Item]) int { return cmp.Compare(a.slot, b.slot) })
	slots := slice.Map(writes, func(w *Write[Item]) id.Slot { return w.slot })
	mayRepeat := true // It stays so after a panic.
	defer func() {
		for _, w := range writes {
			w.mayRepeat = mayRepeat
		}
	}()
	err := s.outbox.shards.WideTx(ctx, slots, func(ctx context.Context, all *shard.Tx) error {
		for _, w := range writes {
			w.Tx = &Tx{Tx: all.In(w.slot), outbox: s.outbox}
		}
		err := s.how.Together(ctx, all, writes)
		var events []*ent.Event
		for n := 0; n < len(writes) && err == nil; n++ {
			events, err = writes[n].Tx.appendEvents(events)
		}
		storeEvents(all, events)
		mayRepeat = err != nil // After an error here, COMMIT is not sent.
		return err
	})
	mayRepeat = mayRepeat || shard.IsRolledBack(err)
	return err
}

func (s *Shared[Item]) oneAfterAnother(ctx context.Context, _ *shard.Tx, writes []*Write[Item]) error {
	for _, w := range writes {
		if err := s.how.Alone(ctx, w.Tx, w.Item); err != nil {
			return err
		}
	}
	return nil
}
