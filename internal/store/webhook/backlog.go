package webhook

import (
	"cmp"
	"context"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/webhook"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// The functions of this file need no Queue, since the server that an admin asks may have no endpoint itself.

// mostCounted is where a count of webhooks stops.
const mostCounted = 1000

// Backlog counts the webhooks that are not delivered yet, and those of them that have failed.
func Backlog(ctx context.Context, shards *shard.Set) (waiting, failing int, err error) {
	count := func(attempts int) (int, error) {
		ids, err := shard.Scatter(ctx, shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
			return db.Webhook.Query().Where(webhook.AttemptsGTE(attempts)).Limit(mostCounted).IDs(ctx)
		})
		return min(len(ids), mostCounted), err
	}
	waiting, waitingErr := count(0)
	failing, err = count(1)
	return waiting, failing, cmp.Or(waitingErr, err)
}

// ScanFailing returns a range of the webhooks whose last attempt failed, and whether there are more.
func ScanFailing(ctx context.Context, shards *shard.Set, r model.Range) (jobs []*model.Job, more bool, err error) {
	plan := func() ([]*entsql.Predicate, string) {
		return []*entsql.Predicate{entsql.GT(webhook.FieldAttempts, 0)}, ""
	}
	read := shard.ByID(shards, func(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Webhook, error) {
		return db.Webhook.Query().Where(shard.Keyed(webhook.FieldID, ids...)).All(ctx)
	}, func(row *ent.Webhook) (id.ID, *model.Job) {
		return row.ID, &model.Job{ID: row.ID, Kind: row.Kind, Attempts: row.Attempts, Cause: row.LastError, NextAttempt: new(time.UnixMilli(row.DueAt))}
	})
	return shard.ScanRows(ctx, shards, webhook.Table, r, plan, read)
}

// Retry makes the failing webhooks due now, or only the given one, and returns how many there were.
func Retry(ctx context.Context, shards *shard.Set, only *id.ID) (int, error) {
	return shards.UpdateAllOrOne(ctx, only, func(db *shard.DB) *entsql.UpdateBuilder {
		return db.SQL().Update(webhook.Table).Set(webhook.FieldDueAt, shards.Now().UnixMilli()).Where(entsql.GT(webhook.FieldAttempts, 0))
	})
}
