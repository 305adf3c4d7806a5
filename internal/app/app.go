// Package app wires Kith together, in the same way for a server, a command and a
// test. It holds no rule of its own.
package app

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/feature/jobs"
	"github.com/kith/kith/internal/feature/link"
	"github.com/kith/kith/internal/feature/redpacket"
	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/store/pushqueue"
	"github.com/kith/kith/internal/store/shard"
	"github.com/kith/kith/internal/store/webhook"
	"github.com/kith/kith/internal/view"
	"github.com/kith/kith/resolvers"
)

const (
	defaultWindow        = 128
	defaultStoreTimeout  = 5 * time.Second
	defaultFlushInterval = 10 * time.Second
)

// App holds all the stores and services of one process.
type App struct {
	view.Features
	Packets   *redpacket.Service
	Jobs      *jobs.Service
	PushQueue *pushqueue.Queue
	Shards    *shard.Set
	Cache     *cache.Cache
	Outbox    *outbox.Outbox
	Gate      *view.Gate
	Writer    *graph.Compiled
	// Types are those of --app-schema.
	Types custom.Types
	// Definitions are those of all features, in the order of addFeatures.
	Definitions []feature.Definition

	api      resolvers.Features
	demo     demo.Features
	links    *link.Service
	hub      *pubsub.Hub
	webhooks *webhook.Client
	// redis is nil without --redis, and webhookQueue without --webhook-url.
	redis        cache.Remote
	webhookQueue *webhook.Queue
	closers      []func()
	options      Options
	// temporary is a data folder that Close removes, or empty.
	temporary string
}

// Open connects to the stores, and migrates them if need be.
func Open(ctx context.Context, options Options) (*App, error) {
	options.Log = cmp.Or(options.Log, slog.Default())
	options.Window = cmp.Or(options.Window, defaultWindow)
	options.FlushInterval = cmp.Or(options.FlushInterval, defaultFlushInterval)
	if options.Now == nil {
		options.Now = time.Now
	}
	if err := options.check(); err != nil {
		return nil, err
	}
	if options.WebhookURL != "" && !isWebURL(options.WebhookURL) {
		return nil, errors.New("--webhook-url takes the http or https URL of your endpoint")
	}
	if options.Connections < 0 {
		return nil, errors.New("--mysql-connections cannot be negative")
	}
	// A request notifies again at most once a day, which only its earlier notification can tell.
	if options.NotificationRetention != 0 && options.NotificationRetention < 24*time.Hour {
		return nil, errors.New("--notification-retention must be 24h or more")
	}
	options.warnIfCopied()
	types, err := options.readTypes()
	if err != nil {
		return nil, err
	}
	events, err := options.eventConfig()
	if err != nil {
		return nil, err
	}
	shards, err := shard.Open(ctx, shard.Config{
		MySQL: options.MySQL, Replicas: options.Replicas, Connections: options.Connections, Folder: options.Data, MustExist: options.MustExist,
		Timeout: cmp.Or(options.StoreTimeout, defaultStoreTimeout), Now: options.Now, Observe: options.Observe, Log: options.Log,
	})
	if err != nil {
		return nil, err
	}
	store, err := options.store(shards)
	if err != nil {
		return nil, errors.Join(err, shards.Close())
	}
	redis, _ := store.(cache.Remote)
	if options.ShareStore != nil {
		store = options.ShareStore(store)
	}
	a := &App{Shards: shards, Cache: cache.New(store, shards, options.CacheMB<<20, options.Log), Writer: &graph.Compiled{}, Types: types, redis: redis, options: options}
	a.Outbox = outbox.New(shards, a.Cache, options.Log)
	a.hub = pubsub.NewHub(a.Cache)
	if err := a.addFeatures(events); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	if options.Consume != nil {
		options.Consume(a.Outbox)
	}
	return a, nil
}

func (o Options) store(shards *shard.Set) (cache.Store, error) {
	if o.Redis != "" {
		return cache.NewRedis(o.Redis, shards.Deployment(), shards.HasEarlierServers, o.Log)
	}
	return cache.NewMemory(o.CacheMB << 19), nil
}

// Close disconnects from the stores.
func (a *App) Close() error {
	for _, closePart := range a.closers {
		closePart()
	}
	return errors.Join(a.Cache.Close(), a.Shards.Close(), os.RemoveAll(a.temporary))
}
