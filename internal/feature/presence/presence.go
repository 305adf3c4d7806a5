// Package presence knows who has a socket or a stream open on any server. Each server writes an expiring
// entry to the cache's store for each of its users, and keeps renewing it. So a user is online while any of
// their devices is connected, and goes offline automatically when their server dies.
package presence

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/batch"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/store/pubsub"
)

const (
	// Term is how long an entry lasts without renewal, and so how long a dead server's users appear online.
	Term = 30 * time.Second
	// beatInterval is how soon a server notices that another has gone, or that the store has lost its
	// entries.
	beatInterval  = time.Second
	usersPerBatch = 250
	// allServers is a pseudo-user who is connected to every server, so its entries list the servers that are
	// alive.
	allServers id.ID = 0
)

// Service tracks the users who are connected to this server.
type Service struct {
	cache     *cache.Cache
	hub       *pubsub.Hub
	relations *relation.Service
	now       func() time.Time
	server    id.ID
	// reports writes one batch at a time, so that a user's older state never overwrites a newer one.
	reports *batch.Group[struct{}, []id.ID]

	mu          sync.Mutex
	connections map[id.ID]int
	// until is when this server's entries expire, both for its users and for allServers.
	until time.Time
	// unannounced holds the users whose last announcement failed or was postponed. The next beat retries
	// them.
	unannounced map[id.ID]bool
}

// New returns the service.
func New(c *cache.Cache, hub *pubsub.Hub, relations *relation.Service, now func() time.Time) *Service {
	s := &Service{
		cache: c, hub: hub, relations: relations, now: now, server: id.ID(rand.Int64()), //nolint:gosec // The id only has to differ from other servers'.
		connections: map[id.ID]int{}, unannounced: map[id.ID]bool{}, until: now().Add(Term),
	}
	s.reports = batch.New(usersPerBatch, func(ctx context.Context, _ struct{}, users [][]id.ID) error {
		return s.report(ctx, slices.Concat(users...))
	})
	return s
}

// Online reports for each user whether they are online. known is false while the store is out of reach.
func (s *Service) Online(ctx context.Context, users []id.ID) (online []bool, known bool) {
	servers, known := s.cache.Attending(ctx, users, s.now())
	for _, connectedTo := range servers {
		online = append(online, len(connectedTo) > 0)
	}
	return online, known
}

// Connect counts one of the user's connections until the context ends.
func (s *Service) Connect(ctx context.Context, user id.ID) {
	s.count(user, 1)
	context.AfterFunc(ctx, func() { s.count(user, -1) })
}

func (s *Service) count(user id.ID, by int) {
	s.mu.Lock()
	s.connections[user] += by
	left := s.connections[user]
	if left == 0 {
		delete(s.connections, user)
	}
	s.mu.Unlock()
	// Only the first connection and the end of the last one change whether the user is online here.
	if left == max(by, 0) {
		s.announce(context.Background(), user)
	}
}

// announce stores whether a user is connected to this server, and wakes their friends' subscriptions.
func (s *Service) announce(ctx context.Context, user id.ID) {
	err := s.reports.Do(ctx, struct{}{}, []id.ID{user})
	if err == nil {
		err = s.wakeFriends(ctx, user)
	}
	if err != nil {
		s.retryLater(user)
	}
}

func (s *Service) retryLater(user id.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unannounced[user] = true
}

func (s *Service) wakeFriends(ctx context.Context, user id.ID) error {
	circle, err := s.relations.Circles.One(ctx, s.cache.Snapshot(), user)
	if err != nil {
		return err
	}
	var signals cache.Change
	for _, friend := range circle.Friends() {
		signals = append(signals, cache.Signal{Key: cache.Presence.Of(friend), Subject: user})
	}
	return s.cache.Announce(ctx, signals)
}

// report writes each user's current state to the store. It removes an entry by making it expire at once.
func (s *Service) report(ctx context.Context, users []id.ID) error {
	var here, gone []id.ID
	s.mu.Lock()
	for _, user := range users {
		if s.connections[user] > 0 || user == allServers {
			here = append(here, user)
		} else {
			gone = append(gone, user)
		}
	}
	now, until := s.now(), s.until
	s.mu.Unlock()
	if !s.cache.Snapshot().Trusted() {
		return errStoreUnreachable // Fail at once, so that sockets do not each wait for the store.
	}
	return errors.Join(s.cache.Attend(ctx, here, s.server, now, until), s.cache.Attend(ctx, gone, s.server, now, now))
}

var errStoreUnreachable = errors.New("the store is out of reach")
