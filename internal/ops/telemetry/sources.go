package telemetry

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/internal/store/webhook"
)

const backlogTimeout = 3 * time.Second

// Sources keep counts of their own, which are read only when Prometheus asks.
type Sources struct {
	Shards *shard.Set
	Cache  *cache.Cache
	Outbox *outbox.Outbox
	Pushes *pushqueue.Queue
	// Redis and Webhooks may be nil.
	Redis         cache.Remote
	Webhooks      *webhook.Queue
	Connections   func() (sockets, streams int)
	InboxRepairs  func() int64
	Signals       func() int64
	SearchBacklog func(context.Context) (waiting int, isComplete bool, err error)
}

// Describe implements prometheus.Collector. It describes nothing, which makes this an unchecked collector
// whose series may vary.
func (Sources) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector.
func (s Sources) Collect(metrics chan<- prometheus.Metric) {
	out := scrape(metrics)
	s.collectCache(out)
	s.collectShards(out)
	s.collectOutbox(out)
	s.collectPushes(out)
	s.collectSearch(out)
	sockets, streams := s.Connections()
	connections := out.gauge("kith_open_connections", "WebSockets and event streams.", "transport")
	connections(float64(sockets), "socket")
	connections(float64(streams), "stream")
	out.counter("kith_signals_total", "Signals that reached this server, each of 17 bytes.")(float64(s.Signals()))
	out.counter("kith_inbox_repairs_total", "Inboxes that lacked a post. It should stay zero.")(float64(s.InboxRepairs()))
}

func (s Sources) collectCache(out scrape) {
	stats := s.Cache.Stats()
	rows := out.counter("kith_cache_rows_total", "Rows asked of the cache. A bypass went to SQL because the cache was not trusted.", "result")
	rows(float64(stats.Hits), "hit")
	rows(float64(stats.Misses), "miss")
	rows(float64(stats.Bypasses), "bypass")
	inboxes := out.counter("kith_inbox_reads_total", "First pages of feeds, by whether the inbox was there or had to be built.", "result")
	inboxes(float64(stats.InboxHits), "hit")
	inboxes(float64(stats.InboxBuilds), "miss")
	out.gauge("kith_cache_bytes", "Rows held in process.")(float64(stats.Bytes))
	out.gauge("kith_cache_trusted", "Whether this server uses its cache.")(boolValue(stats.Trusted))
	if s.Redis != nil {
		used, idle := s.Redis.Connections()
		pool := out.gauge("kith_redis_connections", "Pooled connections to Redis.", "state")
		pool(float64(used), "used")
		pool(float64(idle), "idle")
	}
}

func (s Sources) collectShards(out scrape) {
	pool := out.gauge("kith_sql_connections", "Pooled connections to a database.", "database", "state")
	waited := out.counter("kith_sql_pool_wait_seconds_total", "Time spent waiting for one of those.", "database")
	inUse := out.gauge("kith_replica_in_use", "Whether a replica answers and is current.", "database")
	reads := out.counter("kith_replica_reads_total", "Scans that a replica has answered.", "database")
	for _, db := range s.Shards.Stats() {
		pool(float64(db.Pool.InUse), db.Name, "used")
		pool(float64(db.Pool.Idle), db.Name, "idle")
		waited(db.Pool.WaitDuration.Seconds(), db.Name)
		if db.Replica != nil {
			inUse(boolValue(db.Replica.InUse), db.Name)
			reads(float64(db.Replica.Reads), db.Name)
		}
	}
}

func (s Sources) collectOutbox(out scrape) {
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	backlog, err := s.Outbox.Backlog(ctx)
	out.gauge("kith_shards_reachable", "Whether every shard answered this scrape.")(boolValue(err == nil))
	if err == nil {
		out.gauge("kith_outbox_lag_seconds", "Age of the deployment's oldest event that is not parked.")(backlog.Lag.Seconds())
		out.gauge("kith_outbox_parked_events", "The deployment's events that wait for kith outbox replay.")(float64(backlog.Parked))
	}
	var stats webhook.Stats
	if s.Webhooks != nil {
		stats = s.Webhooks.Stats()
	}
	webhooks := out.counter("kith_webhooks_total", "Attempts to POST. One is dropped after failing for a day.", "outcome")
	webhooks(float64(stats.Sent), "sent")
	webhooks(float64(stats.Failed), "failed")
	webhooks(float64(stats.Dropped), "dropped")
}

func (s Sources) collectPushes(out scrape) {
	attempts := out.counter("kith_pushes_total", "Attempts to push. A failed one is tried again; a refused, gone or expired one is dropped.", "provider", "outcome")
	s.Pushes.EachCount(func(provider model.PushProvider, outcome pushqueue.Outcome, count int64) {
		attempts(float64(count), provider.String(), outcome.String())
	})
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	waiting := out.gauge("kith_pushes_waiting", "The deployment's pushes that are not sent yet, up to 1,000.", "provider")
	failing := out.gauge("kith_pushes_failing", "Those of them whose last attempt failed.", "provider")
	backlogs, _ := s.Pushes.Backlogs(ctx) // kith_shards_reachable tells of a failure.
	for _, b := range backlogs {
		waiting(float64(b.Waiting), b.Provider.String())
		failing(float64(b.Failing), b.Provider.String())
	}
}

func (s Sources) collectSearch(out scrape) {
	ctx, cancel := context.WithTimeout(context.Background(), backlogTimeout)
	defer cancel()
	if waiting, isComplete, err := s.SearchBacklog(ctx); err == nil { // kith_shards_reachable tells of a failure.
		out.gauge("kith_search_waiting", "The deployment's new and changed posts that are not indexed yet.")(float64(waiting))
		out.gauge("kith_search_complete", "Whether the posts that are older than the search index have all been indexed.")(boolValue(isComplete))
	}
}

// scrape makes functions that each report the series of one metric.
type scrape chan<- prometheus.Metric

type series func(value float64, labels ...string)

func (s scrape) gauge(name, help string, labels ...string) series {
	return s.metric(prometheus.GaugeValue, prometheus.NewDesc(name, help, labels, nil))
}

func (s scrape) counter(name, help string, labels ...string) series {
	return s.metric(prometheus.CounterValue, prometheus.NewDesc(name, help, labels, nil))
}

func (s scrape) metric(kind prometheus.ValueType, described *prometheus.Desc) series {
	return func(value float64, labels ...string) {
		s <- prometheus.MustNewConstMetric(described, kind, value, labels...)
	}
}

func boolValue(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
