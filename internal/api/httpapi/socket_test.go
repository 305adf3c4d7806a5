package httpapi_test

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/base/fault"
)

const (
	events   = `subscription { events { echo(text: "hi") } }`
	oneEvent = `{"data":{"events":{"echo":"hi"}}}`
)

func TestSocketRunsEveryKindOfOperation(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, d dialect) {
		w := start(t, httpapi.Config{})
		s := w.connect(d, "ann")
		s.subscribe("1", events)
		equal(t, s.ask("mutation { bump }"), `{"data":{"bump":"1"}}`)
		equal(t, len(w.subscriptions), 1)
		first := <-w.subscriptions
		first.publish <- nil
		equal(t, s.expect(d.next, "1"), oneEvent)
		close(first.publish)
		s.expect("complete", "1")

		s.subscribe("1", events)
		await(t, w.subscriptions).publish <- fault.Down(errors.New(secret))
		equal(t, s.expectError("1", fault.Unavailable).Message, fault.Down(nil).Message)

		s.subscribe("1", events)
		s.unsubscribe("1")
		await(t, await(t, w.subscriptions).stopped)
		equal(t, s.ask(`{ echo(text: "hi") }`), `{"data":{"echo":"hi"}}`)
	})
}

func TestSocketTokenComesFromInitOrElseTheHeader(t *testing.T) {
	w := start(t, httpapi.Config{})
	for init, token := range map[string]string{
		`{"AUTHORIZATION":"Bearer ann"}`: "ann", `{"Authorization":"bearer ann"}`: "ann", `{"authorization":null}`: "bob", `{}`: "bob", `null`: "bob",
	} {
		s := w.dial(modern, "Authorization", "Bearer bob", "User-Agent", "app")
		s.send(`{"type":"connection_init","payload":` + init + "}")
		s.expect("connection_ack", "")
		equal(t, s.ask("{ whoami }"), `{"data":{"whoami":"`+token+`|127.0.0.1|app"}}`)
	}
}

func TestSocketWithADeadTokenIsRefused(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, d dialect) {
		w := start(t, httpapi.Config{})
		for authorization, code := range map[string]int{`"Bearer dead"`: 4403, `"ann"`: 4403, `7`: 4403, `"Bearer outage"`: websocket.CloseTryAgainLater} {
			s := w.dial(d)
			s.send(`{"type":"connection_init","payload":{"authorization":` + authorization + "}}")
			if d == legacy {
				equal(t, strings.Contains(s.expect("connection_error", ""), secret), false)
			}
			s.expectClose(code)
		}
	})
}

func TestSocketClosesWhenItsLoginEnds(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, d dialect) {
		w := start(t, httpapi.Config{})
		ann, bob := w.connect(d, "ann"), w.connect(d, "bob")
		ann.subscribe("1", events)
		running := await(t, w.subscriptions)
		close(w.logOutAnn)
		ann.expectClose(4403)
		await(t, running.stopped)
		bob.ask("{ whoami }")
	})
}

func TestSocketThatBreaksTheProtocolIsClosed(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, d dialect) {
		w := start(t, httpapi.Config{})
		subscribe := `{"type":"` + d.subscribe + `","id":"1","payload":` + payload(events) + "}"
		for text, code := range map[string]int{
			`{"type":"connection_init","payload":"ann"}`: 4400, `nonsense`: 4400, `{"type":"shout"}`: 4400, subscribe: 4401,
		} {
			s := w.dial(d)
			s.send(text)
			s.expectClose(code)
		}
		for text, code := range map[string]int{
			`{"type":"connection_init"}`: 4429, `{"type":"` + d.subscribe + `"}`: 4400, subscribe: 4409,
		} {
			s := w.connect(d, "")
			s.send(subscribe)
			s.send(text)
			s.expectClose(code)
		}
	})
	start(t, httpapi.Config{}).dial(dialect{name: "chat"}).expectClose(4406)
}

func TestSocketCarriesAHundredOperations(t *testing.T) {
	inBothProtocols(t, func(t *testing.T, d dialect) {
		w := start(t, httpapi.Config{})
		s := w.connect(d, "ann")
		for i := range 101 {
			s.subscribe(strconv.Itoa(i), events)
		}
		equal(t, s.expectError("100", fault.LimitExceeded).Extensions.Limit, 100)
		equal(t, len(w.subscriptions), 100)
		s.unsubscribe("0")
		s.ask("{ whoami }")
	})
}

func TestSocketAnswersFourQueriesAtATime(t *testing.T) {
	w := start(t, httpapi.Config{})
	s := w.connect(modern, "")
	var running []chan struct{}
	for i := range 4 {
		s.subscribe(strconv.Itoa(i), "{ slow }")
		running = append(running, await(t, w.waiting))
	}
	s.subscribe("4", "mutation { bump }")
	equal(t, w.post("mutation { bump }").body, `{"data":{"bump":"1"}}`)
	close(running[0])
	s.expect("next", "0")
	for w.bumps.Load() < 2 {
		_, err := s.read()
		must(t, err)
	}
}

func TestTwentyFirstSocketClosesTheUsersOldest(t *testing.T) {
	w := start(t, httpapi.Config{})
	bob, anonymous := w.connect(modern, "bob"), w.connect(modern, "")
	var anns []socket
	for range 21 {
		anns = append(anns, w.connect(modern, "ann"))
		w.connect(modern, "")
	}
	anns[0].expectClose(websocket.ClosePolicyViolation)
	for _, open := range append(anns[1:], bob, anonymous) {
		open.ask("{ whoami }")
	}
}

func TestOpenOperationsShareABoundInBytes(t *testing.T) {
	w := start(t, httpapi.Config{})
	s := w.connect(modern, "ann")
	padded := func(n int) string { return events + " # " + strconv.Itoa(n) + strings.Repeat("x", 1_000_000) }
	for i := range 60 {
		s.subscribe("shared"+strconv.Itoa(i), padded(0))
	}
	s.ask("{ whoami }")
	equal(t, len(w.subscriptions), 60)
	s = w.connect(modern, "ann")
	for i := range 60 {
		s.subscribe(strconv.Itoa(i), padded(i))
	}
	refusal, err := s.read()
	must(t, err)
	equal(t, refusal.Type, "error")
	w.connect(modern, "bob").ask("{ whoami } # Ann's share is not all there is." + strings.Repeat("x", 1_000_000))
}
