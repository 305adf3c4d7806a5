package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/stack"
	"github.com/kith/kith/test/stores"
)

// fleet measures what matters once there are many servers and shards.
func (r *run) fleet(ctx context.Context) (err error) {
	if err := r.idleStatements(ctx); err != nil {
		return err
	}
	c, err := r.newCommunity(r.graph, between(0, r.graph.Users))
	if err != nil {
		return err
	}
	k := &kith{name: "Kith, MySQL + Redis", community: c}
	if k.Kith, err = stack.NewSharded(r.Kith, shards); err != nil {
		return err
	}
	defer closeInto(&err, k)
	toFirst, err := k.ThroughProxy(0) // The first shard has the most duties.
	if err != nil {
		return err
	}
	defer closeInto(&err, toFirst)
	return inOrder(ctx, k.load, func(ctx context.Context) error { return r.withoutShard(ctx, k, toFirst) },
		func(ctx context.Context) error { return r.busTraffic(ctx, k) }, k.finish)
}

func (r *run) idleStatements(ctx context.Context) (err error) {
	const many, afterStart, watched = 32, 10 * time.Second, 20 * time.Second
	progress("leaving a server on %d shards idle", many)
	k, err := stack.NewSharded(r.Kith, many)
	if err != nil {
		return err
	}
	defer closeInto(&err, k)
	if err := k.Serve(ctx); err != nil {
		return err
	}
	time.Sleep(afterStart)
	before, beforeErr := k.Statements(ctx)
	time.Sleep(watched)
	after, err := k.Statements(ctx)
	report("An idle server on %d shards runs %.2f statements a second for each.", many, float64(after-before)/watched.Seconds()/many)
	return errors.Join(beforeErr, err)
}

// withoutShard compares warm pages with and without a shard. Any page that is not full fails the run.
func (r *run) withoutShard(ctx context.Context, k *kith, toShard *stores.Proxy) error {
	page := func(int) load.Request { return k.page(k.anyReader()) }
	// A server takes a second to stop trusting its cache, so the pause keeps that from passing as an answer.
	stop := func() error { toShard.Intercept("", stores.CutRequest); time.Sleep(2 * time.Second); return nil }
	up := &row{work: "Warm page", server: k, next: page, before: func() error { toShard.Mend(); return nil }}
	down := &row{work: "With one of four shards stopped", server: k, next: page, before: stop, base: up}
	err := r.takeTurns(ctx, up, down)
	toShard.Mend()
	if err == nil {
		printTable("a healthy one's", []*row{up, down})
	}
	return err
}

// busTraffic sends the mixed load to one server, and counts what a second one hears of it.
func (r *run) busTraffic(ctx context.Context, k *kith) (err error) {
	other := k.Beside()
	if err := other.Serve(ctx); err != nil {
		return err
	}
	defer closeInto(&err, other)
	store := redis.NewClient(&redis.Options{Addr: k.Redis.Addr()})
	defer closeInto(&err, store)
	if err := store.ConfigResetStat(ctx).Err(); err != nil {
		return err
	}
	mixed := k.writeRows([]contender{k})[0]
	heard, err := other.Growth(ctx, "kith_signals_total", func() error { return mixed.turn(ctx, r.Duration) })
	if err != nil {
		return err
	}
	var published int // Each message is one signal.
	if _, err := fmt.Sscanf(store.InfoMap(ctx, "commandstats").Item("Commandstats", "cmdstat_publish"), "calls=%d", &published); err != nil {
		return fmt.Errorf("counting the signals: %w", err)
	}
	report("Under the mixed load, a server with no listeners received %.0f of the %d signals on the bus.", heard, published)
	return nil
}
