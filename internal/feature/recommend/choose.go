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
	// poolSize is from how many of the newest unserved posts a refill chooses, at least.
	poolSize = 200
	// A search reads firstScan posts of each shard, then scanGrowth times as many, maxScans times.
	firstScan  = 128
	scanGrowth = 4
	maxScans   = 4
	// askedFriends is how many of the reader's friends have a say in a ranking.
	askedFriends = 20
)

// choose returns the best of the newest posts that are not taken.
func (s *Service) choose(ctx context.Context, r Reader, count int, taken func(id.ID) bool) ([]id.ID, error) {
	pool, err := s.candidates(ctx, r, id.Max, max(poolSize, 2*count), taken)
	if err != nil {
		return nil, err
	}
	friends := r.Circle.Friends() // In a map's order, so each refill asks others.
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

// score halves in a post's first six hours. Likes and mutual friends count less and less.
func score(age time.Duration, likes, mutuals int) float64 {
	return (1 + math.Log1p(float64(likes))) * (1 + 2*math.Log1p(float64(mutuals))) / (max(age.Hours(), 0) + 6)
}

// candidates returns the newest posts below an id that suit the reader and are not taken: count or
// a few more, unless there are fewer within reach.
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
