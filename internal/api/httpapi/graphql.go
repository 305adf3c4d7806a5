package httpapi

import (
	"errors"
	"io"
	"net/http"
	"net/netip"
	"os"

	"github.com/99designs/gqlgen/graphql"
	"github.com/gorilla/websocket"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fault"
)

// serveGraphQL follows the GraphQL over HTTP specification.
func (s *Server) serveGraphQL(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet && websocket.IsWebSocketUpgrade(r) {
		s.hub.ServeSocket(w, r, s.callerOf(r), &s.connections)
		return
	}
	ctx := caller.With(s.config.ContinueTrace(r.Context(), r.Header), s.callerOf(r))
	requestID := s.requestIDOf(r)
	w.Header()[requestIDHeader] = []string{requestID}
	format := negotiate(r.Header.Values("Accept"))
	if boundary := multipartBoundary(r); boundary != "" {
		s.serveUpload(ctx, w, r, boundary, format)
		return
	}
	prepared, status, refusal := s.prepare(w, r, caller.From(ctx).Address)
	if prepared != nil {
		prepared.RequestID = requestID
	}
	switch {
	case status != 0:
		s.respond(w, format, status, refusal)
	case refusal != nil && format == eventStream:
		s.hub.RefuseStream(w, refusal)
	case refusal != nil:
		s.respond(w, format, format.status(refusal), refusal)
	case prepared.Kind() == ast.Mutation && r.Method != http.MethodPost:
		w.Header().Set("Allow", http.MethodPost)
		s.respond(w, format, http.StatusMethodNotAllowed, s.runner.Refuse(fault.BadInput("query", "A mutation cannot be sent by GET. Use POST.")))
	case format == eventStream:
		s.hub.ServeStream(ctx, w, prepared)
	case prepared.Kind() == ast.Subscription:
		refusal = s.runner.Refuse(fault.BadInput("query", `A subscription needs a WebSocket, or the header "Accept: text/event-stream".`))
		s.respond(w, format, format.status(refusal), refusal)
	default:
		defer prepared.Sent()
		response := prepared.Answer(ctx)
		s.respond(w, format, format.status(response), response)
	}
}

// prepare returns the request's operation, or the response that refuses it. status is zero unless the request
// is not a well-formed GraphQL request.
func (s *Server) prepare(w http.ResponseWriter, r *http.Request, from netip.Addr) (prepared *operation.Operation, status int, refusal *graphql.Response) {
	body := s.bodies.Input(from, r.Body)
	defer body.Release()
	request, status, err := s.readRequest(w, r, io.NopCloser(body))
	if err != nil {
		return nil, status, s.runner.Refuse(err)
	}
	prepared, refusal = s.runner.Prepare(request)
	return prepared, 0, refusal
}

// readRequest returns the request, or an error and the status that goes with it.
func (s *Server) readRequest(w http.ResponseWriter, r *http.Request, body io.ReadCloser) (request operation.Request, status int, err error) {
	switch r.Method {
	case http.MethodGet:
		w.Header().Set("Cache-Control", "no-store")
		request, err = operation.FromURL(r.URL.RawQuery)
		return request, http.StatusBadRequest, err
	case http.MethodPost:
		return s.readBody(w, r, body)
	default:
		w.Header().Set("Allow", "GET, POST")
		return request, http.StatusMethodNotAllowed, fault.BadInput("", "Send GraphQL requests by POST or GET.")
	}
}

func (s *Server) readBody(w http.ResponseWriter, r *http.Request, from io.ReadCloser) (request operation.Request, status int, err error) {
	// This prevents cross-site request forgery: a page of another origin can post a form or plain text without
	// a CORS preflight, but not JSON.
	if !isJSON(r.Header.Get("Content-Type")) {
		return request, http.StatusUnsupportedMediaType, fault.BadInput("", `Send the body as UTF-8 with the header "Content-Type: application/json".`)
	}
	body := s.buffers.get()
	defer s.buffers.put(body)
	_, err = body.ReadFrom(http.MaxBytesReader(w, from, querysize.MaxBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return request, http.StatusRequestEntityTooLarge, querysize.TooManyBytes()
	}
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return request, http.StatusRequestTimeout, fault.BadInput("", "The request's body did not arrive in time. Send it again.")
	case err != nil:
		return request, http.StatusBadRequest, fault.BadInput("", "The request's body was cut short. Send it again.")
	}
	request, err = operation.FromJSON(body.Bytes())
	return request, http.StatusBadRequest, err
}
