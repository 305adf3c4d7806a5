// Package httpapi owns Kith's routes and transports: GraphQL by POST, GET,
// WebSocket and server-sent events, and the health checks.
//
// Every operation, on every transport, passes the same size limits, carries a
// caller.Caller in its context, and answers with the same errors. GET never
// mutates. No peer can hold a connection without making progress. Tokens are
// checked here only for connections that stay open, and to share capacity; an
// extension does the rest.
package httpapi

import (
	"context"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/api/socket"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fairshare"
)

const readyTimeout = 2 * time.Second

// Server is the http.Handler of /graphql, /healthz and /readyz, and hands
// every other path to Config.Pages.
type Server struct {
	config  Config
	runner  *operation.Runner
	hub     *socket.Hub
	graphql http.Handler
	buffers buffers
	bodies  *fairshare.Intake

	// A server that is told to stop is draining, then closing, and then stopping.
	draining, closing atomic.Bool
	// endStreams ends the sockets and event streams, which is the last of those steps.
	endStreams context.CancelFunc
	// connections counts HTTP connections and WebSockets. http.Server stops tracking a connection once it is
	// upgraded.
	connections sync.WaitGroup
}

// New returns a server. It panics if an extension rejects the schema.
func New(config Config) *Server {
	config = config.withDefaults()
	origins := newOrigins(config.AllowedOrigins)
	s := &Server{
		config: config,
		runner: operation.NewRunner(operation.Config{
			Schema:      config.Schema,
			Extensions:  config.Extensions,
			Policy:      config.Policy,
			Identify:    config.Identify,
			Timeout:     config.Timeouts.Operation,
			MaxInFlight: config.MaxInFlight,
			Watch:       config.Watch,
			Log:         config.Log,
		}),
		bodies: fairshare.NewIntake(config.Timeouts.Read),
	}
	var serving context.Context
	serving, s.endStreams = context.WithCancel(context.Background())
	s.hub = socket.NewHub(socket.Config{
		Runner:         s.runner,
		SignIn:         config.SignIn,
		AllowOrigin:    origins.allowSocket,
		Serving:        serving,
		InitTimeout:    config.Timeouts.Init,
		WriteTimeout:   config.Timeouts.Write,
		PingInterval:   config.Timeouts.Ping,
		SilenceTimeout: config.Timeouts.Silence,
	})
	s.graphql = origins.guard(http.HandlerFunc(s.serveGraphQL))
	return s
}

// Connections counts the open sockets and event streams.
func (s *Server) Connections() (sockets, streams int) { return s.hub.Open() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.closing.Load() {
		w.Header().Set("Connection", "close")
	}
	if s.config.HealthOnly && r.URL.Path != "/healthz" && r.URL.Path != "/readyz" {
		http.Error(w, "This is a worker, which serves only /healthz and /readyz.", http.StatusNotFound)
		return
	}
	switch r.URL.Path {
	case "/graphql":
		s.graphql.ServeHTTP(w, r)
	case "/healthz":
		_, _ = io.WriteString(w, "ok\n")
	case "/readyz":
		s.serveReady(w, r)
	default:
		s.config.Pages.ServeHTTP(w, r.WithContext(caller.With(r.Context(), s.callerOf(r))))
	}
}

// serveReady logs the cause of a failure and does not send it, because it may contain a store's address. With
// ?partial, a server is ready in spite of such a failure as long as it can answer from its cache.
func (s *Server) serveReady(w http.ResponseWriter, r *http.Request) {
	if s.draining.Load() {
		http.Error(w, "stopping", http.StatusServiceUnavailable)
		return
	}
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	err, lacking := s.config.Ready(ctx), s.config.Lacks()
	if err != nil && lacking == "" && r.URL.Query().Has("partial") {
		err, lacking = nil, "a shard"
	}
	if err != nil {
		s.config.Log.Warn("not ready", "error", err)
		http.Error(w, "not ready", http.StatusServiceUnavailable)
		return
	}
	answer := "ok"
	if lacking != "" {
		answer += ", without " + lacking
	}
	_, _ = io.WriteString(w, answer+"\n")
}
