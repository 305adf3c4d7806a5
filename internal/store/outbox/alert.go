package outbox

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/pubsub"
	"github.com/kith/kith/internal/store/shard"
)

// A process looks for a shard's due events at every sweep only while it has a reason to expect some. Otherwise it looks
// once in each idleInterval, for the events of a process that has died.
const (
	idleInterval = 2 * time.Second
	// alertTerm is the longest that an event which was left unfinished takes to fall due.
	alertTerm = max(leaseTerm, longestBackoff) + time.Second
)

// expectEvents is for a shard in which events are due, or soon will be.
func (o *Outbox) expectEvents(db *shard.DB) { o.alertUntil[db].Store(new(time.Now().Add(alertTerm))) }

// expectsEvents is always true while there may be API servers of the first release, which announce nothing.
func (o *Outbox) expectsEvents(db *shard.DB) bool {
	return time.Now().Before(*o.alertUntil[db].Load()) || o.shards.HasEarlierServers()
}

func (o *Outbox) expectEventsEverywhere() {
	for db := range o.alertUntil {
		o.expectEvents(db)
	}
}

// announceHandOver tells the workers that this event's shard has work for them. If that fails, they find it later.
func (o *Outbox) announceHandOver(ctx context.Context, event id.ID) {
	_ = o.cache.Announce(ctx, cache.Change{{Key: cache.HandedOver.Of(0), Subject: event}})
}

func (o *Outbox) watchHandOvers(ctx context.Context, hub *pubsub.Hub) {
	for announcements := hub.Listen(ctx, cache.HandedOver.Of(0)); ; {
		signals, gap, err := announcements.Next(ctx)
		if err != nil {
			return
		}
		if gap {
			o.expectEventsEverywhere()
		}
		for _, signal := range signals {
			o.expectEvents(o.shards.For(signal.Subject.Slot()))
		}
	}
}
