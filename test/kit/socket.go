package kit

import (
	"bufio"
	"errors"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"
)

// Transport is a way to subscribe.
type Transport string

// The transports.
const (
	Socket       Transport = "graphql-transport-ws"
	LegacySocket Transport = "graphql-ws"
	EventStream  Transport = "sse"
)

// Subscription is one open subscription, on a connection of its own.
type Subscription struct {
	world *World
	// events is closed when the subscription or its connection ends.
	events chan Response
	// Close closes the connection.
	Close func()
}

// Subscribe opens a subscription on a WebSocket, and returns once it is active.
func (u *User) Subscribe(query string, vars Vars) *Subscription {
	u.world.t.Helper()
	return u.SubscribeBy(Socket, query, vars)
}

// SubscribeBy is Subscribe on any transport.
func (u *User) SubscribeBy(transport Transport, query string, vars Vars) *Subscription {
	u.world.t.Helper()
	s := &Subscription{world: u.world, events: make(chan Response, 10_000)}
	if transport == EventStream {
		u.stream(s, query, vars)
	} else {
		u.socket(s, transport, query, vars)
	}
	// Once called, a OnceFunc lets go of the connection. A soak closes thousands before its cleanups run.
	s.Close = sync.OnceFunc(s.Close)
	u.world.t.Cleanup(s.Close)
	return s
}

// Dial opens a WebSocket and signs in. It returns an error if the server refuses.
func (u *User) Dial(transport Transport) (*websocket.Conn, error) {
	dialer := websocket.Dialer{Subprotocols: []string{string(transport)}}
	conn, response, err := dialer.Dial("ws"+strings.TrimPrefix(u.server().URL, "http")+"/graphql", nil)
	if err != nil {
		return nil, err
	}
	var ack struct{ Type string }
	credentials := Vars{"Authorization": "Bearer " + u.Token}
	if u.actAs != nil {
		credentials["Kith-Act-As"] = *u.actAs
	}
	err = errors.Join(response.Body.Close(),
		conn.WriteJSON(Vars{"type": "connection_init", "payload": credentials}), conn.ReadJSON(&ack))
	if err == nil && ack.Type != "connection_ack" {
		err = errors.New(ack.Type)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return conn, nil
}

func (u *User) socket(s *Subscription, transport Transport, query string, vars Vars) {
	conn, err := u.Dial(transport)
	u.world.must(err)
	s.Close = func() { _ = conn.Close() }
	start := map[Transport]string{Socket: "subscribe", LegacySocket: "start"}[transport]
	u.world.must(conn.WriteJSON(Vars{"id": "1", "type": start, "payload": Vars{"query": query, "variables": vars}}))

	// The server starts a subscription before it reads the next message. So the subscription is
	// active when the pong to this ping arrives.
	listening, ended := make(chan struct{}), make(chan struct{})
	conn.SetPongHandler(func(string) error { close(listening); return nil })
	u.world.must(conn.WriteControl(websocket.PingMessage, nil, time.Time{}))
	go func() {
		defer close(ended)
		s.readSocket(conn)
	}()
	select {
	case <-listening:
	case <-ended:
	}
}

func (s *Subscription) readSocket(conn *websocket.Conn) {
	defer close(s.events)
	for {
		_, raw, err := conn.ReadMessage()
		message := gjson.ParseBytes(raw)
		switch kind := message.Get("type").String(); {
		case err != nil || kind == "complete":
			return
		case kind == "next" || kind == "data":
			s.events <- Response{message.Get("payload")}
		case kind == "error" && conn.Subprotocol() == string(LegacySocket):
			s.events <- Response{message.Get("payload")}
			return
		case kind == "error":
			s.events <- Response{gjson.Parse(`{"errors":` + message.Get("payload").Raw + `}`)}
			return
		}
	}
}

func (u *User) stream(s *Subscription, query string, vars Vars) {
	server := u.server()
	request, err := u.request(server, query, vars)
	u.world.must(err)
	request.Header.Set("Accept", "text/event-stream")
	response, err := (&http.Client{Transport: server.client.Transport}).Do(request) //nolint:bodyclose // Close does.
	u.world.must(err)
	s.Close = func() { _ = response.Body.Close() }
	go func() {
		defer close(s.events)
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if data, ok := strings.CutPrefix(lines.Text(), "data: {"); ok {
				s.events <- Response{gjson.Parse("{" + data)}
			}
		}
	}()
}

// Wait returns the next response, or false if the subscription has ended.
func (s *Subscription) Wait() (Response, bool) {
	s.world.t.Helper()
	select {
	case event, open := <-s.events:
		return event, open
	case <-time.After(waitTimeout):
		s.world.t.Fatal("the subscription neither sent an event nor ended")
		return Response{}, false
	}
}

// Next returns the value of the subscription's field in the next event.
func (s *Subscription) Next() gjson.Result {
	s.world.t.Helper()
	event, open := s.Wait()
	if !open || event.Code() != "" {
		s.world.t.Fatalf("want an event, got the end: %s", event.Raw)
	}
	return event.Get("data.@values.0")
}

// Ends fails the test unless the subscription ends without another event. It must end with an error
// of that code, or with no error if code is empty.
func (s *Subscription) Ends(code string) {
	s.world.t.Helper()
	event, open := s.Wait()
	if event.Code() != code || open && code == "" {
		s.world.t.Fatalf("want the end (%s), got %s", code, event.Raw)
	}
	if event, open := s.Wait(); open {
		s.world.t.Fatalf("an event after the error: %s", event.Raw)
	}
}
