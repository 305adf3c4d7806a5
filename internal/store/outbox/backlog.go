package outbox

import (
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// Failure is an event whose last attempt failed.
type Failure struct {
	Event    id.ID
	Topic    string
	Attempts int
	Parked   bool
	Cause    string
}

// Failures lists the events that are parked or waiting for another attempt.
func (o *Outbox) Failures(ctx context.Context) ([]Failure, error) {
	return shard.Scatter(ctx, o.shards, func(ctx context.Context, db *shard.DB) (failures []Failure, err error) {
		rows, err := db.Event.Query().Where(event.LastErrorNotNil()).Order(ent.Asc(event.FieldID)).All(ctx)
		for _, row := range rows {
			failures = append(failures, Failure{row.ID, row.Topic, row.Attempts, row.Parked, *row.LastError})
		}
		return failures, err
	})
}

// ScanParked returns a range of the parked events, and whether there are more.
func (o *Outbox) ScanParked(ctx context.Context, r model.Range) (jobs []*model.Job, more bool, err error) {
	plan := func() ([]*entsql.Predicate, string) {
		return []*entsql.Predicate{entsql.EQ(event.FieldParked, 1)}, "event_parked_due_at"
	}
	read := shard.ByID(o.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Event, error) {
		return db.Event.Query().Where(shard.Keyed(event.FieldID, ids...)).Select(event.FieldID, event.FieldTopic, event.FieldAttempts, event.FieldLastError).All(ctx)
	}, func(row *ent.Event) (id.ID, *model.Job) {
		return row.ID, &model.Job{ID: row.ID, Kind: row.Topic, Attempts: row.Attempts, Cause: row.LastError}
	})
	return shard.ScanRows(ctx, o.shards, event.Table, r, plan, read)
}

// Replay makes the parked events due again, or only the given one, and returns how many there were.
func (o *Outbox) Replay(ctx context.Context, only *id.ID) (int, error) {
	return o.shards.UpdateAllOrOne(ctx, only, func(db *shard.DB) *entsql.UpdateBuilder {
		return db.SQL().Update(event.Table).Where(entsql.EQ(event.FieldParked, 1)).
			Set(event.FieldParked, false).Set(event.FieldAttempts, 0).Set(event.FieldDueAt, 0).SetNull(event.FieldLastError)
	})
}

// Backlog describes the unfinished events of the whole deployment.
type Backlog struct {
	// Lag is the age of the oldest event that is not parked.
	Lag    time.Duration
	Parked int
}

// Backlog measures the backlog on every shard.
func (o *Outbox) Backlog(ctx context.Context) (all Backlog, err error) {
	each, err := shard.Scatter(ctx, o.shards, func(ctx context.Context, db *shard.DB) (_ []Backlog, err error) {
		var own Backlog
		own.Parked, err = db.Event.Query().Where(event.Parked(true)).Count(ctx)
		if err != nil {
			return nil, err
		}
		oldest, err := db.Event.Query().Where(event.Parked(false)).Order(ent.Asc(event.FieldID)).Limit(1).IDs(ctx)
		if len(oldest) > 0 {
			own.Lag = o.shards.Now().Sub(oldest[0].Time())
		}
		return []Backlog{own}, err
	})
	for _, own := range each {
		all = Backlog{max(all.Lag, own.Lag), all.Parked + own.Parked}
	}
	return all, err
}
