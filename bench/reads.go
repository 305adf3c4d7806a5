package main

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/bench/load"
)

// describeReads reports the store accesses of a cached feed page, and how many pages a second each
// server can answer.
func (r *run) describeReads(ctx context.Context, sharded *kith, servers []contender) (err error) {
	store := redis.NewClient(&redis.Options{Addr: sharded.Redis.Addr()})
	defer closeInto(&err, store)
	if err := sharded.countTrips(ctx, store, "A warm page", plainPage); err != nil {
		return err
	}
	if err := sharded.countTrips(ctx, store, "With comments and likers, it", richPage); err != nil {
		return err
	}
	if err := sharded.measureInboxes(ctx, store); err != nil {
		return err
	}
	for _, server := range servers {
		if err := r.ramp(ctx, server, sharded.community); err != nil {
			return err
		}
	}
	return nil
}

// cost counts the Redis round trips and SQL statements of a load.
type cost struct{ trips, statements int }

// watchStores runs a load, and reads the stores' own counters, which include the server's chores.
func (k *kith) watchStores(ctx context.Context, store *redis.Client, plan load.Plan) (load.Result, cost, error) {
	count := func() (cost, error) {
		trips, redisErr := strconv.Atoi(store.InfoMap(ctx, "stats").Item("Stats", "total_reads_processed"))
		statements, mysqlErr := k.Statements(ctx)
		return cost{trips, statements}, errors.Join(redisErr, mysqlErr)
	}
	before, beforeErr := count()
	result, err := plan.Run(ctx)
	after, afterErr := count()
	return result, cost{after.trips - before.trips, after.statements - before.statements}, errors.Join(beforeErr, err, afterErr)
}

func (k *kith) countTrips(ctx context.Context, store *redis.Client, what string, body []byte) error {
	const requests = 4000
	result, cost, err := k.watchStores(ctx, store, load.Plan{Connections: 1, Requests: requests, Next: func(int) load.Request { return fullPage(k.Request(k.anyReader(), body)) }})
	if err != nil {
		return err
	}
	report("%s takes %.2f Redis round trips, %.2f SQL statements and %.2f ms (p50) on one connection, with the server's chores.",
		what, float64(cost.trips)/requests, float64(cost.statements)/requests, result.Milliseconds(0.5))
	return nil
}

// measureKeys returns how many Redis keys match the pattern, and the size in bytes of the largest.
func measureKeys(ctx context.Context, store *redis.Client, pattern string) (count int, largest int64, err error) {
	keys, err := store.Keys(ctx, pattern).Result()
	for n := 0; n < len(keys) && err == nil; n++ {
		var bytes int64
		bytes, err = store.MemoryUsage(ctx, keys[n]).Result()
		largest = max(largest, bytes)
	}
	return len(keys), largest, err
}

func (k *kith) measureInboxes(ctx context.Context, store *redis.Client) error {
	inboxes, largest, err := measureKeys(ctx, store, "*:i*")
	report("Redis holds %d inboxes for %d readers among %d accounts; the largest takes %d bytes.", inboxes, len(k.readers), k.Users, largest)
	return err
}

// ramp raises a fixed rate of feed pages by a quarter at a time, until p99 passes 200 ms.
func (r *run) ramp(ctx context.Context, server contender, c *community) error {
	const slowest, step, highest = 200, 3 * time.Second, 200_000
	progress("raising the rate on %s", server)
	held := 0
	for rate := 100; rate < highest; rate += rate / 4 {
		result, err := load.Plan{Connections: 4 * connections, Rate: rate, Requests: rate * int(step.Seconds()),
			Next: func(int) load.Request { return server.page(c.anyReader()) }}.Run(ctx)
		if err != nil {
			return err
		}
		if p99 := result.Milliseconds(0.99); p99 > slowest {
			report("%s: p99 is within %d ms at %d feed pages a second, and %.0f ms at %d.", server, slowest, held, p99, rate)
			return nil
		}
		held = rate
	}
	report("%s: p99 is still within %d ms at %d feed pages a second.", server, slowest, held)
	return nil
}
