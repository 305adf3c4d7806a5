package presence

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
)

// Run renews this server's word and watches the other servers, until the context ends.
func (s *Service) Run(ctx context.Context) {
	var others []id.ID
	for tick := time.Tick(beatInterval); ; {
		others = s.beat(ctx, others)
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
	}
}

// beat returns the servers that are alive.
func (s *Service) beat(ctx context.Context, before []id.ID) []id.ID {
	found, known := s.cache.Attending(ctx, []id.ID{roster}, s.now())
	if !known {
		return before
	}
	alive := slices.Sorted(slices.Values(found[0]))
	s.mu.Lock()
	due, untold := s.until.Sub(s.now()) < Term*2/3, s.untold
	s.untold = map[id.ID]bool{}
	s.mu.Unlock()
	if due || !slices.Contains(alive, s.server) {
		s.renew(ctx)
	}
	start := time.Now()
	for user := range untold {
		if time.Since(start) < beatInterval/2 {
			s.tell(ctx, user)
		} else {
			s.putOff(user) // The next renewal must not wait for a backlog.
		}
	}
	if !slices.Equal(alive, before) {
		// Nobody announces the users of a server that has died, or has just been heard again.
		s.hub.Dispatch(cache.Change{{Key: cache.Presence.Of(roster), Subject: s.server}})
	}
	return alive
}

// renew writes the roster last, so that whoever finds this server on it finds its users
// too. Should it fail, the roster lapses and a later beat tries again.
func (s *Service) renew(ctx context.Context) {
	s.mu.Lock()
	s.until = s.now().Add(Term)
	users := slices.Collect(maps.Keys(s.connections))
	s.mu.Unlock()
	for chunk := range slices.Chunk(append(users, roster), usersPerBatch) {
		if s.reports.Do(ctx, struct{}{}, chunk) != nil {
			return
		}
	}
}
