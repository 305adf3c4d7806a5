package webhook

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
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
	// patience is how long news is worth a push. It bounds the table while the endpoint is dead.
	patience = 24 * time.Hour
)

// Queue holds the POSTs that the operator's endpoint is owed. They have a table and senders
// of their own, so an endpoint that is slow or dead keeps no event of the outbox waiting.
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

// NewQueue returns a queue without kinds.
func NewQueue(shards *shard.Set, client *Client, url string, log *slog.Logger) *Queue {
	return &Queue{shards: shards, client: client, url: url, log: log, composers: map[string]func(context.Context, []byte) (any, error){}}
}

// Register adds a kind of POST, and returns the function that queues some with a transaction.
// Their keys are ids in its slot, which date them. Only a payload is stored: compose makes the
// data from it at each attempt, and returns nil if there is none to send any more.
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

// Run sends until the context ends. An error is a shard's outage, which the cache's lease reports.
func (q *Queue) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, db := range q.shards.All() {
		running.Go(func() {
			for ctx.Err() == nil {
				if sent, _ := q.sendDue(ctx, db); sent == 0 {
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

// sendDue returns how many rows it got rid of.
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
	over := make([]bool, len(rows))
	var sending sync.WaitGroup
	for n, row := range rows {
		sending.Go(func() { over[n] = q.attempt(ctx, row) })
	}
	sending.Wait()
	// A server that is stopping still says what it has sent, and gives the rest back.
	return q.record(context.WithoutCancel(ctx), db, rows, over)
}

func (q *Queue) record(ctx context.Context, db *shard.DB, rows []*ent.Webhook, over []bool) (deleted int, err error) {
	var done []id.ID
	byAttempts := map[int][]id.ID{}
	for n, row := range rows {
		if over[n] {
			done = append(done, row.ID)
		} else {
			byAttempts[row.Attempts] = append(byAttempts[row.Attempts], row.ID)
		}
	}
	if len(done) > 0 {
		deleted, err = db.Webhook.Delete().Where(shard.Keyed(webhook.FieldID, done...)).Exec(ctx)
	}
	for attempts, ids := range byAttempts {
		const doublings = 10
		backoff := min(firstBackoff<<min(attempts, doublings), longestBackoff)
		err = errors.Join(err, db.Webhook.Update().Where(shard.Keyed(webhook.FieldID, ids...)).
			SetAttempts(attempts+1).SetDueAt(q.shards.Now().Add(backoff).UnixMilli()).Exec(ctx))
	}
	return deleted, err
}

// attempt reports whether the row is done with.
func (q *Queue) attempt(ctx context.Context, row *ent.Webhook) bool {
	if q.shards.Now().Sub(row.ID.Time()) > patience {
		q.dropped.Add(1)
		return true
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
	return err == nil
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
	// The same news has the same id at every attempt, and also if its event runs twice.
	message := sign.Derive(q.shards.Secret(), "webhook "+row.Kind+string(row.Payload))
	_, err = q.client.post(ctx, q.url, "msg_"+hex.EncodeToString(message[:16]), body)
	return err == nil, err
}

// Stats counts this process's attempts by their outcome.
type Stats struct{ Sent, Failed, Dropped int64 }

// Stats returns the counts since the start.
func (q *Queue) Stats() Stats { return Stats{q.sent.Load(), q.failed.Load(), q.dropped.Load()} }
