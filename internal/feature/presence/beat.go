package presence

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
)

// Run renews this server's presence entries and watches the other servers, until the context ends.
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

// beat is one heartbeat. It renews this server's entries if they are due or lost, and retries failed
// announcements. It takes the servers that were alive at the previous beat, and returns those that are alive.
func (s *Service) beat(ctx context.Context, before []id.ID) []id.ID {
	found, known := s.cache.Attending(ctx, []id.ID{allServers}, s.now())
	if !known {
		return before
	}
	alive := slices.Sorted(slices.Values(found[0]))
	s.mu.Lock()
	due, unannounced := s.until.Sub(s.now()) < Term*2/3, s.unannounced
	s.unannounced = map[id.ID]bool{}
	s.mu.Unlock()
	if due || !slices.Contains(alive, s.server) {
		s.renew(ctx)
	}
	start := time.Now()
	for user := range unannounced {
		if time.Since(start) < beatInterval/2 {
			s.announce(ctx, user)
		} else {
			s.retryLater(user) // The next renewal must not wait for a backlog.
		}
	}
	if !slices.Equal(alive, before) {
		// When a server dies or comes back, no signal is sent for each of its users. So make the
		// subscriptions on this server check again.
		s.hub.Dispatch(cache.Change{{Key: cache.Presence.Of(allServers), Subject: s.server}})
	}
	return alive
}

// renew extends the entries of this server's users by Term. It writes the entry for allServers last, so that
// whoever finds this server alive finds its users too. If it fails, that entry expires and a later beat tries
// again.
func (s *Service) renew(ctx context.Context) {
	s.mu.Lock()
	s.until = s.now().Add(Term)
	users := slices.Collect(maps.Keys(s.connections))
	s.mu.Unlock()
	for chunk := range slices.Chunk(append(users, allServers), usersPerBatch) {
		if err := s.reports.Do(ctx, struct{}{}, chunk); err != nil {
			return
		}
	}
}
