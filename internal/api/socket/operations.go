package socket

import (
	"context"
	"sync"
)

const (
	maxOperations = 100
	// maxAnswering bounds a socket's queries and mutations that are running or have an unsent response. The
	// others wait, which costs almost nothing.
	maxAnswering = 4
)

// operations holds the operations under way on one socket.
type operations struct {
	answering chan struct{}

	mu   sync.Mutex
	byID map[operationID]*task
	// running also counts operations that are stopped but have not returned yet.
	running chan struct{}
}

type task struct {
	id     operationID
	cancel context.CancelFunc
}

func newOperations() operations {
	return operations{
		answering: make(chan struct{}, maxAnswering),
		byID:      map[operationID]*task{},
		running:   make(chan struct{}, 2*maxOperations),
	}
}

// check reports whether the id is in use, and whether the socket is full.
func (o *operations) check(id operationID) (taken, full bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.byID[id] != nil, len(o.byID) >= maxOperations
}

func (o *operations) add(t *task) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.byID[t.id] = t
}

// release frees the task's id, unless a newer task has it by now.
func (o *operations) release(t *task) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.byID[t.id] == t {
		delete(o.byID, t.id)
	}
}

// stop cancels an operation, and reports whether there was one.
func (o *operations) stop(id operationID) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	t := o.byID[id]
	if t != nil {
		t.cancel()
		delete(o.byID, id)
	}
	return t != nil
}

// acquire takes a place in a semaphore, unless ctx ends first.
func acquire(ctx context.Context, semaphore chan<- struct{}) bool {
	select {
	case semaphore <- struct{}{}:
		return true
	case <-ctx.Done():
		return false
	}
}
