package main

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/redis/go-redis/v9"

	"github.com/kith/kith/bench/load"
)

// describeReads reports what a warm page asks of the stores, and how many of them
// each server can take.
func (r *run) describeReads(ctx context.Context, sharded *kith, servers []contender) (err error) {
	store := redis.NewClient(&redis.Options{Addr: sharded.Redis.Addr()})
	defer closing(&err, store)
	if err := sharded.countTrips(ctx, store, "A warm page", plainPage); err != nil {
		return err
	}
	if err := sharded.countTrips(ctx, store, "With comments and likers, it", richPage); err != nil {
		return err
	}
	if err := sharded.weighInboxes(ctx, store); err != nil {
		return err
	}
	for _, server := range servers {
		if err := r.ramp(ctx, server, sharded.community); err != nil {
			return err
		}
	}
	return nil
}

// countTrips reads the stores' own counters, which include the server's chores.
func (k *kith) countTrips(ctx context.Context, store *redis.Client, what string, body []byte) error {
	count := func() (trips, statements int, err error) {
		trips, redisErr := strconv.Atoi(store.InfoMap(ctx, "stats").Item("Stats", "total_reads_processed"))
		statements, mysqlErr := k.Statements(ctx)
		return trips, statements, errors.Join(redisErr, mysqlErr)
	}
	tripsBefore, statementsBefore, err := count()
	if err != nil {
		return err
	}
	const requests = 4000
	result, err := load.Plan{Connections: 1, Requests: requests, Next: func(int) load.Request { return fullPage(k.Request(k.anyReader(), body)) }}.Run(ctx)
	if err != nil {
		return err
	}
	trips, statements, err := count()
	report("%s takes %.2f Redis round trips, %.2f SQL statements and %.2f ms (p50) on one connection, with the server's chores.",
		what, float64(trips-tripsBefore)/requests, float64(statements-statementsBefore)/requests, result.Milliseconds(0.5))
	return err
}

func (k *kith) weighInboxes(ctx context.Context, store *redis.Client) error {
	keys, err := store.Keys(ctx, "*:i*").Result()
	var largest int64
	for n := 0; n < len(keys) && err == nil; n++ {
		var bytes int64
		bytes, err = store.MemoryUsage(ctx, keys[n]).Result()
		largest = max(largest, bytes)
	}
	report("Redis holds %d inboxes for %d readers among %d accounts; the largest takes %d bytes.", len(keys), len(k.readers), k.Users, largest)
	return err
}

// ramp raises a fixed rate of feed pages by a quarter at a time, until p99 passes 200 ms.
func (r *run) ramp(ctx context.Context, server contender, c *community) error {
	const slowest, step, highest = 200, 3 * time.Second, 200_000
	progress("raising the rate on %s", server)
	held := 0
	for rate := 400; rate < highest; rate += rate / 4 {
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
