package live

import (
	"context"
	"io"
	"sync"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/caller"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/httpapi/operation"
)

const (
	maxOperations = 100
	// maxAnswering bounds the queries and mutations of a socket that run or
	// hold an unsent answer. The others wait, which costs next to nothing.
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

// vacancy reports whether the id is in use, and whether the socket is full.
func (o *operations) vacancy(id operationID) (taken, full bool) {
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

// subscribe starts an operation of any kind. It is prepared here, in the
// reader, so that one socket parses one query at a time.
func (s *socket) subscribe(ctx context.Context, received message) error {
	taken, full := s.operations.vacancy(received.ID)
	switch {
	case !s.accepted:
		return closure{closeUnauthorized, "Send connection_init first."}
	case received.ID == "":
		return closure{closeBadRequest, "An operation needs a short string as its id."}
	case taken:
		return closure{closeDuplicateID, "Subscriber for " + string(received.ID) + " already exists."}
	}
	prepared, refusal := s.prepare(received, full)
	if refusal != nil {
		s.send(ctx, failure(received.ID, refusal))
		return nil
	}
	if !acquire(ctx, s.operations.running) {
		return nil
	}
	ctx, cancel := context.WithCancel(s.withClient(ctx))
	started := &task{id: received.ID, cancel: cancel}
	s.operations.add(started)
	s.workers.Go(func() {
		defer func() { <-s.operations.running }()
		defer cancel()
		s.run(ctx, started, prepared)
	})
	return nil
}

func (s *socket) prepare(received message, full bool) (*operation.Operation, *graphql.Response) {
	runner := s.hub.config.Runner
	if full {
		return nil, runner.Refuse(fault.TooMuch("", maxOperations, "The socket already has %d operations. End one first.", maxOperations))
	}
	request, err := operation.FromJSON(received.Payload)
	if err != nil {
		return nil, runner.Refuse(err)
	}
	return runner.Prepare(request)
}

// run sends an operation's responses and then the message that ends it.
func (s *socket) run(ctx context.Context, t *task, prepared *operation.Operation) {
	subscription := prepared.Kind() == ast.Subscription
	if !subscription {
		if !acquire(ctx, s.operations.answering) {
			return
		}
		defer func() { <-s.operations.answering }()
	}
	last := completion(t.id)
	for response := range prepared.Responses(ctx) {
		switch {
		case len(response.Data) == 0:
			last = failure(t.id, response)
		case subscription:
			s.sendEvent(ctx, envelope(s.protocol.next, t.id, operation.Encode(response)))
		default:
			s.send(ctx, envelope(s.protocol.next, t.id, operation.Encode(response)))
		}
	}
	// The client may use the id again as soon as it reads the last message.
	s.operations.release(t)
	s.send(ctx, last)
}

func failure(id operationID, refusal *graphql.Response) io.WriterTo {
	return envelope("error", id, operation.EncodeErrors(refusal))
}

func (s *socket) withClient(ctx context.Context) context.Context {
	return caller.With(ctx, s.client)
}
