package link

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/click"
	"github.com/kith/kith/ent/shortlink"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/link/visitor"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// Clicks are added up in memory and stored twice a second, so a crash loses the last few.
const (
	flushInterval     = 500 * time.Millisecond
	secondsPerDay     = 24 * 60 * 60
	maxUserAgentBytes = 512
	// Once memory holds maxVisits distinct visits, further ones are counted without their device and country.
	maxVisits = 20_000
	unknown   = "UNKNOWN"
)

// visit is the key under which clicks are added up in memory.
type visit struct {
	link               id.ID
	day                int64
	userAgent, country string
}

type tally struct {
	mu     sync.Mutex
	visits map[visit]int
}

func (t *tally) add(v visit, clicks int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(v.userAgent) > maxUserAgentBytes || len(t.visits) >= maxVisits && t.visits[v] == 0 {
		v.userAgent, v.country = "", ""
	}
	if t.visits == nil {
		t.visits = map[visit]int{}
	}
	t.visits[v] += clicks
}

func (t *tally) take() map[visit]int {
	t.mu.Lock()
	defer t.mu.Unlock()
	visits := t.visits
	t.visits = nil
	return visits
}

// Run stores clicks until the context ends, and then once more.
func (s *Service) Run(ctx context.Context) {
	for tick := time.Tick(flushInterval); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
		case <-tick:
		}
		s.flush(context.WithoutCancel(ctx))
	}
}

func (s *Service) flush(ctx context.Context) {
	bySlot := map[id.Slot]map[visit]int{}
	for v, clicks := range s.tally.take() {
		if bySlot[v.link.Slot()] == nil {
			bySlot[v.link.Slot()] = map[visit]int{}
		}
		bySlot[v.link.Slot()][v] = clicks
	}
	for slot, visits := range bySlot {
		err := s.shards.Tx(ctx, slot, func(ctx context.Context, tx *shard.Tx) error { return storeClicks(ctx, tx, visits) })
		if err != nil {
			for v, clicks := range visits { // Keep them for the next flush.
				s.tally.add(v, clicks)
			}
		}
	}
}

type bucket struct {
	by  model.ClickDimension
	key string
}

func storeClicks(ctx context.Context, tx *shard.Tx, visits map[visit]int) error {
	counts := map[id.ID]map[bucket]int{}
	for v, clicks := range visits {
		if counts[v.link] == nil {
			counts[v.link] = map[bucket]int{}
		}
		counts[v.link][bucket{model.ByDay, time.Unix(v.day*secondsPerDay, 0).UTC().Format(time.DateOnly)}] += clicks
		counts[v.link][bucket{model.ByDevice, visitor.Device(v.userAgent)}] += clicks
		counts[v.link][bucket{model.ByCountry, cmp.Or(v.country, unknown)}] += clicks
	}
	// The lock keeps clicks from outliving a link that is being deleted.
	live, err := tx.ShortLink.Query().Where(shard.Keyed(shortlink.FieldID, slices.Collect(maps.Keys(counts))...), shortlink.TargetNEQ(""), shard.Locked).IDs(ctx)
	for _, link := range live {
		for b, clicks := range counts[link] {
			tx.Queue(shard.Insert(tx, &ent.Click{ID: tx.NewID(), LinkID: link, Dimension: string(b.by), Bucket: b.key, Clicks: clicks}).
				OnConflict(entsql.ConflictColumns(click.FieldLinkID, click.FieldDimension, click.FieldBucket),
					entsql.ResolveWith(func(row *entsql.UpdateSet) { row.Add(click.FieldClicks, clicks) })))
		}
	}
	return err
}

// Clicks returns each link's click counts by day, device or country, sorted by key.
func (s *Service) Clicks(ctx context.Context, links []id.ID, by model.ClickDimension) (map[id.ID][]model.ClickCount, error) {
	rows, err := shard.Gather(ctx, s.shards, links, func(ctx context.Context, db *shard.DB, links []id.ID) ([]*ent.Click, error) {
		return db.Click.Query().Where(shard.Keyed(click.FieldLinkID, links...), click.Dimension(string(by))).Order(ent.Asc(click.FieldBucket)).All(ctx)
	})
	counts := map[id.ID][]model.ClickCount{}
	for _, row := range rows {
		counts[row.LinkID] = append(counts[row.LinkID], model.ClickCount{Key: row.Bucket, Count: row.Clicks})
	}
	return counts, err
}
