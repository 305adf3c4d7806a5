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
	// SignIn checks a token. It returns its user and a channel that is closed
	// when the login ends, and keeps watching until ctx is done.
	SignIn      func(ctx context.Context, token string) (user int64, ended <-chan struct{}, err error)
	AllowOrigin func(*http.Request) bool
	// Stopping is closed to end every connection.
	Stopping <-chan struct{}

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

// login holds the channels whose closing ends a signed-in connection. An anonymous connection has the zero
// value, whose nil channels never fire.
type login struct {
	ended   <-chan struct{}
	evicted <-chan struct{}
}

// signIn checks a token, and counts the connection against its user's limit until ctx ends.
func (h *Hub) signIn(ctx context.Context, token string, limit *connectionLimit) (login, error) {
	if token == "" && caller.From(ctx).ActAs == "" {
		return login{}, nil
	}
	user, ended, err := h.config.SignIn(ctx, token)
	if err != nil {
		return login{}, err
	}
	return login{ended: ended, evicted: limit.join(ctx, user)}, nil
}
