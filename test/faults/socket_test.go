package faults

import (
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

// socket opens a WebSocket and signs in, unless the token is empty.
func (s *server) socket(token string) *websocket.Conn {
	dialer := websocket.Dialer{Subprotocols: []string{"graphql-transport-ws"}}
	conn, _, err := dialer.Dial("ws"+strings.TrimPrefix(s.url, "http")+"/graphql", nil)
	must(s.t, err)
	s.t.Cleanup(func() { _ = conn.Close() })
	if token != "" {
		must(s.t, conn.WriteJSON(kit.Vars{"type": "connection_init", "payload": kit.Vars{"Authorization": "Bearer " + token}}))
		kit.Equal(s.t, "the answer to connection_init", nextMessage(s.t, conn).Get("type").Str, "connection_ack")
	}
	return conn
}

// subscribeMany starts count subscriptions, and returns when they are active.
func subscribeMany(t *testing.T, conn *websocket.Conn, count int, query string) {
	for n := range count {
		must(t, conn.WriteJSON(kit.Vars{"type": "subscribe", "id": strconv.Itoa(n), "payload": kit.Vars{"query": query}}))
	}
	must(t, conn.WriteJSON(kit.Vars{"type": "ping"}))
	kit.Equal(t, "the answer to a ping", nextMessage(t, conn).Get("type").Str, "pong")
}

func nextMessage(t *testing.T, conn *websocket.Conn) gjson.Result {
	err := conn.SetReadDeadline(time.Now().Add(patience))
	_, message, readErr := conn.ReadMessage()
	if err = errors.Join(err, readErr); err != nil {
		t.Error(err)
	}
	return gjson.ParseBytes(message)
}
