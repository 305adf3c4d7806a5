package socket

import (
	"context"
	"io"
	"iter"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fault"
)

// subscribe answers the message that starts an operation of any kind.
func (s *socket) subscribe(ctx context.Context, received message) error {
	taken, full := s.operations.check(received.ID)
	switch {
	case !s.accepted:
		return closeReason{closeUnauthorized, "Send connection_init first."}
	case received.ID == "":
		return closeReason{closeBadRequest, "An operation needs a short string as its id."}
	case taken:
		return closeReason{closeDuplicateID, "Subscriber for " + string(received.ID) + " already exists."}
	}
	prepared, refusal := s.prepare(received, full)
	if refusal != nil {
		s.send(ctx, s.protocol.failure(received.ID, refusal))
		return nil
	}
	if acquire(ctx, s.operations.running) {
		s.launch(ctx, received.ID, prepared)
	}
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

// launch runs the operation on its own goroutine. A subscription starts listening before launch returns, and
// so before the socket's next message is read.
func (s *socket) launch(ctx context.Context, id operationID, prepared *operation.Operation) {
	ctx, cancel := context.WithCancel(s.withClient(ctx))
	if err := prepared.Hold(ctx); err != nil {
		s.send(ctx, s.protocol.failure(id, s.hub.config.Runner.Refuse(err)))
		cancel()
		<-s.operations.running
		return
	}
	started := &task{id: id, cancel: cancel}
	s.operations.add(started)
	var events iter.Seq[*graphql.Response]
	if prepared.Kind() == ast.Subscription {
		events = prepared.Subscribe(ctx)
	}
	s.workers.Go(func() {
		defer func() { <-s.operations.running }()
		defer cancel()
		var last io.WriterTo
		if events != nil {
			last = s.relay(ctx, id, events)
		} else {
			last = s.answer(ctx, id, prepared)
		}
		// The client may use the id again as soon as it reads the last message.
		s.operations.release(started)
		s.send(ctx, last)
	})
}

// relay sends a subscription's events, and returns the message that ends it.
func (s *socket) relay(ctx context.Context, id operationID, events iter.Seq[*graphql.Response]) io.WriterTo {
	for event := range events {
		if len(event.Data) == 0 {
			return s.protocol.failure(id, event)
		}
		s.sendEvent(ctx, envelope(s.protocol.next, id, operation.Encode(event)))
	}
	return completion(id)
}

// answer runs a query or a mutation in its turn, and returns the message that ends it.
func (s *socket) answer(ctx context.Context, id operationID, prepared *operation.Operation) io.WriterTo {
	if !acquire(ctx, s.operations.answering) {
		return completion(id)
	}
	defer func() { <-s.operations.answering }()
	defer prepared.Sent()
	response := prepared.Answer(ctx)
	if len(response.Data) == 0 {
		return s.protocol.failure(id, response)
	}
	s.send(ctx, envelope(s.protocol.next, id, operation.Encode(response)))
	return completion(id)
}

// failure builds an error message. Its payload is a list of errors in the modern protocol, and one error in
// the legacy one.
func (p protocol) failure(id operationID, refusal *graphql.Response) io.WriterTo {
	if p.legacy {
		return envelope("error", id, operation.EncodeAsOneError(refusal))
	}
	return envelope("error", id, operation.EncodeErrors(refusal))
}

func (s *socket) withClient(ctx context.Context) context.Context {
	return caller.With(ctx, s.client)
}
