// Package recommend suggests public posts by authors whom the reader does not follow. It stores only one
// small record for each reader in the shared cache, created on their first request. It proposes ids, and the
// gate checks each one when it is served.
package recommend

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
)

const (
	// stateLifetime is how long a reader's record is kept after their last page.
	stateLifetime = 30 * 24 * time.Hour
	// maxAttempts is how many times Next tries when concurrent requests of the same reader change the record
	// first.
	maxAttempts = 32
)

// Service serves recommendations.
type Service struct {
	cache     *cache.Cache
	posts     *post.Service
	relations *relation.Service
	now       func() time.Time
}

// New returns the service.
func New(c *cache.Cache, posts *post.Service, relations *relation.Service, now func() time.Time) *Service {
	return &Service{c, posts, relations, now}
}

// Reader is the user who gets the recommendations.
type Reader struct {
	ID       id.ID
	Circle   model.Circle
	Snapshot *cache.Snapshot
	// Keep returns, in order, those of the posts that may be recommended to the reader.
	Keep func(context.Context, []model.Entry) ([]*model.Post, error)
}

// Next returns the reader's next posts. after is the last of their previous page, or zero.
func (s *Service) Next(ctx context.Context, r Reader, after id.ID, size int) (page []id.ID, more bool, err error) {
	key := cache.Recommended.Of(r.ID)
	for range maxAttempts {
		stored, known := s.cache.Record(ctx, key)
		if !known {
			return s.newestFirst(ctx, r, after, size)
		}
		state := decodeState(stored)
		if earlier := state.pageAfter(after); earlier != nil {
			page, err = r.stillRecommendable(ctx, earlier)
			return page[:min(size, len(page))], len(page) > size || state.Queue[0] != 0, err
		}
		if page, err = s.takePage(ctx, r, state, after, size); err != nil {
			return nil, false, err
		}
		// If the store fails here, serve the page anyway. It is not remembered, just as if the record had
		// been lost.
		swapped, failure := s.cache.Swap(ctx, key, stored, state.encode(), stateLifetime)
		if swapped || failure != nil {
			return page, state.Queue[0] != 0, nil //nolint:nilerr // See above.
		}
	}
	return nil, false, fault.New(fault.Unavailable, "Too many requests for recommendations ran at once. Try again.")
}

// takePage takes a page from the reader's queue, which it refills first if needed, and records the page in
// state.
func (s *Service) takePage(ctx context.Context, r Reader, state *readerState, after id.ID, size int) ([]id.ID, error) {
	queue, err := r.stillRecommendable(ctx, unpadded(state.Queue[:]))
	if err == nil && len(queue) <= size {
		var fresh []id.ID
		fresh, err = s.choose(ctx, r, size+queueLength-len(queue), func(p id.ID) bool { return state.mayHaveServed(p) || slices.Contains(queue, p) })
		queue = append(queue, fresh...)
	}
	page := queue[:min(size, len(queue))]
	state.serve(after, page, queue[len(page):])
	return page, err
}

// newestFirst serves a page while the record cannot be read. It orders posts newest first, so that paging
// still has no repeats.
func (s *Service) newestFirst(ctx context.Context, r Reader, after id.ID, size int) (page []id.ID, more bool, err error) {
	found, err := s.candidates(ctx, r, cmp.Or(after, id.Max), size+1, func(id.ID) bool { return false })
	return idsOf(found[:min(size, len(found))]), len(found) > size, err
}

func (r Reader) stillRecommendable(ctx context.Context, posts []id.ID) ([]id.ID, error) {
	kept, err := r.Keep(ctx, slice.Map(posts, func(p id.ID) model.Entry { return model.Entry{Item: p} }))
	return idsOf(kept), err
}

func idsOf(posts []*model.Post) []id.ID {
	return slice.Map(posts, func(p *model.Post) id.ID { return p.ID })
}

// Erase is an erasure step. It deletes the user's record.
func (s *Service) Erase(ctx context.Context, userID, _ id.ID) (id.ID, error) {
	return 0, s.cache.DeliverSoon(ctx, cache.Stale(cache.Recommended.Of(userID)))
}
