package cache

import (
	"context"
	"time"
)

const localBucketBytes = 8 << 20

// Rate describes a token bucket.
type Rate struct {
	// Every is the time that it takes to refill one token.
	Every time.Duration
	Burst int
}

// Take takes tokens from a rate limit's bucket; see Store.Take. While the store is unreachable it uses
// buckets in this process, so each server enforces the limit separately.
func (c *Cache) Take(ctx context.Context, key Key, rate Rate, need, want int) (taken int, wait time.Duration) {
	if c.currentLease() != nil {
		if taken, wait, err := c.store.Take(ctx, key, rate, need, want); err == nil {
			return taken, wait
		}
	}
	taken, wait, _ = c.localBuckets.Take(ctx, key, rate, need, want) // Memory does not fail.
	return taken, wait
}

// A bucket is stored as the time at which it will be full again. Its key expires at that time, so a
// missing key means a full bucket.

// Take implements Store.
func (m *Memory) Take(_ context.Context, key Key, rate Rate, need, want int) (taken int, wait time.Duration, _ error) {
	m.update(key, func(bucket expiring) expiring {
		now := time.Now()
		owed := max(bucket.ends.Sub(now), 0)
		held := time.Duration(rate.Burst)*rate.Every - owed
		wait = max(time.Duration(need)*rate.Every-held, 0)
		if wait > 0 {
			return bucket
		}
		taken = min(want, int(held/rate.Every))
		return expiring{"bucket", now.Add(owed + time.Duration(taken)*rate.Every)}
	})
	return taken, wait, nil
}

// takeLua is Memory.Take for Redis, and must behave the same. It counts in microseconds, by Redis's clock.
const takeLua = `
local every, burst, need, want = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
local clock = redis.call('TIME')
local now = clock[1] * 1e6 + clock[2]
local owed = math.max((tonumber(redis.call('GET', KEYS[1])) or 0) - now, 0)
local held = burst * every - owed
if held < need * every then return {0, math.ceil(need * every - held)} end
local taken = math.min(want, math.floor(held / every))
owed = owed + taken * every
redis.call('SET', KEYS[1], string.format('%.0f', now + owed), 'PX', math.ceil(owed / 1000))
return {taken, 0}`

// Take implements Store.
func (r *redisStore) Take(ctx context.Context, key Key, rate Rate, need, want int) (int, time.Duration, error) {
	reply, err := r.takeScript.Run(ctx, r.client, []string{r.name(key)}, max(rate.Every.Microseconds(), 1), rate.Burst, need, want).Int64Slice()
	if err != nil {
		return 0, 0, err
	}
	return int(reply[0]), time.Duration(reply[1]) * time.Microsecond, nil
}
