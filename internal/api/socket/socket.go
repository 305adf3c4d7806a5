package socket

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/base/caller"
)

// closeTimeout is how long a peer has to receive a close frame, and then again to answer it. The server waits
// for the answer because closing with unread bytes resets the connection, which may lose the frame.
const closeTimeout = time.Second

// socket is one WebSocket. One goroutine reads it, and one runs each operation. All else that it
// waits for is a callback, since the stacks of goroutines are most of its memory.
type socket struct {
	hub      *Hub
	conn     *websocket.Conn
	protocol protocol
	// end closes the socket. The first cause is what the peer is told.
	end context.CancelCauseFunc

	client   caller.Caller // used only by the reading goroutine
	accepted bool          // likewise
	// initDeadline ends the socket unless it is stopped in time.
	initDeadline *time.Timer

	writing sync.Mutex
	backlog atomic.Int64 // bytes of events that wait to be written

	operations operations
	workers    sync.WaitGroup
}

// ServeSocket upgrades the request and returns, which frees all that net/http holds
// for it. The socket counts in running until it is closed and its operations have stopped.
func (h *Hub) ServeSocket(w http.ResponseWriter, r *http.Request, client caller.Caller, running *sync.WaitGroup) {
	running.Add(1) // Add before the upgrade, when the connection stops being counted as HTTP.
	defer running.Done()
	conn, err := h.upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered.
	}
	ctx, end := context.WithCancelCause(context.Background())
	s := &socket{
		hub:        h,
		conn:       conn,
		protocol:   protocolNamed(conn.Subprotocol()),
		end:        end,
		client:     client,
		operations: newOperations(),
	}
	if conn.Subprotocol() == "" && len(websocket.Subprotocols(r)) > 0 {
		end(closeReason{closeBadProtocol, "Use the subprotocol " + modernName + " or " + legacyName + "."})
	}
	running.Go(func() { s.serve(ctx) })
}

func (s *socket) serve(ctx context.Context) {
	s.hub.openSockets.Add(1)
	defer s.hub.openSockets.Add(-1)
	config := &s.hub.config
	s.initDeadline = time.AfterFunc(config.InitTimeout, s.ender(closeInitTimeout, "The connection was not initialised in time. Send connection_init first."))
	defer s.initDeadline.Stop()
	defer context.AfterFunc(config.Serving, s.ender(websocket.CloseGoingAway, "The server is stopping. Connect again."))()
	hungUp, closed := make(chan struct{}), make(chan struct{})
	context.AfterFunc(ctx, func() {
		defer close(closed)
		s.close(context.Cause(ctx), hungUp)
	})
	s.end(s.read(ctx))
	close(hungUp)
	<-closed
	s.workers.Wait()
}

// ender returns a function that ends the socket. That never writes, so a slow peer cannot delay it.
func (s *socket) ender(code int, text string) func() {
	return func() { s.end(closeReason{code, text}) }
}

// close sends a close frame if the cause is a closeReason, waits briefly for the peer's answer, and closes the
// connection.
func (s *socket) close(cause error, hungUp <-chan struct{}) {
	defer func() { _ = s.conn.Close() }()
	reason, ok := errors.AsType[closeReason](cause)
	if !ok || s.conn.WriteControl(websocket.CloseMessage, reason.frame(), time.Now().Add(closeTimeout)) != nil {
		return
	}
	select {
	case <-hungUp:
	case <-time.After(closeTimeout):
	}
}
