package feed

import (
	"context"
	"sync"

	"github.com/kith/kith/internal/base/id"
)

// subscribers are the users who have a subscription to their feed on this server.
type subscribers struct {
	mu   sync.Mutex
	open map[id.ID]int
	// moved is true for those who have come since takeMoved, and false for those who have gone.
	moved map[id.ID]bool
}

// Subscribe has the posts of pulled authors relayed to the reader until the context ends.
func (s *Service) Subscribe(ctx context.Context, reader id.ID) {
	s.subscribers.count(reader, 1)
	context.AfterFunc(ctx, func() { s.subscribers.count(reader, -1) })
}

func (s *subscribers) count(reader id.ID, by int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	wasHere := s.open[reader] > 0
	s.open[reader] += by
	isHere := s.open[reader] > 0
	if !isHere {
		delete(s.open, reader)
	}
	if isHere == wasHere {
		return
	}
	if _, undoes := s.moved[reader]; undoes {
		delete(s.moved, reader)
	} else {
		s.moved[reader] = isHere
	}
}

func (s *subscribers) takeMoved() (came, went []id.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for reader, isHere := range s.moved {
		if isHere {
			came = append(came, reader)
		} else {
			went = append(went, reader)
		}
	}
	s.moved = map[id.ID]bool{}
	return came, went
}

func (s *subscribers) each(do func(reader id.ID)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for reader := range s.open {
		do(reader)
	}
}
