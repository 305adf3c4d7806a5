// Package eventlog keeps every change of state for the operator's backend, which reads it with a cursor or
// receives it by webhook. The transaction that makes a change also stores its event, so none is lost or doubled.
//
// Each slot has a head row with a tick: a number that only rises, and keeps up with the clock in microseconds.
// A transaction's last statements raise the tick and insert the entries under it. It holds the head's lock until
// it commits, so within a slot the ticks are in the order of the commits. An entry's position is its tick
// followed by its slot, which gives all slots one order, and makes a cursor a single number.
//
// A slot whose tick is behind could still commit an entry below a position that was read. So a reader reads only
// up to the lowest tick of all heads. To read further it first seals the log: it raises every head to the
// highest tick. No step needs the clocks to agree.
package eventlog

import (
	"context"
	"fmt"
	"sync"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/formerid"
	"github.com/kith/kith/ent/logentry"
	"github.com/kith/kith/ent/loghead"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/internal/store/webhook"
)

// Config holds the operator's settings. With the zero value, no write does anything more.
type Config struct {
	// Keep is how long the log keeps an event. Zero turns the log off.
	Keep time.Duration
	// Posted are the types of events that are also sent through Webhooks, which is nil without an endpoint.
	Posted   []model.EventType
	Webhooks *webhook.Queue
}

// Service writes and reads the log.
type Service struct {
	config  Config
	shards  *shard.Set
	cache   *cache.Cache
	holders Holders
	// post has the function that queues webhooks, for each type of event that is posted.
	post map[model.EventType]func(*shard.Tx, map[id.ID]Entry) error

	sealing  sync.Mutex
	sealedAt time.Time
}

// Entry is an event with its id, whose time is when it happened. Webhooks store it as JSON.
type Entry struct {
	ID id.ID `json:"id"`
	model.Event
}

// New returns the service.
func New(config Config, shards *shard.Set, c *cache.Cache, o *outbox.Outbox, holders Holders) *Service {
	s := &Service{config: config, shards: shards, cache: c, holders: holders}
	s.registerWebhooks()
	if s.isRecording() {
		outbox.Changes.InTransaction(o, s.record)
		outbox.FormerIDs.InTransaction(o, keepFormerID)
	}
	return s
}

func (s *Service) isRecording() bool { return s.config.Keep > 0 || len(s.config.Posted) > 0 }

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Retained: map[string]string{
			logentry.Table: "It holds only ids, for as long as --event-log says.",
			formerid.Table: "It holds only ids, for as long as an event may name them.",
			loghead.Table:  "It holds nothing about users.",
		},
		Invariants: []audit.Invariant{{Name: "the event log", Check: s.checkOrder}},
		Chores:     []feature.Chore{{Name: "trim the event log", Run: s.trim}},
	}
}

// position returns the place in the log of a slot's entry at a tick.
func position(tick int64, slot id.Slot) id.ID { return id.ID(tick*id.Slots + int64(slot)) }

// lastPosition returns the highest position that has the tick.
func lastPosition(tick int64) id.ID { return position(tick, id.Slots-1) }

func headID(slot id.Slot) id.ID { return id.ID(1).InSlot(slot) }

func (s *Service) record(tx *outbox.Tx, events []model.Event) error {
	entries := slice.Map(events, func(e model.Event) Entry { return Entry{tx.NewID(), e} })
	if err := s.queueWebhooks(tx.Tx, entries); err != nil {
		return err
	}
	if s.config.Keep > 0 {
		s.appendEntries(tx.Tx, entries)
	}
	return nil
}

// appendEntries queues two statements, which travel with the commit. So the head is locked only while the
// database commits.
func (s *Service) appendEntries(tx *shard.Tx, entries []Entry) {
	now := s.shards.Now().UnixMicro()
	raised := entsql.Expr(shard.AtLeast(fmt.Sprintf("%s + %d", loghead.FieldTick, len(entries)), now))
	tx.Queue(shard.Insert(tx, &ent.LogHead{ID: headID(tx.Slot), Tick: now}).OnConflict(
		entsql.ConflictColumns(loghead.FieldID),
		entsql.ResolveWith(func(head *entsql.UpdateSet) { head.Set(loghead.FieldTick, raised) })))

	rows := slice.Map(entries, func(e Entry) *ent.LogEntry {
		return &ent.LogEntry{EventID: e.ID, Type: e.Type, ActorID: e.Actor, SubjectKind: string(e.Subject.Kind), SubjectID: e.Subject.ID}
	})
	lastTick := shard.Column(loghead.Table, loghead.FieldTick, headID(tx.Slot))
	tx.Queue(shard.InsertComputed(tx, rows, logentry.FieldID, func(n int) string {
		return fmt.Sprintf("(%s - %d) * %d + %d", lastTick, len(rows)-1-n, id.Slots, tx.Slot)
	}))
}

// checkOrder verifies that no entry is ahead of its slot's head, where a later entry could sort before it.
func (s *Service) checkOrder(ctx context.Context, a *audit.Audit) error {
	before, err := s.readHeads(ctx)
	if err != nil {
		return err
	}
	ahead, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*ent.LogEntry, error) {
		return db.LogEntry.Query().Where(logentry.IDGT(lastPosition(before.lowest))).Order(ent.Desc(logentry.FieldID)).Limit(checkedEntries).All(ctx)
	})
	if err != nil {
		return err
	}
	after, err := s.readHeads(ctx)
	for n := 0; n < len(ahead) && err == nil; n++ {
		a.Rows++
		if e := ahead[n]; e.ID > position(after.ticks[e.Slot], e.Slot) {
			a.Differs("log_entries %d is ahead of the head of slot %d", e.ID, e.Slot)
		}
	}
	return err
}

// checkedEntries is how many of each shard's newest entries checkOrder reads.
const checkedEntries = 10_000
