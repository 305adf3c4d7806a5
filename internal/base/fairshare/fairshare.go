// Package fairshare gives out a fixed number of places, of which no one client can hold all.
package fairshare

import "sync"

// Places are given out in order of arrival, among those whose client is within its share.
type Places[Client comparable] struct {
	all  chan struct{}
	each int

	mu     sync.Mutex
	shares map[Client]*share
}

type share struct {
	places chan struct{}
	// users hold a place or wait for one.
	users int
}

// New returns all the places, of which a client may hold each.
func New[Client comparable](all, each int) *Places[Client] {
	return &Places[Client]{all: make(chan struct{}, all), each: each, shares: map[Client]*share{}}
}

// Take waits for a place until giveUp is closed, and reports whether it got one. A free
// place is always taken.
func (p *Places[Client]) Take(client Client, giveUp <-chan struct{}) bool {
	if own := p.share(client, 1); put(own, giveUp) {
		if put(p.all, giveUp) {
			return true
		}
		<-own
	}
	p.share(client, -1)
	return false
}

var atOnce = func() chan struct{} {
	closed := make(chan struct{})
	close(closed)
	return closed
}()

// TryTake is Take without the wait.
func (p *Places[Client]) TryTake(client Client) bool { return p.Take(client, atOnce) }

// Claims counts the places that the client holds or waits for.
func (p *Places[Client]) Claims(client Client) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.shares[client]; s != nil {
		return s.users
	}
	return 0
}

// Release gives back a place that the client holds.
func (p *Places[Client]) Release(client Client) {
	<-p.all
	<-p.share(client, -1)
}

// share counts users in or out of a client's places.
func (p *Places[Client]) share(of Client, users int) chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.shares[of]
	if s == nil {
		s = &share{places: make(chan struct{}, p.each)}
		p.shares[of] = s
	}
	s.users += users
	if s.users == 0 {
		delete(p.shares, of)
	}
	return s.places
}

func put(places chan<- struct{}, giveUp <-chan struct{}) bool {
	select {
	case places <- struct{}{}:
		return true
	default:
	}
	select {
	case places <- struct{}{}:
		return true
	case <-giveUp:
		return false
	}
}
