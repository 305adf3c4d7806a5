package app

import (
	"cmp"
	"context"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/kith/kith/ent/backfill"
	"github.com/kith/kith/ent/chore"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/ent/nodelease"
	"github.com/kith/kith/ent/pendinginvalidation"
	"github.com/kith/kith/ent/placement"
	"github.com/kith/kith/ent/receipt"
	"github.com/kith/kith/ent/timer"
	"github.com/kith/kith/ent/webhook"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/shard"
)

// storeDefinition registers the tables and work of the packages in store, which lie below the features.
func (a *App) storeDefinition() feature.Definition {
	const (
		noUsers   = "It holds nothing about users."
		transient = "It holds only ids, until its work is done."
	)
	return feature.Definition{
		Retained: map[string]string{
			placement.Table: noUsers, nodelease.Table: noUsers, chore.Table: noUsers, backfill.Table: noUsers,
			event.Table: transient, timer.Table: transient, pendinginvalidation.Table: transient, webhook.Table: transient,
			receipt.Table: "It holds only hashes and ids, for two days.",
		},
		Chores: []feature.Chore{{Name: "trim receipts", Run: func(ctx context.Context) error { return idempotency.Trim(ctx, a.Shards) }}},
		Loops:  []feature.Loop{feature.NewLoop(feature.WithClients, func(ctx context.Context) { a.Shards.WatchReplicas(ctx, a.options.Log) })},
	}
}

// DescribeStorage names the databases and the cache for the operator. It gives no user name or password.
func (a *App) DescribeStorage() string {
	described := "MySQL at " + strings.Join(slice.Map(a.Shards.All(), (*shard.DB).Name), ", ")
	if len(a.options.MySQL) == 0 {
		folder, _ := filepath.Abs(a.options.Data)
		described = "SQLite in " + cmp.Or(folder, a.options.Data)
	}
	if address, err := url.Parse(a.options.Redis); a.options.Redis != "" && err == nil {
		described += "; Redis at " + cmp.Or(address.Host, address.Path)
	}
	return described
}
