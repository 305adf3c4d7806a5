// Package presence knows who has a socket or a stream open on any server. Each server
// gives its word for its own users and keeps renewing it, so a user is online while any
// of their devices is, and goes offline by themselves when their server dies.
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
	// Term is how long a server's word holds, and so how long a dead one's users seem online.
	Term = 30 * time.Second
	// beatInterval is how soon a server notices that another has gone, or that the store has lost its word.
	beatInterval  = time.Second
	usersPerBatch = 250
	// roster stands for a user who is connected to every server.
	roster id.ID = 0
)

// Service is one server's part.
type Service struct {
	cache     *cache.Cache
	hub       *pubsub.Hub
	relations *relation.Service
	now       func() time.Time
	server    id.ID
	// reports runs one batch at a time, so that the store hears the latest of each user last.
	reports *batch.Group[struct{}, []id.ID]

	mu          sync.Mutex
	connections map[id.ID]int
	// until is when this server's word lapses. It is the same for its users and the roster.
	until time.Time
	// untold has the users whose last report failed.
	untold map[id.ID]bool
}

// New returns the service.
func New(c *cache.Cache, hub *pubsub.Hub, relations *relation.Service, now func() time.Time) *Service {
	s := &Service{
		cache: c, hub: hub, relations: relations, now: now, server: id.ID(rand.Int64()), //nolint:gosec // It only has to differ.
		connections: map[id.ID]int{}, untold: map[id.ID]bool{}, until: now().Add(Term),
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
	if left == max(by, 0) {
		s.tell(context.Background(), user)
	}
}

// tell reports a user's coming or leaving, and wakes their friends' subscriptions.
func (s *Service) tell(ctx context.Context, user id.ID) {
	err := s.reports.Do(ctx, struct{}{}, []id.ID{user})
	if err == nil {
		err = s.wakeFriends(ctx, user)
	}
	if err != nil {
		s.putOff(user)
	}
}

func (s *Service) putOff(user id.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.untold[user] = true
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

func (s *Service) report(ctx context.Context, users []id.ID) error {
	var here, gone []id.ID
	s.mu.Lock()
	for _, user := range users {
		if s.connections[user] > 0 || user == roster {
			here = append(here, user)
		} else {
			gone = append(gone, user)
		}
	}
	now, until := s.now(), s.until
	s.mu.Unlock()
	if !s.cache.Snapshot().Trusted() {
		return errStoreAway // Or each socket would wait for it.
	}
	return errors.Join(s.cache.Attend(ctx, here, s.server, now, until), s.cache.Attend(ctx, gone, s.server, now, now))
}

var errStoreAway = errors.New("the store is out of reach")
