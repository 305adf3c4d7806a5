package cache

import (
	"context"
	"time"
)

// A record is a value that exists only in the store, not in the database. The feature that uses it must
// cope with losing it.

// Record returns a key's value, or "" if it has none. known is false while the store is unreachable.
// Record needs no lease, since no cached row depends on the value.
func (c *Cache) Record(ctx context.Context, key Key) (value string, known bool) {
	values, err := c.store.Get(ctx, []Key{key})
	if err != nil {
		return "", false
	}
	return values[0], true
}

// Swap is Store.Swap.
func (c *Cache) Swap(ctx context.Context, key Key, from, to string, lifetime time.Duration) (bool, error) {
	return c.store.Swap(ctx, key, from, to, lifetime)
}

// Swap implements Store.
func (m *Memory) Swap(_ context.Context, key Key, from, to string, lifetime time.Duration) (swapped bool, _ error) {
	m.update(key, func(current expiring) expiring {
		swapped = current.value == from
		if swapped {
			return expiring{to, time.Now().Add(lifetime)}
		}
		return current
	})
	return swapped, nil
}

const swapLua = `
if (redis.call('GET', KEYS[1]) or '') ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[1], ARGV[2], 'PX', ARGV[3])
return 1`

// Swap implements Store.
func (r *redisStore) Swap(ctx context.Context, key Key, from, to string, lifetime time.Duration) (bool, error) {
	return r.client.Eval(ctx, swapLua, []string{r.name(key)}, from, to, lifetime.Milliseconds()).Bool()
}
