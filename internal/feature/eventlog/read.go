package eventlog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/logentry"
	"github.com/kith/kith/ent/loghead"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// maxSkipped is how many events of other types one page skips before it is returned short.
	maxSkipped = 2000
	// sealInterval is the least time between two seals by one process. A seal makes writers wait for a commit,
	// which a consumer that polls without a pause must not do to them all the time.
	sealInterval = 20 * time.Millisecond
	// grace is how much longer than the log's duration an event stays readable by cursor. A new consumer starts
	// at the oldest event of that duration, and without this its next page would have expired by the time it asks.
	grace = 10 * time.Minute
)

// Query asks for the next events.
type Query struct {
	// After is a position that a Page gave. Nil starts at the oldest event that is kept.
	After *id.ID
	Limit int
	// Types is nil for all of them.
	Types []model.EventType
}

// Page is consecutive events of the types that were asked for.
type Page struct {
	Entries []Entry
	// End is the position up to which the log has been read. No event will ever be added at or below it.
	End  id.ID
	More bool
}

// heads is the state of all slots' head rows.
type heads struct {
	// ticks is zero for a slot that has no row yet.
	ticks           [id.Slots]int64
	lowest, highest int64
	missing         []id.Slot
	trimmed         id.ID
}

func (s *Service) readHeads(ctx context.Context) (*heads, error) {
	rows, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*ent.LogHead, error) { return db.LogHead.Query().All(ctx) })
	var h heads
	var stored [id.Slots]bool
	for _, row := range rows {
		h.ticks[row.Slot], stored[row.Slot], h.trimmed = row.Tick, true, max(h.trimmed, id.ID(row.Trimmed))
	}
	for slot, exists := range stored {
		if !exists {
			h.missing = append(h.missing, id.Slot(slot))
		}
	}
	h.lowest, h.highest = slices.Min(h.ticks[:]), slices.Max(h.ticks[:])
	return &h, err
}

// horizon returns the position up to which events are too old to be kept.
func (s *Service) horizon() id.ID { return s.positionAgo(s.config.Keep + grace) }

func (s *Service) positionAgo(age time.Duration) id.ID {
	return lastPosition(max(s.shards.Now().Add(-age).UnixMicro(), 0))
}

// Read returns the next events, including all whose transactions committed before the call, if they fit. It
// fails rather than leave one out.
func (s *Service) Read(ctx context.Context, q Query) (page Page, err error) {
	if s.config.Keep == 0 {
		return page, fault.New(fault.Forbidden, "The event log is off. Start every server and command with --event-log, such as --event-log 168h.")
	}
	h, err := s.readHeads(ctx)
	if err != nil {
		return page, err
	}
	horizon := s.horizon()
	from := *cmp.Or(q.After, new(max(h.trimmed, min(s.positionAgo(s.config.Keep), lastPosition(h.highest)))))
	page, err = s.scan(ctx, q, from, lastPosition(h.lowest), horizon)
	if err == nil && !page.More && h.lowest < h.highest {
		if err = s.seal(ctx, h); err == nil {
			page, err = s.scan(ctx, q, from, lastPosition(h.highest), horizon)
		}
	}
	if err != nil {
		return page, err
	}
	// Trimming raises this mark before it deletes, so reading it last also notices one that overlapped the scan.
	switch first, err := s.shards.For(0).LogHead.Query().Where(shard.Keyed(loghead.FieldID, headID(0))).Only(ctx); {
	case err != nil:
		return page, ent.MaskNotFound(err)
	case id.ID(first.Trimmed) <= from:
		return page, nil
	case q.After == nil:
		return s.Read(ctx, q)
	}
	return page, s.errTooOld()
}

func (s *Service) errTooOld() error {
	return fault.BadInput("after",
		"This cursor is older than the log, which keeps events for %s, so some have been missed. Rebuild what you derive from them, and start again without a cursor.",
		s.config.Keep)
}

// scan reads the positions above from, up to and including to.
func (s *Service) scan(ctx context.Context, q Query, from, to, horizon id.ID) (Page, error) {
	page, skipped := Page{End: from}, 0
	for limit := q.Limit + 1; page.End < to; limit = min(4*limit, maxSkipped/4) {
		rows, err := s.readEntries(ctx, page.End, to, limit)
		if err != nil {
			return page, err
		}
		for _, row := range rows {
			switch wanted := q.Types == nil || slices.Contains(q.Types, row.Type); {
			case row.ID <= horizon: // It is due to be trimmed, and the answer must not depend on when that happens.
				return page, s.errTooOld()
			case wanted && len(page.Entries) == q.Limit, skipped == maxSkipped:
				page.More = true
				return page, nil
			case wanted:
				subject := id.Kind(row.SubjectKind).Of(row.SubjectID)
				page.Entries = append(page.Entries, Entry{row.EventID, model.Event{Type: row.Type, Actor: row.ActorID, Subject: subject}})
			default:
				skipped++
			}
			page.End = row.ID
		}
		if len(rows) < limit {
			page.End = to
		}
	}
	return page, nil
}

func (s *Service) readEntries(ctx context.Context, from, to id.ID, limit int) ([]*ent.LogEntry, error) {
	rows, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]*ent.LogEntry, error) {
		return db.LogEntry.Query().Where(logentry.IDGT(from), logentry.IDLTE(to)).Order(ent.Asc(logentry.FieldID)).Limit(limit).All(ctx)
	})
	slices.SortFunc(rows, func(a, b *ent.LogEntry) int { return cmp.Compare(a.ID, b.ID) })
	return rows[:min(len(rows), limit)], err
}

// seal raises every head to the highest tick. It waits for the transactions that hold a head, so afterwards
// every entry up to that tick has been committed.
func (s *Service) seal(ctx context.Context, h *heads) error {
	s.sealing.Lock()
	s.sealedAt = time.Now().Add(max(time.Until(s.sealedAt.Add(sealInterval)), 0))
	turn := s.sealedAt
	s.sealing.Unlock()
	select {
	case <-time.After(time.Until(turn)):
	case <-ctx.Done():
		return ctx.Err()
	}
	if err := s.addHeads(ctx, h.missing); err != nil {
		return err
	}
	_, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]struct{}, error) {
		return nil, db.LogHead.Update().Where(loghead.TickLT(h.highest)).SetTick(h.highest).Exec(ctx)
	})
	if err != nil {
		return fmt.Errorf("sealing the event log: %w", err)
	}
	return nil
}

// addHeads creates the slots' head rows, unless they exist by now.
func (s *Service) addHeads(ctx context.Context, slots []id.Slot) error {
	_, err := shard.GatherBy(ctx, s.shards, slots, func(slot id.Slot) id.Slot { return slot }, id.Slots,
		func(ctx context.Context, db *shard.DB, slots []id.Slot) ([]struct{}, error) {
			insert := db.SQL().Insert(loghead.Table).Columns(loghead.FieldID, loghead.FieldSlot, loghead.FieldTick)
			for _, slot := range slots {
				insert.Values(headID(slot), slot, 0)
			}
			_, err := db.InsertNew(ctx, insert)
			return nil, err
		})
	return err
}
