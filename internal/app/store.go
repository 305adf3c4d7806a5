package app

import (
	"context"

	"github.com/kith/kith/ent/backfill"
	"github.com/kith/kith/ent/chore"
	"github.com/kith/kith/ent/event"
	"github.com/kith/kith/ent/nodelease"
	"github.com/kith/kith/ent/pendinginvalidation"
	"github.com/kith/kith/ent/placement"
	"github.com/kith/kith/ent/receipt"
	"github.com/kith/kith/ent/timer"
	"github.com/kith/kith/ent/webhook"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/store/idempotency"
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
