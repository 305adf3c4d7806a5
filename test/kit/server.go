package kit

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/app"
)

// Server is one running server of a world.
type Server struct {
	// App is nil while the server is stopped.
	App *app.App
	URL string

	world  *World
	client *http.Client
	stop   func()
	cutOff atomic.Bool
	// expectsErrors lets the server log an error without failing the test.
	expectsErrors atomic.Bool

	mu       sync.Mutex
	watchers map[*func(Step)]struct{}
}

func (s *Server) start() {
	w := s.world
	options := w.Options
	options.Log = slog.New(slog.NewTextHandler(logWriter{s, w.t}, nil))
	options.Observe = s.observe
	options.ShareStore = func(own cache.Store) cache.Store {
		if w.memory == nil {
			return &watchedStore{Store: own, server: s, owned: true}
		}
		w.must(own.Close())
		return &watchedStore{Store: w.memory, server: s}
	}
	ctx, cancel := context.WithCancel(context.Background())
	kith, err := app.Open(ctx, options)
	w.must(err)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	w.must(err)

	ready, stopped := make(chan struct{}), make(chan error, 1)
	go func() { stopped <- kith.Serve(ctx, listener, w.serve, func() { close(ready) }) }()
	select {
	case <-ready:
	case err := <-stopped:
		w.must(err)
	}
	s.App, s.URL = kith, "http://"+listener.Addr().String()
	s.client = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}, Timeout: waitTimeout}
	s.stop = func() {
		s.client.CloseIdleConnections()
		cancel()
		w.must(<-stopped)
		w.must(kith.Close())
	}
}

// Stop stops the server gracefully.
func (s *Server) Stop() {
	if s.App != nil {
		s.stop()
		// Package testing keeps a finished test's clean-ups, and with them this server, until the run ends.
		s.App, s.stop = nil, nil
	}
}

// Restart stops the server and starts a new one. The options also apply to every later start of
// either server.
func (s *Server) Restart(options ...Option) {
	s.Stop()
	for _, option := range options {
		option(&s.world.Options, &s.world.serve)
	}
	s.start()
}

// UnderOneLease renews the server's lease on the cache and runs act. It reports whether act
// finished soon enough for the lease to be valid throughout. Without a valid lease, a server reads
// from the database instead.
func (s *Server) UnderOneLease(act func()) bool {
	asked := time.Now()
	s.world.must(s.App.Cache.Renew(s.world.t.Context()))
	act()
	// A background renewal that began slightly earlier may have replaced this lease with one that
	// ends sooner, so leave a margin.
	return time.Since(asked) < time.Second/2
}

// ExpectErrors lets the server log errors, which otherwise fail the test.
func (s *Server) ExpectErrors() { s.expectsErrors.Store(true) }

var loggedCode = regexp.MustCompile(`phone=(\+\d+) code=(\d{6})\b`)

type logWriter struct {
	server *Server
	t      testing.TB
}

func (l logWriter) Write(line []byte) (int, error) {
	text := strings.TrimSpace(string(line))
	if sent := loggedCode.FindStringSubmatch(text); sent != nil {
		l.server.world.sentCodes.add(sent[1], sent[2])
		return len(line), nil
	}
	if strings.Contains(text, "level=ERROR") && !l.server.expectsErrors.Load() || strings.Contains(text, "kith_") {
		l.t.Errorf("the server logged an error or a token: %s", text)
	} else {
		l.t.Log(text)
	}
	return len(line), nil
}
