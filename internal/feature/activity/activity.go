// Package activity keeps a few totals for each UTC day. Servers count in memory and add to the stored totals now
// and then, so no write pays for them, and a crash loses the last few seconds.
package activity

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/dailytotal"
	"github.com/kith/kith/ent/visit"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/sign"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	secondsPerDay = 24 * 60 * 60
	// idsPerDay leaves room for more measures. The id of a total is its day times this, plus its measure.
	idsPerDay = 64
)

// day counts from 1970.
type day int64

func dayOf(t time.Time) day { return day(t.Unix() / secondsPerDay) }

func (d day) totalID(measure int) id.ID { return id.ID(int64(d)*idsPerDay + int64(measure)) }

// Service counts, and reads the totals.
type Service struct {
	shards   *shard.Set
	visitKey sign.Key
	// recent remembers which users have been seen on which day. When two share a place, the one that is
	// forgotten only costs another insert that changes nothing.
	recent []atomic.Int64

	mu       sync.Mutex
	totals   map[day]model.Totals
	visitors map[visitor]struct{}
}

// New returns the service, which counts what the outbox's transactions tell it to.
func New(shards *shard.Set, o *outbox.Outbox) *Service {
	s := &Service{
		shards: shards, visitKey: sign.Derive(shards.Secret(), "visit"), recent: make([]atomic.Int64, 1<<recentBits),
		totals: map[day]model.Totals{}, visitors: map[visitor]struct{}{},
	}
	o.OnCounted(s.Add)
	return s
}

// Definition registers the feature. The counts are stored at that interval.
func (s *Service) Definition(interval time.Duration) feature.Definition {
	return feature.Definition{
		Retained: map[string]string{
			dailytotal.Table: "It holds nothing about users.",
			visit.Table:      "It holds only keyed hashes, for two days.",
		},
		Chores: []feature.Chore{{Name: "trim visits", Run: s.trim}},
		Loops:  []feature.Loop{feature.Flushing(interval, s.Flush)},
	}
}

// Add raises the totals of the day that holds the time.
func (s *Service) Add(at time.Time, more model.Totals) { s.add(dayOf(at), more) }

func (s *Service) add(on day, more model.Totals) {
	s.mu.Lock()
	defer s.mu.Unlock()
	totals := s.totals[on]
	for measure, count := range more {
		totals[measure] += count
	}
	s.totals[on] = totals
}

// Flush stores what this process has counted. What cannot be stored is kept for the next call.
func (s *Service) Flush(ctx context.Context) error {
	err := s.countVisitors(ctx)
	s.mu.Lock()
	counted := s.totals
	s.totals = map[day]model.Totals{}
	s.mu.Unlock()
	for on, totals := range counted {
		if storeErr := s.store(ctx, on, totals); storeErr != nil {
			s.add(on, totals)
			err = errors.Join(err, storeErr)
		}
	}
	return err
}

func (s *Service) store(ctx context.Context, on day, totals model.Totals) error {
	return s.shards.Tx(ctx, 0, func(_ context.Context, tx *shard.Tx) error {
		for measure, count := range totals {
			if count > 0 {
				tx.Queue(shard.Insert(tx, &ent.DailyTotal{ID: on.totalID(measure), Total: count}).OnConflict(
					entsql.ConflictColumns(dailytotal.FieldID), entsql.ResolveWith(func(row *entsql.UpdateSet) { row.Add(dailytotal.FieldTotal, count) })))
			}
		}
		return nil
	})
}

// Day is the totals of the UTC day that begins at Start.
type Day struct {
	Start time.Time
	model.Totals
}

// Days returns that many days up to today, oldest first.
func (s *Service) Days(ctx context.Context, count int) ([]Day, error) {
	first := dayOf(s.shards.Now()) - day(count) + 1
	rows, err := s.shards.For(0).DailyTotal.Query().
		Where(dailytotal.Slot(0), dailytotal.IDGTE(first.totalID(0)), dailytotal.IDLT((first + day(count)).totalID(0))).All(ctx)
	days := make([]Day, count)
	for n := range days {
		days[n].Start = time.Unix((int64(first)+int64(n))*secondsPerDay, 0).UTC()
	}
	for _, row := range rows {
		if measure := int(row.ID % idsPerDay); measure < len(model.Totals{}) { // A later version may count more.
			days[day(row.ID/idsPerDay)-first].Totals[measure] = row.Total
		}
	}
	return days, err
}
