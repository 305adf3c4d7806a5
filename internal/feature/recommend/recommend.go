// Package recommend deals each reader public posts from beyond their follows. All that it keeps
// of a reader is one small record in the shared cache, made when they first ask. It proposes
// ids, and the gate decides on each as it is dealt.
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
	// memory is how long a reader's record outlasts their last page.
	memory = 30 * 24 * time.Hour
	// maxRivals is how many of a reader's other requests may get ahead of one.
	maxRivals = 32
)

// Service deals recommendations.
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

// Reader is whom to deal to.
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
	for range maxRivals {
		stored, known := s.cache.Record(ctx, key)
		if !known {
			return s.dealInOrder(ctx, r, after, size)
		}
		h := decodeHand(stored)
		if earlier := h.pageAfter(after); earlier != nil {
			page, err = r.stillFit(ctx, earlier)
			return page[:min(size, len(page))], len(page) > size || h.Queue[0] != 0, err
		}
		if page, err = s.deal(ctx, r, h, after, size); err != nil {
			return nil, false, err
		}
		// A store that fails here forgets the page, as one that is lost does.
		if swapped, failure := s.cache.Swap(ctx, key, stored, h.encode(), memory); swapped || failure != nil {
			return page, h.Queue[0] != 0, nil //nolint:nilerr // See above.
		}
	}
	return nil, false, fault.New(fault.Unavailable, "Too many requests for recommendations ran at once. Try again.")
}

func (s *Service) deal(ctx context.Context, r Reader, h *hand, after id.ID, size int) ([]id.ID, error) {
	queue, err := r.stillFit(ctx, unpadded(h.Queue[:]))
	if err == nil && len(queue) <= size {
		var fresh []id.ID
		fresh, err = s.choose(ctx, r, size+queueLength-len(queue), func(p id.ID) bool { return h.mayHaveServed(p) || slices.Contains(queue, p) })
		queue = append(queue, fresh...)
	}
	page := queue[:min(size, len(queue))]
	h.serve(after, page, queue[len(page):])
	return page, err
}

// dealInOrder does without a record: the newest first, so that a walk still has no repeats.
func (s *Service) dealInOrder(ctx context.Context, r Reader, after id.ID, size int) (page []id.ID, more bool, err error) {
	found, err := s.candidates(ctx, r, cmp.Or(after, id.Max), size+1, func(id.ID) bool { return false })
	return idsOf(found[:min(size, len(found))]), len(found) > size, err
}

func (r Reader) stillFit(ctx context.Context, posts []id.ID) ([]id.ID, error) {
	kept, err := r.Keep(ctx, slice.Map(posts, func(p id.ID) model.Entry { return model.Entry{Item: p} }))
	return idsOf(kept), err
}

func idsOf(posts []*model.Post) []id.ID {
	return slice.Map(posts, func(p *model.Post) id.ID { return p.ID })
}

// Erase is a step of an erasure. It drops the user's record.
func (s *Service) Erase(ctx context.Context, of, _ id.ID) (id.ID, error) {
	return 0, s.cache.DeliverSoon(ctx, of.Slot(), cache.Stale(cache.Recommended.Of(of)))
}
