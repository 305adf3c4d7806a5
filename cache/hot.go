package cache

import (
	"context"
	"time"
)

// A version that lapses costs every server a load of its row. So a row that is still in use
// hotAfter its load has its version's life started anew, which costs no query. Inboxes are
// not versions, and always lapse.
const (
	hotAfter          = time.Minute
	prolongInterval   = lifetime / 6
	hotKeysPerRenewal = 1024
)

func (c *Cache) prolongSoon(h *held, key Key, now int64) {
	select {
	case c.hot <- key:
		h.prolongAt.Store(now + int64(prolongInterval/time.Second))
	default: // Its next use tries again.
	}
}

// prolongHot has one caller at a time. Should it fail, the next interval makes up for it.
func (c *Cache) prolongHot(ctx context.Context) {
	keys := make([]Key, len(c.hot))
	for n := range keys {
		keys[n] = <-c.hot
	}
	_ = c.store.Expire(ctx, keys, jittered(lifetime))
}
