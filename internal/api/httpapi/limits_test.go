package httpapi_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/base/fault"
)

func TestSizeLimitsHoldOnEveryTransport(t *testing.T) {
	w := start(t, httpapi.Config{})
	socket := w.connect(modern, "")
	for _, c := range []struct {
		request string
		limit   int
	}{
		{payload("{" + strings.Repeat("whoami ", 15_000) + "}"), 15_000},
		{payload("{" + strings.Repeat("self {", 15) + "whoami" + strings.Repeat("}", 16)), 15},
		{`{"query":"query($n: Int) { page(first: $n) { page(first: $n) { page(first: $n) { whoami }}}}","variables":{"n":30}}`, 25_000},
		{payload("mutation {" + aliases(21, "bump") + "}"), 20},
		{payload("{ __schema { types { interfaces { possibleTypes { interfaces { name }}}}}}"), 2},
	} {
		equal(t, w.send("POST", "/graphql", c.request).only(t, fault.LimitExceeded).Extensions.Limit, c.limit)
		equal(t, w.stream("POST", "/graphql", c.request).next().only(t, fault.LimitExceeded).Extensions.Limit, c.limit)
		socket.send(`{"type":"subscribe","id":"1","payload":` + c.request + "}")
		equal(t, socket.expectError("1", fault.LimitExceeded).Extensions.Limit, c.limit)
	}
	equal(t, w.bumps.Load(), 0)
}

func TestRequestsStopAtOneMiB(t *testing.T) {
	w := start(t, httpapi.Config{})
	padded := func(text string, size int) string { return text + strings.Repeat(" ", size-len(text)) }
	equal(t, w.send("POST", "/graphql", padded(payload("{ whoami }"), 1<<20)).status, http.StatusOK)
	got := w.send("POST", "/graphql", padded(payload("{ whoami }"), 1<<20+1))
	equal(t, got.status, http.StatusRequestEntityTooLarge)
	equal(t, got.only(t, fault.LimitExceeded).Extensions.Limit, 1<<20)

	socket := w.connect(modern, "")
	socket.send(padded(`{"type":"ping"}`, 1<<20))
	socket.expect("pong", "")
	socket.send(padded(`{"type":"ping"}`, 1<<20+1))
	socket.expectClose(websocket.CloseMessageTooBig)
}

func TestVariablesAreBoundedBeforeTheyAreDecoded(t *testing.T) {
	w := start(t, httpapi.Config{})
	for value, limit := range map[string]int{
		strings.Repeat("[", 400_000) + strings.Repeat("]", 400_000): 64,
		"[" + strings.Repeat("0,", 400_000) + "0]":                  15_000,
	} {
		got := w.send("POST", "/graphql", `{"query":"{ whoami }","variables":{"v":`+value+`}}`)
		equal(t, got.only(t, fault.LimitExceeded).Extensions.Limit, limit)
	}
}

func TestResponsesStopAt32MiBAsTheyAreWritten(t *testing.T) {
	w := start(t, httpapi.Config{})
	const mebibyte = "filler(bytes: 1048576)"
	equal(t, len(w.post("{"+aliases(31, mebibyte)+"}").Data)>>20, 31)

	got := w.post("{" + aliases(20, mebibyte) + "self {" + aliases(500, mebibyte) + "}}")
	equal(t, got.only(t, fault.LimitExceeded).Extensions.Limit, 32<<20)
	equal(t, string(got.Data), "null")
	equal(t, w.textsWritten.Load(), 2*(31+20)+12) // A text is measured, and then written if it fits.
}

func TestEventsStopAt32MiBAsTheyAreResolved(t *testing.T) {
	w := start(t, httpapi.Config{})
	stream := w.stream("POST", "/graphql", payload("subscription { events {"+aliases(900, "filler(bytes: 1048576)")+"}}"))
	await(t, w.subscriptions).publish <- nil
	equal(t, stream.next().only(t, fault.LimitExceeded).Extensions.Limit, 32<<20)
	equal(t, w.texts.Load(), 31)
}
