package httpapi_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/base/fault"
)

type dialect struct{ name, subscribe, unsubscribe, next string }

var (
	modern = dialect{"graphql-transport-ws", "subscribe", "complete", "next"}
	legacy = dialect{"graphql-ws", "start", "stop", "data"}
)

func inBothProtocols(t *testing.T, test func(*testing.T, dialect)) {
	for _, d := range []dialect{modern, legacy} {
		t.Run(d.name, func(t *testing.T) { test(t, d) })
	}
}

type socket struct {
	t       *testing.T
	conn    *websocket.Conn
	dialect dialect
}

type frame struct {
	Type, ID string
	Payload  json.RawMessage
}

func (w *world) tryDial(subprotocol string, headers ...string) (*websocket.Conn, error) {
	dialer := websocket.Dialer{Subprotocols: []string{subprotocol}, ReadBufferSize: 512, WriteBufferSize: 512}
	conn, _, err := dialer.Dial("ws://"+w.address+"/graphql", header(headers))
	if err != nil {
		return nil, err
	}
	w.t.Cleanup(func() { _ = conn.Close() })
	return conn, conn.SetReadDeadline(time.Now().Add(patience))
}

func (w *world) dial(d dialect, headers ...string) socket {
	w.t.Helper()
	conn, err := w.tryDial(d.name, headers...)
	must(w.t, err)
	return socket{w.t, conn, d}
}

// connect returns a socket that has signed in, or is anonymous without a token.
func (w *world) connect(d dialect, token string) socket {
	w.t.Helper()
	s := w.dial(d)
	s.init(token)
	s.expect("connection_ack", "")
	return s
}

func (s socket) init(token string) {
	if token == "" {
		s.send(`{"type":"connection_init"}`)
		return
	}
	s.send(`{"type":"connection_init","payload":{"authorization":"Bearer ` + token + `"}}`)
}

func (s socket) send(text string) {
	s.t.Helper()
	must(s.t, s.conn.WriteMessage(websocket.TextMessage, []byte(text)))
}

func (s socket) subscribe(id, query string) {
	s.t.Helper()
	s.send(fmt.Sprintf(`{"type":%q,"id":%q,"payload":%s}`, s.dialect.subscribe, id, payload(query)))
}

func (s socket) unsubscribe(id string) {
	s.t.Helper()
	s.send(fmt.Sprintf(`{"type":%q,"id":%q}`, s.dialect.unsubscribe, id))
	if s.dialect == legacy {
		s.expect("complete", id)
	}
}

// read returns the next message that is not a keep-alive.
func (s socket) read() (frame, error) {
	for {
		var received frame
		if err := s.conn.ReadJSON(&received); err != nil || received.Type != "ka" {
			return received, err
		}
	}
}

func (s socket) expect(kind, id string) (payload string) {
	s.t.Helper()
	received, err := s.read()
	must(s.t, err)
	if received.Type != kind || received.ID != id {
		s.t.Fatalf("want %s %q, got %s %q %.300s", kind, id, received.Type, received.ID, received.Payload)
	}
	return string(received.Payload)
}

func (s socket) expectError(id string, code fault.Code) problem {
	s.t.Helper()
	got := answer{body: s.expect("error", id)}
	if s.dialect == legacy { // Its payload is one error, and no list.
		got.body = "[" + got.body + "]"
	}
	must(s.t, json.Unmarshal([]byte(got.body), &got.Errors))
	return got.only(s.t, code)
}

func (s socket) expectClose(code int) {
	s.t.Helper()
	if received, err := s.read(); !websocket.IsCloseError(err, code) {
		s.t.Fatalf("want close %d, got %s %.300s, %v", code, received.Type, received.Payload, err)
	}
}

// ask runs a query to its end.
func (s socket) ask(query string) string {
	s.t.Helper()
	s.subscribe("ask", query)
	result := s.expect(s.dialect.next, "ask")
	s.expect("complete", "ask")
	return result
}

type stream struct {
	t    *testing.T
	body *bufio.Reader
}

func (w *world) stream(method, target, body string, headers ...string) stream {
	w.t.Helper()
	response := w.open(method, target, body, append(headers, "Accept", eventStream)...)
	equal(w.t, response.Header.Get("Content-Type"), eventStream+"; charset=utf-8")
	return stream{w.t, bufio.NewReader(response.Body)}
}

// block returns the next event or comment, or nothing at the end of the stream.
func (s stream) block() string {
	s.t.Helper()
	var text string
	for !strings.HasSuffix(text, "\n\n") {
		line, err := s.body.ReadString('\n')
		if err == io.EOF {
			return text + line
		}
		must(s.t, err)
		text += line
	}
	return strings.TrimSpace(text)
}

func (s stream) event() string {
	s.t.Helper()
	for {
		if text := s.block(); text != ":" {
			return text
		}
	}
}

func (s stream) next() answer {
	s.t.Helper()
	got := answer{body: strings.TrimPrefix(s.event(), "event: next\ndata: ")}
	must(s.t, json.Unmarshal([]byte(got.body), &got))
	return got
}

func (s stream) expectComplete() {
	s.t.Helper()
	equal(s.t, s.event(), "event: complete\ndata:")
	equal(s.t, s.event(), "")
}
