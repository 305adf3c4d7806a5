package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/importkey"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// momentsPerStatement keeps a statement within SQLite's limit of 500 joined SELECTs.
const momentsPerStatement = 400

// moment is one millisecond in one slot. Its value is the first id of the range that is reserved for imports
// there.
type moment id.ID

func momentOf(t time.Time, slot id.Slot) moment { return moment(id.Imported(t, slot, 0)) }

func (m moment) slot() id.Slot   { return id.ID(m).Slot() }
func (m moment) nth(n int) id.ID { return id.Imported(id.ID(m).Time(), m.slot(), n) }
func (m moment) next() moment    { return momentOf(id.ID(m).Time().Add(time.Millisecond), m.slot()) }

// backdater generates the ids of one batch of posts or comments, dated at their original times. It assigns a
// moment's ids in order, and each is stored with an import key, so the stored keys show the next free id.
// Only the holder of the import lock may use a backdater.
type backdater struct {
	shards *shard.Set
	used   map[moment]int
	// spilled maps a full moment to the later moment that takes its rows.
	spilled map[moment]moment
}

// newBackdater loads the used ids of the expected moments in advance.
func newBackdater(ctx context.Context, shards *shard.Set, expected []moment) (*backdater, error) {
	b := &backdater{shards: shards, used: map[moment]int{}, spilled: map[moment]moment{}}
	for _, m := range expected {
		b.used[m] = 0
	}
	for chunk := range slices.Chunk(slices.Sorted(maps.Keys(b.used)), shard.MaxKeys) {
		if err := b.load(ctx, chunk); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// take returns the next free id of the moment, or of the first after it with room.
func (b *backdater) take(ctx context.Context, wanted moment) (id.ID, error) {
	for m := max(wanted, b.spilled[wanted]); ; m = m.next() {
		if _, loaded := b.used[m]; !loaded {
			if err := b.load(ctx, []moment{m}); err != nil {
				return 0, err
			}
		}
		if n := b.used[m]; n < id.ImportsPerMilli {
			b.used[m]++
			return m.nth(n), nil
		}
		b.spilled[wanted] = m
	}
}

// load reads how many ids each moment has used. It first finds the moments whose first id is taken, and looks
// for the last id only in those. Most moments are empty, and the first query is far cheaper.
func (b *backdater) load(ctx context.Context, moments []moment) error {
	firsts := make([]id.ID, len(moments))
	for n, m := range moments {
		firsts[n], b.used[m] = id.ID(m), 0
	}
	begun, err := shard.Gather(ctx, b.shards, firsts, func(ctx context.Context, db *shard.DB, firsts []id.ID) ([]id.ID, error) {
		return db.ImportKey.Query().Where(shard.Keyed(importkey.FieldID, firsts...)).IDs(ctx)
	})
	if err != nil {
		return err
	}
	lasts, err := shard.GatherBy(ctx, b.shards, begun, id.ID.Slot, momentsPerStatement, readLasts)
	for _, last := range lasts {
		m := momentOf(last.Time(), last.Slot())
		b.used[m] = int(last-id.ID(m)) + 1
	}
	return err
}

func readLasts(ctx context.Context, db *shard.DB, firsts []id.ID) (lasts []id.ID, err error) {
	selects := make([]string, len(firsts))
	for n, first := range firsts {
		selects[n] = fmt.Sprintf("SELECT * FROM (SELECT id FROM %s WHERE slot = %d AND id BETWEEN %d AND %d ORDER BY id DESC LIMIT 1) AS l",
			importkey.Table, first.Slot(), first, moment(first).nth(id.ImportsPerMilli-1))
	}
	var last int64
	err = db.Select(ctx, entsql.Expr(strings.Join(selects, " UNION ALL ")), func() { lasts = append(lasts, id.ID(last)) }, &last)
	return lasts, err
}

// positions generates the list positions of follows and likes. They keep the file's order, are dated from the
// start of the import, and never collide with ids that a server generates.
type positions struct {
	began time.Time
	taken int
}

func (p *positions) next() id.ID {
	n := p.taken
	p.taken++
	return id.Imported(p.began.Add(time.Duration(n/id.ImportsPerMilli)*time.Millisecond), 0, n%id.ImportsPerMilli)
}
