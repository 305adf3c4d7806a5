package adminview

import (
	"context"
	"time"

	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/webhook"
	"github.com/kith/kith/internal/view/paging"
)

// pingTimeout lets the other shards be reported while one is frozen.
const pingTimeout = 2 * time.Second

// ShardHealth says whether a database answers. It does not say why not, since that may hold its address.
type ShardHealth struct {
	Number int
	IsUp   bool
}

func (a *Admin) Shards(ctx context.Context) (shards []ShardHealth) {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	for position, problem := range a.sources.Shards.PingEach(ctx) {
		shards = append(shards, ShardHealth{position + 1, problem == nil})
	}
	return shards
}

// CacheHealth says whether this server trusts its cache.
type CacheHealth struct{ UsesRedis, IsUp bool }

func (a *Admin) Cache() *CacheHealth {
	return &CacheHealth{a.sources.UsesRedis, a.sources.Cache.Stats().Trusted}
}

// OutboxHealth describes the deployment's unfinished events.
type OutboxHealth struct{ LagSeconds, ParkedCount int }

func (a *Admin) Outbox(ctx context.Context) (*OutboxHealth, error) {
	backlog, err := a.sources.Outbox.Backlog(ctx)
	return &OutboxHealth{int(backlog.Lag.Seconds()), backlog.Parked}, err
}

// WebhookHealth describes the deployment's undelivered webhooks.
type WebhookHealth struct {
	IsConfigured               bool
	WaitingCount, FailingCount int
}

func (a *Admin) Webhooks(ctx context.Context) (*WebhookHealth, error) {
	waiting, failing, err := webhook.Backlog(ctx, a.sources.Shards)
	return &WebhookHealth{a.sources.SendsWebhooks, waiting, failing}, err
}

// Job is an event or a webhook that has failed.
type Job struct {
	row   *model.Job
	admin *Admin
}

func (j *Job) ID() id.Global             { return id.Job.Of(j.row.ID) }
func (j *Job) Kind() string              { return j.row.Kind }
func (j *Job) Attempts() int             { return j.row.Attempts }
func (j *Job) CreatedAt() time.Time      { return j.row.ID.Time() }
func (j *Job) NextAttemptAt() *time.Time { return j.row.NextAttempt }

// Cause may hold the address of a store, so a key does not get it.
func (j *Job) Cause(ctx context.Context) (*string, error) {
	if err := j.admin.refuseKey(ctx); err != nil {
		return nil, err
	}
	return j.row.Cause, nil
}

// ParkedEventsPage returns a page of the parked events.
func (a *Admin) ParkedEventsPage(ctx context.Context, args paging.Args) (*JobConnection, error) {
	return a.jobs(ctx, a.sources.Outbox.ScanParked, args)
}

// FailingWebhooksPage returns a page of the webhooks whose last attempt failed.
func (a *Admin) FailingWebhooksPage(ctx context.Context, args paging.Args) (*JobConnection, error) {
	return a.jobs(ctx, func(ctx context.Context, r model.Range) ([]*model.Job, bool, error) {
		return webhook.ScanFailing(ctx, a.sources.Shards, r)
	}, args)
}

func (a *Admin) jobs(ctx context.Context, scan func(context.Context, model.Range) ([]*model.Job, bool, error), args paging.Args) (*JobConnection, error) {
	li := paging.RowList(cursor.Jobs, func(row *model.Job) id.ID { return row.ID }, scan, paging.Unchecked(func(row *model.Job) *Job { return &Job{row, a} }))
	li.Ascending = true
	return li.Page(ctx, a.access, 0, args)
}
