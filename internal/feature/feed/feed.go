// Package feed finds the ids of the posts that may belong in a user's feed; the
// gate then decides which of them show.
//
// A post is pushed to the inboxes of its author's followers, unless the author has too many: then
// readers pull that author's timeline and merge it in. A cached inbox or timeline holds the newest
// posts without gaps, and records whether older ones exist. Those are read from the shards. So the
// cache changes the speed and never the result. A community's posts are never pushed.
package feed

import (
	"context"
	"sync/atomic"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/pulledauthor"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/community"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Config tunes the feed. Servers need not agree on it.
type Config struct {
	// FanoutThreshold is the number of followers from which an author is pulled.
	FanoutThreshold int
	// Window is how many posts an inbox holds.
	Window int
}

// Service reads feeds and keeps their inboxes.
type Service struct {
	repairs       atomic.Int64
	config        Config
	shards        *shard.Set
	cache         *cache.Cache
	outbox        *outbox.Outbox
	posts         *post.Service
	relations     *relation.Service
	communities   *community.Service
	inboxes       *cache.Inboxes
	pulled        *cache.Table[authorSet]
	followerScans batch.Asker[shard.Lane, model.Range, model.Run]
	subscribers   subscribers
	// sampled is the last user that Sample returned from each shard. It has no lock, because Sample
	// has only one caller.
	sampled [id.Slots]id.ID
}

// New returns the service.
func New(config Config, shards *shard.Set, c *cache.Cache, o *outbox.Outbox, posts *post.Service, relations *relation.Service, communities *community.Service) *Service {
	s := &Service{config: config, shards: shards, cache: c, outbox: o, posts: posts, relations: relations, communities: communities, inboxes: c.Inboxes(config.Window)}
	s.subscribers = subscribers{open: map[id.ID]int{}, moved: map[id.ID]bool{}}
	s.pulled = cache.NewTable(c, cache.Pulled, s.readPulled, func(set *authorSet) int { return 16 * len(*set) })
	s.followerScans = batch.NewAsker(fanOutsPerScan, s.scanFollowers)
	s.followerScans.Linger, s.followerScans.Patience = fanOutLinger, 8*fanOutLinger
	post.Created.Background(o, "feed", s.fanOut)
	continued.Background(o, "feed", s.continueFanOut)
	return s
}

// Erase is an erasure step. It drops the user's inbox, and the row that marks them as pulled.
func (s *Service) Erase(ctx context.Context, of, _ id.ID) (id.ID, error) {
	return 0, s.outbox.Write(ctx, of.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		tx.Stale(cache.Inbox.Of(of), cache.Stretch.Of(of))
		_, err := tx.PulledAuthor.Delete().Where(shard.Keyed(pulledauthor.FieldID, of)).Exec(ctx)
		return err
	})
}
