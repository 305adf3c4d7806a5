package feed

import (
	"context"
	"maps"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/pubsub"
)

// relay indexes this server's subscribers by the pulled authors whom they follow. A subscriber's relations are read at
// the first pulled post after they came, and again only if they have changed. The signals of such changes arrive in
// order with the announcements of posts, so a post never meets an index that lacks an earlier follow.
type relay struct {
	*Service
	hub      *pubsub.Hub
	listener *pubsub.Listener

	// covered are the authors that the index is complete for, as of epoch.
	covered authorSet
	epoch   int64
	// authorsOf has an entry for each subscriber whose relations are listened to.
	authorsOf map[id.ID][]id.ID
	readersOf map[id.ID]map[id.ID]struct{}
	// outdated are the subscribers who have to be indexed before the next post.
	outdated map[id.ID]struct{}
}

// Relay delivers pulled authors' posts to open subscriptions, which the fan-out does not do. Such a
// post is announced once to each server, which then finds the author's followers among its own subscribers.
//
// Relay starts listening before it returns. The function that it returns handles the announcements
// until the context ends.
func (s *Service) Relay(ctx context.Context, hub *pubsub.Hub) (run func()) {
	r := &relay{
		Service: s, hub: hub, listener: hub.Listen(ctx, cache.PulledPost.Of(0)), covered: authorSet{},
		authorsOf: map[id.ID][]id.ID{}, readersOf: map[id.ID]map[id.ID]struct{}{}, outdated: map[id.ID]struct{}{},
	}
	return func() {
		for {
			signals, gap, err := r.listener.Next(ctx)
			if err != nil {
				return
			}
			// If an announcement was lost or cannot be relayed, tell every subscriber that they
			// have missed something.
			if gap || r.handle(ctx, signals) != nil {
				clear(r.covered)
				s.subscribers.each(func(reader id.ID) { hub.Interrupt(cache.FeedPost.Of(reader)) })
			}
		}
	}
}

func (r *relay) handle(ctx context.Context, signals cache.Change) error {
	var announced []id.ID
	for _, signal := range signals {
		if signal.Key.Kind == cache.PulledPost {
			announced = append(announced, signal.Subject)
		} else if _, isHere := r.authorsOf[signal.Key.ID]; isHere {
			r.outdated[signal.Key.ID] = struct{}{}
		}
	}
	if len(announced) == 0 {
		return nil
	}
	if r.followSubscribers(); len(r.authorsOf) == 0 {
		return nil
	}
	snapshot := r.cache.Snapshot()
	posts, err := r.posts.Posts.Get(ctx, snapshot, announced)
	if err != nil {
		return err
	}
	posts = slice.Present(posts)
	r.cover(snapshot, posts)
	if err := r.indexOutdated(ctx, snapshot); err != nil {
		return err
	}
	var forReaders cache.Change
	for _, post := range posts {
		forReaders = append(forReaders, cache.Signal{Key: cache.FeedPost.Of(post.Author), Subject: post.ID})
		for reader := range r.readersOf[post.Author] {
			forReaders = append(forReaders, cache.Signal{Key: cache.FeedPost.Of(reader), Subject: post.ID})
		}
	}
	r.hub.Dispatch(forReaders)
	return nil
}

// followSubscribers catches up with those who have come and gone.
func (r *relay) followSubscribers() {
	came, went := r.subscribers.takeMoved()
	for _, reader := range went {
		r.index(reader, nil)
		delete(r.authorsOf, reader)
		delete(r.outdated, reader)
	}
	for _, reader := range came {
		r.authorsOf[reader], r.outdated[reader] = nil, struct{}{}
	}
	r.hub.Remove(r.listener, cache.Circle.OfEach(went)...)
	r.hub.Add(r.listener, cache.Circle.OfEach(came)...)
}

// cover outdates the whole index if an author has only now become pulled, or if relations may have changed without
// a signal, as they do in an import or while the cache is not trusted.
func (r *relay) cover(snapshot *cache.Snapshot, posts []*model.Post) {
	isNew := func(post *model.Post) bool { _, covered := r.covered[post.Author]; return !covered }
	if snapshot.Trusted() && snapshot.Epoch() == r.epoch && !slices.ContainsFunc(posts, isNew) {
		return
	}
	r.epoch = snapshot.Epoch()
	// Covering more authors only saves later work, so a guess will do, and needs no shard.
	if pulled := r.pulled.Guess(0); pulled != nil {
		maps.Copy(r.covered, *pulled)
	}
	for _, post := range posts {
		r.covered[post.Author] = struct{}{}
	}
	for reader := range r.authorsOf {
		r.outdated[reader] = struct{}{}
	}
}

func (r *relay) indexOutdated(ctx context.Context, snapshot *cache.Snapshot) error {
	readers := slices.Collect(maps.Keys(r.outdated))
	circles, err := r.relations.Circles.Get(ctx, snapshot, readers)
	if err != nil {
		return err
	}
	for n, reader := range readers {
		r.index(reader, r.covered.followedIn(*circles[n]))
	}
	r.outdated = map[id.ID]struct{}{}
	return nil
}

// index replaces the authors under whom the reader is found.
func (r *relay) index(reader id.ID, authors []id.ID) {
	for _, author := range r.authorsOf[reader] {
		if delete(r.readersOf[author], reader); len(r.readersOf[author]) == 0 {
			delete(r.readersOf, author)
		}
	}
	r.authorsOf[reader] = authors
	for _, author := range authors {
		if r.readersOf[author] == nil {
			r.readersOf[author] = map[id.ID]struct{}{}
		}
		r.readersOf[author][reader] = struct{}{}
	}
}
