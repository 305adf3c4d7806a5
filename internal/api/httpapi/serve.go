package httpapi

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/fairshare"
)

// Serve serves on the listener until ctx ends or the listener fails. It then drains,
// closes sockets and streams, gives requests Timeouts.Shutdown to finish, and
// returns when every connection is gone. A Server serves once.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	requests, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	server := s.httpServer(requests)

	stop, failed := context.WithCancel(ctx)
	defer failed()
	var err error
	var accepting sync.WaitGroup
	accepting.Go(func() {
		err = server.Serve(headListener{listener, fairshare.NewIntake(s.config.Timeouts.Header / 2)})
		failed()
	})
	<-stop.Done()

	if ctx.Err() != nil && s.config.Timeouts.Drain > 0 {
		s.drain(listener, &accepting)
	} else {
		s.endStreams()
	}
	grace, cancel := context.WithTimeout(requests, s.config.Timeouts.Shutdown)
	defer cancel()
	if err := server.Shutdown(grace); errors.Is(err, context.DeadlineExceeded) {
		s.config.Log.Warn("stopping with requests unfinished", "waited", s.config.Timeouts.Shutdown)
		abandon()
		_ = server.Close() // It could only fail to close the listener, which Shutdown has closed.
	}
	accepting.Wait()
	s.connections.Wait()
	if errors.Is(err, http.ErrServerClosed) || s.closing.Load() {
		return nil
	}
	return fmt.Errorf("serve on %s: %w", listener.Addr(), err)
}

// drain gives a load balancer time to stop using this server without a failed request. First /readyz fails
// while everything else is still served. Then new connections are refused, which a balancer can safely retry
// elsewhere. Open connections end after their next response, or when the balancer closes them. The server does
// not close idle ones yet: a request might be on its way, and the balancer could not know whether it ran.
func (s *Server) drain(listener net.Listener, accepting *sync.WaitGroup) {
	s.draining.Store(true)
	time.Sleep(s.config.Timeouts.Drain)
	_ = listener.Close()
	accepting.Wait()
	s.closing.Store(true)
	s.endStreams()

	gone := make(chan struct{})
	go func() {
		s.connections.Wait()
		close(gone)
	}()
	select {
	case <-gone:
	case <-time.After(s.config.Timeouts.Drain):
	}
}

func (s *Server) httpServer(requests context.Context) *http.Server {
	timeouts := s.config.Timeouts
	return &http.Server{
		Handler:           s,
		BaseContext:       func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: timeouts.Header,
		ReadTimeout:       timeouts.Read,
		WriteTimeout:      timeouts.Write, // /graphql starts it anew for each write.
		IdleTimeout:       timeouts.Idle,
		MaxHeaderBytes:    querysize.MaxBytes, // A GET request carries its query there.
		ErrorLog:          slog.NewLogLogger(s.config.Log.Handler(), slog.LevelWarn),
		ConnState: func(conn net.Conn, state http.ConnState) {
			if limited, ok := conn.(*headConn); ok {
				limited.onStateChange(state)
			}
			switch state {
			case http.StateNew:
				s.connections.Add(1)
			case http.StateClosed, http.StateHijacked:
				s.connections.Done()
			}
		},
	}
}
