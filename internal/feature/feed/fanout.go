package feed

import (
	"context"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// windowsPerChunk is the size of one chunk of a fan-out, as a multiple of the window: 1,024
// followers by default.
const windowsPerChunk = 8

// While there are many new posts, their fan-outs wait for each other and read their followers together.
const (
	fanOutsPerScan = 32
	fanOutLinger   = 16 * time.Millisecond
)

// continued is the event of a fan-out's next chunk.
const continued outbox.Topic[remainder] = "feed.continued"

type remainder struct {
	post.Creation
	// Below is the position in the author's followers that has been reached.
	Below id.ID `json:"below"`
}

// fanOut pushes a new post to the inboxes of its author's followers, unless the author has too
// many. It ignores the audience, because a follower who cannot see the post now may be allowed to
// later.
func (s *Service) fanOut(ctx context.Context, created post.Creation) error {
	followers, err := s.nextFollowers(ctx, remainder{created, id.Max})
	if err != nil {
		return err
	}
	count := len(followers.Entries)
	if followers.More {
		counts, err := s.relations.CountsNow(ctx, created.Author)
		if err != nil {
			return err
		}
		count = counts.Followers
	}
	if count >= s.config.FanoutThreshold {
		return s.publishAsPulled(ctx, created)
	}
	return s.push(ctx, created, followers, cache.Signal{Key: cache.FeedPost.Of(created.Author), Subject: created.Post})
}

func (s *Service) continueFanOut(ctx context.Context, rest remainder) error {
	followers, err := s.nextFollowers(ctx, rest)
	if err != nil {
		return err
	}
	return s.push(ctx, rest.Creation, followers)
}

// nextFollowers waits for other fan-outs only at the first chunk, so that a long one is not slowed down at every step.
func (s *Service) nextFollowers(ctx context.Context, rest remainder) (model.Run, error) {
	chunk, lane := model.Range{Owner: rest.Author, Below: rest.Below, Limit: windowsPerChunk * s.config.Window}, s.shards.Lane(rest.Author.Slot())
	if rest.Below == id.Max {
		return s.followerScans.Ask(ctx, lane, chunk)
	}
	return slice.Only(s.scanFollowers(ctx, lane, []model.Range{chunk}))
}

func (s *Service) scanFollowers(ctx context.Context, _ shard.Lane, chunks []model.Range) ([]model.Run, error) {
	return s.relations.Scan(ctx, relation.Followers, chunks)
}

func (s *Service) push(ctx context.Context, created post.Creation, followers model.Run, signals ...cache.Signal) error {
	users := make([]id.ID, len(followers.Entries))
	for n, follower := range followers.Entries {
		users[n] = follower.Item
		signals = append(signals, cache.Signal{Key: cache.FeedPost.Of(follower.Item), Subject: created.Post})
	}
	if err := s.inboxes.Push(ctx, users, model.Entry{Item: created.Post, Author: created.Author}); err != nil {
		return err
	}
	if err := s.cache.DeliverSoon(ctx, signals); err != nil || !followers.More {
		return err
	}
	return continued.Continue(ctx, remainder{created, followers.Entries[len(followers.Entries)-1].Position})
}
