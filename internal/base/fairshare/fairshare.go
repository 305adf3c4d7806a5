// Package fairshare limits concurrent work, both in total and for each client, so that one client cannot
// use all of the capacity.
package fairshare

import "sync"

// Places is a semaphore with a limit for each client. A place is one permit. Places are given out in order
// of arrival, among the callers whose client is under its limit.
type Places[Client comparable] struct {
	all  chan struct{}
	each int

	mu     sync.Mutex
	shares map[Client]*share
}

type share struct {
	places chan struct{}
	// users counts the callers that hold a place or wait for one.
	users int
}

// New returns a semaphore with all places in total, of which one client may hold at most each.
func New[Client comparable](all, each int) *Places[Client] {
	return &Places[Client]{all: make(chan struct{}, all), each: each, shares: map[Client]*share{}}
}

// Take waits for a place until giveUp is closed, and reports whether it got one. If a place is free, Take
// takes it even if giveUp is closed already.
func (p *Places[Client]) Take(client Client, giveUp <-chan struct{}) bool {
	own := p.addUsers(client, 1)
	withinShare := acquire(own, giveUp)
	if withinShare {
		taken := acquire(p.all, giveUp)
		if taken {
			return true
		}
		<-own
	}
	p.addUsers(client, -1)
	return false
}

var alreadyClosed = func() chan struct{} {
	closed := make(chan struct{})
	close(closed)
	return closed
}()

// TryTake is Take without the wait.
func (p *Places[Client]) TryTake(client Client) bool { return p.Take(client, alreadyClosed) }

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
	own := p.addUsers(client, -1)
	<-own
}

// addUsers adds to the count of the client's users, and returns the client's own semaphore. It forgets a
// client whose count reaches zero.
func (p *Places[Client]) addUsers(of Client, users int) chan struct{} {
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

func acquire(places chan<- struct{}, giveUp <-chan struct{}) bool {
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
