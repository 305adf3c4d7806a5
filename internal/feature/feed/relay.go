package feed

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/pubsub"
)

// Relay delivers pulled authors' posts to open subscriptions, which the fan-out does not do. Such a
// post is announced once to each server, which then finds the author's followers among its own
// subscribers in one batch.
//
// Relay starts listening before it returns. The function that it returns handles the announcements
// until the context ends.
func (s *Service) Relay(ctx context.Context, hub *pubsub.Hub) (run func()) {
	announcements := hub.Listen(ctx, cache.PulledPost.Of(0))
	return func() {
		for {
			signals, gap, err := announcements.Next(ctx)
			if err != nil {
				return
			}
			readers := hub.Listening(cache.FeedPost)
			if len(readers) == 0 {
				continue
			}
			if !gap {
				err = s.relay(ctx, hub, signals, readers)
			}
			// If an announcement was lost or cannot be relayed, tell every subscriber that they
			// have missed something.
			if gap || err != nil {
				for _, reader := range readers {
					hub.Interrupt(cache.FeedPost.Of(reader))
				}
			}
		}
	}
}

func (s *Service) relay(ctx context.Context, hub *pubsub.Hub, signals cache.Change, readers []id.ID) error {
	snapshot := s.cache.Snapshot()
	posts, err := s.posts.Posts.Get(ctx, snapshot, signals.Subjects())
	if err != nil {
		return err
	}
	circles, err := s.relations.Circles.Get(ctx, snapshot, readers)
	if err != nil {
		return err
	}
	var forReaders cache.Change
	for _, post := range posts {
		for n, reader := range readers {
			if post != nil && (reader == post.Author || (*circles[n])[post.Author].Has(model.Following)) {
				forReaders = append(forReaders, cache.Signal{Key: cache.FeedPost.Of(reader), Subject: post.ID})
			}
		}
	}
	hub.Dispatch(forReaders)
	return nil
}
