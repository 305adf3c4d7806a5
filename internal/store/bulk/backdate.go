package bulk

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

// Moment is one millisecond in one slot. Its value is the first id of the range that is reserved for imports
// there.
type Moment id.ID

// IsBackdated reports whether an id is one of those that are reserved for imports.
func IsBackdated(i id.ID) bool { return i >= id.ID(MomentOf(i.Time(), i.Slot())) }

// MomentOf returns the moment that holds t in the slot.
func MomentOf(t time.Time, slot id.Slot) Moment { return Moment(id.Imported(t, slot, 0)) }

func (m Moment) slot() id.Slot   { return id.ID(m).Slot() }
func (m Moment) nth(n int) id.ID { return id.Imported(id.ID(m).Time(), m.slot(), n) }
func (m Moment) next() Moment    { return MomentOf(id.ID(m).Time().Add(time.Millisecond), m.slot()) }

// Backdater generates the ids of one batch of users, posts or comments, dated at their original times. It assigns a
// moment's ids in order, and the caller stores each with Keep, so the stored keys show the next free id.
// Only the holder of the import lock may use a Backdater.
type Backdater struct {
	shards *shard.Set
	// table is the one whose ids show which are used.
	table string
	used  map[Moment]int
	// spilled maps a full moment to the later moment that takes its rows.
	spilled map[Moment]Moment
}

// NewBackdater loads the used ids of the expected moments in advance.
func NewBackdater(ctx context.Context, shards *shard.Set, expected []Moment) (*Backdater, error) {
	return NewTableBackdater(ctx, shards, importkey.Table, expected)
}

// NewTableBackdater is NewBackdater for rows that have no keys, and whose ids need to be unique only within their table.
func NewTableBackdater(ctx context.Context, shards *shard.Set, table string, expected []Moment) (*Backdater, error) {
	b := &Backdater{shards: shards, table: table, used: map[Moment]int{}, spilled: map[Moment]Moment{}}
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

// Take returns the next free id of the moment, or of the first after it with room.
func (b *Backdater) Take(ctx context.Context, wanted Moment) (id.ID, error) {
	for m := max(wanted, b.spilled[wanted]); ; m = m.next() {
		if _, loaded := b.used[m]; !loaded {
			if err := b.load(ctx, []Moment{m}); err != nil {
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

// load reads how many ids each moment has used. Among keys, it first finds the moments whose first id is taken, and looks
// for the last id only in those. Most moments are empty, and the first query is far cheaper. Another table's rows come and go, so
// there a free first id proves nothing.
func (b *Backdater) load(ctx context.Context, moments []Moment) error {
	firsts := make([]id.ID, len(moments))
	for n, m := range moments {
		firsts[n], b.used[m] = id.ID(m), 0
	}
	begun, err := shard.Gather(ctx, b.shards, firsts, func(ctx context.Context, db *shard.DB, firsts []id.ID) ([]id.ID, error) {
		if b.table != importkey.Table {
			return firsts, nil
		}
		return db.ImportKey.Query().Where(shard.Keyed(importkey.FieldID, firsts...)).IDs(ctx)
	})
	if err != nil {
		return err
	}
	lasts, err := shard.GatherBy(ctx, b.shards, begun, id.ID.Slot, momentsPerStatement, b.readLasts)
	for _, last := range lasts {
		m := MomentOf(last.Time(), last.Slot())
		b.used[m] = int(last-id.ID(m)) + 1
	}
	return err
}

func (b *Backdater) readLasts(ctx context.Context, db *shard.DB, firsts []id.ID) (lasts []id.ID, err error) {
	selects := make([]string, len(firsts))
	for n, first := range firsts {
		selects[n] = fmt.Sprintf("SELECT * FROM (SELECT id FROM %s WHERE slot = %d AND id BETWEEN %d AND %d ORDER BY id DESC LIMIT 1) AS l",
			b.table, first.Slot(), first, Moment(first).nth(id.ImportsPerMilli-1))
	}
	var last int64
	err = db.Select(ctx, entsql.Expr(strings.Join(selects, " UNION ALL ")), func() { lasts = append(lasts, id.ID(last)) }, &last)
	return lasts, err
}
