package cache

import (
	"context"
	"time"
)

// When a version expires, every server has to load its row again. So if a row is still being read hotAfter
// after it was loaded, its version's lifetime is restarted, which needs no database query. This does not
// apply to inboxes, which always expire.
const (
	hotAfter          = time.Minute
	prolongInterval   = lifetime / 6
	hotKeysPerRenewal = 1024
)

func (c *Cache) prolongSoon(h *cachedRow, key Key, now int64) {
	select {
	case c.hot <- key:
		h.prolongAt.Store(now + int64(prolongInterval/time.Second))
	default: // The queue is full. The next read of the row tries again.
	}
}

// prolongHot restarts the lifetime of the queued versions. It must not be called concurrently. It ignores
// a failure, because a row that stays in use is queued again after prolongInterval.
func (c *Cache) prolongHot(ctx context.Context) {
	keys := make([]Key, len(c.hot))
	for n := range keys {
		keys[n] = <-c.hot
	}
	_ = c.store.Expire(ctx, keys, jittered(lifetime))
}
