// Package socket owns the connections that stay open: WebSockets, in the
// graphql-transport-ws and the older graphql-ws protocol, and event streams.
//
// A connection ends with its login and with the server. Each has a bounded
// number of operations and writes straight to its peer under a deadline, so a
// slow or dead peer costs bounded memory and holds up only its own operations.
package socket

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fairshare"
)

const (
	maxSocketsPerUser = 20
	// An event stream carries one subscription, so a user may have as many streams as one socket has
	// operations.
	maxStreamsPerUser = maxOperations
	// largeMessageWait is how long a large message may wait for its turn to be read. After that its socket is
	// closed.
	largeMessageWait = 5 * time.Second
)

// Config is what a Hub needs. Every field is required.
type Config struct {
	Runner *operation.Runner
	// SignIn checks a token and returns its user. Until ctx is done, it calls ended when the login ends.
	SignIn      func(ctx context.Context, token string, ended func()) (user int64, err error)
	AllowOrigin func(*http.Request) bool
	// Serving is cancelled to end every connection.
	Serving context.Context

	InitTimeout    time.Duration
	WriteTimeout   time.Duration
	PingInterval   time.Duration
	SilenceTimeout time.Duration
}

// Hub serves the open connections of one server.
type Hub struct {
	config   Config
	upgrader websocket.Upgrader
	sockets  *connectionLimit
	streams  *connectionLimit
	messages *fairshare.Intake

	openSockets, openStreams atomic.Int64
}

// NewHub returns a hub without connections.
func NewHub(config Config) *Hub {
	return &Hub{
		config: config,
		upgrader: websocket.Upgrader{
			HandshakeTimeout: config.WriteTimeout,
			Subprotocols:     []string{modernName, legacyName},
			CheckOrigin:      config.AllowOrigin,
			// Most sockets are idle, and then hold no write buffer and a small read buffer.
			ReadBufferSize:  512,
			WriteBufferSize: 16 << 10,
			WriteBufferPool: &sync.Pool{},
		},
		sockets:  newConnectionLimit(maxSocketsPerUser),
		streams:  newConnectionLimit(maxStreamsPerUser),
		messages: fairshare.NewIntake(largeMessageWait),
	}
}

// Open counts the sockets, and the streams of subscriptions.
func (h *Hub) Open() (sockets, streams int) {
	return int(h.openSockets.Load()), int(h.openStreams.Load())
}

// signIn checks a token, and counts the connection against its user's limit until ctx ends. One of the functions is called
// if the connection has to end: because its login has, or to make room for a newer one. They must not block.
func (h *Hub) signIn(ctx context.Context, token string, limit *connectionLimit, loggedOut, evicted func()) error {
	if token == "" && caller.From(ctx).ActAs == "" {
		return nil
	}
	user, err := h.config.SignIn(ctx, token, loggedOut)
	if err == nil {
		limit.join(ctx, user, evicted)
	}
	return err
}
