package socket

import (
	"bytes"
	"context"
	"errors"
	"io"
	"iter"
	"net/http"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fault"
)

// stream is one operation answered with server-sent events, in the "distinct
// connections" mode of graphql-sse.
type stream struct {
	hub *Hub

	writing sync.Mutex
	w       http.ResponseWriter
}

// ServeStream answers an operation with an event stream. The context carries
// the caller, and ends when they hang up.
func (h *Hub) ServeStream(ctx context.Context, w http.ResponseWriter, prepared *operation.Operation) {
	s := h.openStream(w)
	if prepared.Kind() != ast.Subscription {
		defer prepared.Sent()
		s.finish(prepared.Answer(ctx))
		return
	}
	h.openStreams.Add(1)
	defer h.openStreams.Add(-1)
	ctx, end := context.WithCancelCause(ctx)
	cancel := func() { end(nil) }
	defer cancel()
	err := h.signIn(ctx, caller.From(ctx).Token, h.streams,
		func() { end(fault.New(fault.Unauthenticated, "The login has ended. Log in again.")) },
		func() {
			end(fault.TooMuch("", maxStreamsPerUser, "The user has opened %d newer event streams. Use fewer, or a socket.", maxStreamsPerUser))
		})
	if err == nil {
		err = prepared.Hold(ctx)
	}
	if err != nil {
		s.finish(h.config.Runner.Refuse(err))
		return
	}

	// Nothing is sent before this, so a client that has the headers misses no event.
	responses := prepared.Subscribe(ctx)
	// Not earlier: a stop would then fail the sign-in, and a client that gets an error does not connect again.
	defer context.AfterFunc(h.config.Serving, cancel)()
	var workers sync.WaitGroup
	workers.Go(func() {
		s.ping(ctx)
		cancel()
	})
	completed := s.relay(ctx, responses)
	cancel()
	workers.Wait()

	// Without a complete event the client connects again, as it should when the server stops.
	if reason, refused := errors.AsType[*fault.Error](context.Cause(ctx)); refused {
		s.finish(h.config.Runner.Refuse(reason))
	} else if completed {
		s.complete()
	}
}

// RefuseStream answers with an event stream that holds only the refusal: an
// EventSource cannot read the body of any other answer.
func (h *Hub) RefuseStream(w http.ResponseWriter, refusal *graphql.Response) {
	h.openStream(w).finish(refusal)
}

func (h *Hub) openStream(w http.ResponseWriter) *stream {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // Otherwise nginx holds events back.
	return &stream{hub: h, w: w}
}

// relay sends the responses, and reports whether they ended by themselves.
func (s *stream) relay(ctx context.Context, responses iter.Seq[*graphql.Response]) bool {
	for response := range responses {
		if ctx.Err() != nil || !s.next(response) {
			return false
		}
	}
	return ctx.Err() == nil
}

// ping sends comments until one fails or ctx ends. The first carries the
// headers; the others keep proxies from closing an idle stream.
func (s *stream) ping(ctx context.Context) {
	ticks := time.Tick(s.hub.config.PingInterval)
	for s.send(literal(":\n\n")) {
		select {
		case <-ticks:
		case <-ctx.Done():
			return
		}
	}
}

func (s *stream) finish(last *graphql.Response) {
	s.next(last)
	s.complete()
}

func (s *stream) next(response *graphql.Response) bool {
	// A line break would end the event's data. In JSON it can only be white space.
	if bytes.IndexByte(response.Data, '\n') >= 0 {
		response.Data = bytes.ReplaceAll(response.Data, []byte("\n"), nil)
	}
	return s.send(operation.Encode(response).Between("event: next\ndata: ", "\n\n"))
}

// complete has an empty data line, without which an EventSource drops the event.
func (s *stream) complete() { s.send(literal("event: complete\ndata:\n\n")) }

// send reports whether the peer took the text in time.
func (s *stream) send(text io.WriterTo) bool {
	s.writing.Lock()
	defer s.writing.Unlock()
	control := http.NewResponseController(s.w)
	_ = control.SetWriteDeadline(time.Now().Add(s.hub.config.WriteTimeout)) // On a broken connection the write fails too.
	_, err := text.WriteTo(s.w)
	return err == nil && control.Flush() == nil
}
