package recommend

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
)

const (
	// poolSize is the least number of candidates that a refill of the queue looks for and ranks.
	poolSize = 200
	// A search first reads firstScan posts from each shard. Each further scan reads scanGrowth times as many,
	// up to maxScans scans.
	firstScan  = 128
	scanGrowth = 4
	maxScans   = 4
	// askedFriends is how many of the reader's friends are checked when counting mutual friends with an
	// author.
	askedFriends = 20
)

// choose ranks the newest suitable posts that are not taken, and returns the best count of them.
func (s *Service) choose(ctx context.Context, r Reader, count int, taken func(id.ID) bool) ([]id.ID, error) {
	pool, err := s.candidates(ctx, r, id.Max, max(poolSize, 2*count), taken)
	if err != nil {
		return nil, err
	}
	friends := r.Circle.Friends() // The order is a map's, so each refill samples different friends.
	circles, err := s.relations.Circles.Get(ctx, r.Snapshot, friends[:min(len(friends), askedFriends)])
	if err != nil {
		return nil, err
	}
	scores, now := make(map[id.ID]float64, len(pool)), s.now()
	for _, p := range pool {
		mutuals := 0
		for _, circle := range circles {
			if (*circle)[p.Author].Has(model.Friends) {
				mutuals++
			}
		}
		scores[p.ID] = score(now.Sub(p.ID.Time()), p.LikeCount, mutuals)
	}
	ranked := idsOf(pool)
	slices.SortStableFunc(ranked, func(a, b id.ID) int { return cmp.Compare(scores[b], scores[a]) })
	return ranked[:min(count, len(ranked))], nil
}

// score ranks a post. It halves over the post's first six hours, and grows logarithmically with likes and
// mutual friends.
func score(age time.Duration, likes, mutuals int) float64 {
	return (1 + math.Log1p(float64(likes))) * (1 + 2*math.Log1p(float64(mutuals))) / (max(age.Hours(), 0) + 6)
}

// candidates returns the newest posts below an id that suit the reader and are not taken. It stops once it
// has at least count, and returns fewer if maxScans scans do not find that many.
func (s *Service) candidates(ctx context.Context, r Reader, below id.ID, count int, taken func(id.ID) bool) (found []*model.Post, err error) {
	for scans, limit := 0, firstScan; scans < maxScans; scans, limit = scans+1, limit*scanGrowth {
		run, err := s.posts.ScanPublic(ctx, below, limit)
		if err != nil {
			return nil, err
		}
		if run.More {
			below = run.Entries[len(run.Entries)-1].Position
		}
		open := slices.DeleteFunc(run.Entries, func(e model.Entry) bool {
			return !privacy.Recommendable(r.ID, e.Author, r.Circle[e.Author]) || taken(e.Item)
		})
		for chunk := range slices.Chunk(open, poolSize) {
			kept, err := r.Keep(ctx, chunk)
			found = append(found, kept...)
			if err != nil || len(found) >= count {
				return found, err
			}
		}
		if !run.More {
			break
		}
	}
	return found, nil
}
