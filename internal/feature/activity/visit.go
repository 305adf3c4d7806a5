package activity

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/visit"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// A user may reach several servers in one day. So each server tries to insert a row for the visit, and only the one
// that succeeds counts it.

const (
	recentBits      = 18
	visitsPerInsert = 1000
)

type visitor struct {
	user id.ID
	on   day
}

// Seen counts the user among the day's active users. It is called for every request, and mostly takes no lock.
func (s *Service) Seen(user id.ID, at time.Time) {
	const scatter = 0x1E3779B97F4A7C15 // An odd multiplier, which mixes an id's bits into the high ones.
	v := visitor{user, dayOf(at)}
	mark, place := int64(user)+int64(v.on), &s.recent[(user*scatter&id.Max)>>(63-recentBits)]
	if place.Load() != mark {
		place.Store(mark)
		s.await(v)
	}
}

func (s *Service) await(visitors ...visitor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, v := range visitors {
		s.visitors[v] = struct{}{}
	}
}

// countVisitors stores the visits, and adds the new ones to the totals in memory.
func (s *Service) countVisitors(ctx context.Context) (err error) {
	s.mu.Lock()
	waiting := s.visitors
	s.visitors = map[visitor]struct{}{}
	s.mu.Unlock()

	type group struct {
		lane shard.Lane
		on   day
	}
	groups := map[group][]visitor{}
	for v := range waiting {
		in := group{s.shards.Lane(v.user.Slot()), v.on}
		groups[in] = append(groups[in], v)
	}
	for in, visitors := range groups {
		for chunk := range slices.Chunk(visitors, visitsPerInsert) {
			added, insertErr := shard.CreateMissing(ctx, s.shards.For(chunk[0].user.Slot()), slice.Map(chunk, s.rowOf))
			if insertErr != nil {
				s.await(chunk...)
				err = errors.Join(err, insertErr)
			} else if added > 0 {
				s.add(in.on, model.Totals{model.ActiveUsers: added})
			}
		}
	}
	return err
}

func (s *Service) rowOf(v visitor) *ent.Visit {
	hash := id.Read(s.visitKey.Sum(id.Pack([]id.ID{v.user, id.ID(v.on)}))) & id.Max
	return &ent.Visit{ID: hash.InSlot(v.user.Slot()), Slot: v.user.Slot(), Day: int64(v.on)}
}

// trim keeps yesterday's visits, since a server may still be adding to them.
func (s *Service) trim(ctx context.Context) error {
	return s.shards.Trim(ctx, visit.Table, visit.FieldDay, int64(dayOf(s.shards.Now())-1))
}
