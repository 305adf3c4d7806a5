package webhook

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/webhook"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/sign"
	"github.com/kith/kith/internal/store/shard"
)

const (
	// postsAtOnce is how many POSTs a process has under way for each shard.
	postsAtOnce  = 32
	postTimeout  = 10 * time.Second
	leaseTerm    = 3 * postTimeout
	pollInterval = 250 * time.Millisecond

	firstBackoff   = time.Second
	longestBackoff = 10 * time.Minute
	// maxAge is the age at which an undelivered webhook is dropped. It bounds the table's size while the
	// endpoint is down.
	maxAge = 24 * time.Hour
)

// Queue holds the POSTs that have yet to be delivered to the operator's endpoint. They have their own
// table and senders, so an endpoint that is slow or down delays no outbox event.
type Queue struct {
	shards *shard.Set
	client *Client
	url    string
	log    *slog.Logger
	// composers are registered before Run and never after.
	composers map[string]func(ctx context.Context, payload []byte) (data any, err error)

	sent, failed, dropped atomic.Int64
	failing               atomic.Bool
}

// NewQueue returns a queue. Add its kinds of POST with Register.
func NewQueue(shards *shard.Set, client *Client, url string, log *slog.Logger) *Queue {
	return &Queue{shards: shards, client: client, url: url, log: log, composers: map[string]func(context.Context, []byte) (any, error){}}
}

// Register adds a kind of POST, and returns the function that queues such POSTs in a transaction. The keys
// of that function's map become the rows' ids: they must be in the transaction's slot, and their time is
// the webhook's timestamp.
//
// Only the payload is stored. At each attempt, compose builds the data to send from it, or returns nil if
// there is nothing to send any more.
func Register[Payload, Data any](q *Queue, kind string, compose func(context.Context, Payload) (*Data, error)) func(*shard.Tx, map[id.ID]Payload) error {
	q.composers[kind] = func(ctx context.Context, encoded []byte) (any, error) {
		var payload Payload
		if err := json.Unmarshal(encoded, &payload); err != nil {
			return nil, err
		}
		data, err := compose(ctx, payload)
		if data == nil {
			return nil, err
		}
		return data, err
	}
	return func(tx *shard.Tx, payloads map[id.ID]Payload) error {
		var rows []*ent.Webhook
		for key, payload := range payloads {
			encoded, err := json.Marshal(payload)
			if err != nil {
				return err
			}
			rows = append(rows, &ent.Webhook{ID: key, Kind: kind, Payload: encoded, DueAt: tx.Began.UnixMilli()})
		}
		tx.Queue(shard.OnlyNew(shard.Insert(tx, rows...)))
		return nil
	}
}

// Run sends webhooks until the context ends. It ignores database errors: they mean that a shard is down,
// which cache.Cache.Run logs.
func (q *Queue) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, db := range q.shards.All() {
		running.Go(func() {
			for ctx.Err() == nil {
				sent, _ := q.sendDue(ctx, db)
				if sent == 0 {
					select {
					case <-ctx.Done():
					case <-time.After(pollInterval):
					}
				}
			}
		})
	}
	running.Wait()
}

// sendDue sends a batch of the webhooks that are due, and returns how many rows it deleted.
func (q *Queue) sendDue(ctx context.Context, db *shard.DB) (int, error) {
	now := q.shards.Now()
	due, err := db.Webhook.Query().Where(webhook.DueAtLTE(now.UnixMilli())).Order(ent.Asc(webhook.FieldDueAt)).Limit(postsAtOnce).IDs(ctx)
	if err == nil {
		due, err = db.Lease(ctx, webhook.Table, due, now, leaseTerm)
	}
	if err != nil || len(due) == 0 {
		return 0, err
	}
	rows, err := db.Webhook.Query().Where(shard.Keyed(webhook.FieldID, due...)).All(ctx)
	if err != nil {
		return 0, err
	}
	failures := make([]error, len(rows))
	var sending sync.WaitGroup
	for n, row := range rows {
		sending.Go(func() { failures[n] = q.attempt(ctx, row) })
	}
	sending.Wait()
	// Record the results even if the server is stopping, so that sent webhooks are deleted and the others
	// are rescheduled.
	return q.record(context.WithoutCancel(ctx), db, rows, failures)
}

func (q *Queue) record(ctx context.Context, db *shard.DB, rows []*ent.Webhook, failures []error) (deleted int, err error) {
	type failure struct {
		attempts int
		cause    string
	}
	var done []id.ID
	failed := map[failure][]id.ID{}
	for n, row := range rows {
		if failures[n] == nil {
			done = append(done, row.ID)
		} else {
			alike := failure{row.Attempts, strings.ToValidUTF8(fmt.Sprintf("%.500s", failures[n]), "")}
			failed[alike] = append(failed[alike], row.ID)
		}
	}
	if len(done) > 0 {
		deleted, err = db.Webhook.Delete().Where(shard.Keyed(webhook.FieldID, done...)).Exec(ctx)
	}
	for alike, ids := range failed {
		const doublings = 10
		backoff := min(firstBackoff<<min(alike.attempts, doublings), longestBackoff)
		err = errors.Join(err, db.Webhook.Update().Where(shard.Keyed(webhook.FieldID, ids...)).
			SetAttempts(alike.attempts+1).SetLastError(alike.cause).SetDueAt(q.shards.Now().Add(backoff).UnixMilli()).Exec(ctx))
	}
	return deleted, err
}

// attempt tries to send one webhook. Without an error the row can be deleted, because the webhook was
// sent, is too old, or has nothing to send.
func (q *Queue) attempt(ctx context.Context, row *ent.Webhook) error {
	if q.shards.Now().Sub(row.ID.Time()) > maxAge {
		q.dropped.Add(1)
		return nil
	}
	posted, err := q.send(ctx, row)
	switch {
	case posted:
		q.sent.Add(1)
		if q.failing.Swap(false) {
			q.log.Info("webhooks are being delivered again")
		}
	case err != nil && ctx.Err() == nil:
		q.failed.Add(1)
		if !q.failing.Swap(true) {
			q.log.Warn("a webhook failed and will be tried again for a day", "kind", row.Kind, "cause", err)
		}
	}
	return err
}

type envelope struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      any       `json:"data"`
}

func (q *Queue) send(ctx context.Context, row *ent.Webhook) (posted bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, postTimeout)
	defer cancel()
	compose := q.composers[row.Kind]
	if compose == nil {
		return false, fmt.Errorf("this version cannot send %q", row.Kind)
	}
	data, err := compose(ctx, row.Payload)
	if data == nil || err != nil {
		return false, err
	}
	body, err := json.Marshal(envelope{row.Kind, row.ID.Time(), data})
	if err != nil {
		return false, err
	}
	// The message id depends only on the kind and the payload. So it is the same at every attempt, and
	// also if the event that queued the webhook runs twice.
	message := sign.Derive(q.shards.Secret(), "webhook "+row.Kind+string(row.Payload))
	_, err = q.client.post(ctx, q.url, "msg_"+hex.EncodeToString(message[:16]), body)
	return err == nil, err
}

// Stats counts this process's attempts by their outcome.
type Stats struct{ Sent, Failed, Dropped int64 }

// Stats returns the counts since the start.
func (q *Queue) Stats() Stats { return Stats{q.sent.Load(), q.failed.Load(), q.dropped.Load()} }
