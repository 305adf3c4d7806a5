package httpapi_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/kith/kith/internal/api/bearer"
	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/base/fault"
)

const (
	graphqlJSON = "application/graphql-response+json"
	eventStream = "text/event-stream"
)

func byGET(query string) string { return "/graphql?query=" + url.QueryEscape(query) }

func TestPostAndGetAnswerAlike(t *testing.T) {
	w := start(t, httpapi.Config{})
	const query, want = `query A { whoami } query B($t: String!) { echo(text: $t) }`, `{"data":{"echo":"<界>"}}`
	for _, got := range []answer{
		w.send("POST", "/graphql", `{"query":"`+query+`","operationName":"B","variables":{"t":"<界>"},"extensions":null}`),
		w.send("GET", byGET(query)+"&operationName=B&variables="+url.QueryEscape(`{"t":"<界>"}`), ""),
	} {
		equal(t, got.body, want)
		equal(t, got.header.Get("Content-Length"), strconv.Itoa(len(want)))
	}
}

func TestAcceptDecidesTypeAndStatus(t *testing.T) {
	w := start(t, httpapi.Config{})
	for accept, want := range map[string]string{
		"":                                       "application/json",
		"*/*":                                    "application/json",
		graphqlJSON + ", application/json":       graphqlJSON,
		graphqlJSON + ";q=0.5, application/json": "application/json",
		graphqlJSON + ", " + eventStream:         graphqlJSON,
	} {
		got := w.post("{ nope }", "Accept", accept)
		equal(t, got.header.Get("Content-Type"), want+"; charset=utf-8")
		equal(t, got.status == http.StatusBadRequest, want == graphqlJSON)
		equal(t, string(got.Data), "")
	}
	equal(t, w.post(`{ fail(how: "bug") }`, "Accept", graphqlJSON).status, http.StatusOK)
}

func TestGetNeverMutates(t *testing.T) {
	w := start(t, httpapi.Config{})
	for _, accept := range []string{graphqlJSON, eventStream} {
		got := w.send("GET", byGET("query A { whoami } mutation B { bump }")+"&operationName=B", "", "Accept", accept)
		got.only(t, fault.BadUserInput)
		equal(t, got.status, http.StatusMethodNotAllowed)
	}
	equal(t, w.post("mutation { bump }").body, `{"data":{"bump":"1"}}`)
}

func TestMalformedRequestsNameTheirCause(t *testing.T) {
	w := start(t, httpapi.Config{})
	for _, c := range []struct {
		body, field, says string
		status            int
	}{
		{``, "", "empty", 400},
		{`{"query": nope}`, "", "not valid JSON", 400},
		{`[{"query":"{whoami}"}]`, "", "one JSON object", 400},
		{`{"query":"{whoami}"} {}`, "", "more text", 400},
		{"{\"query\":\"{echo(text:\\\"\xff\\\")}\"}", "", "UTF-8", 400},
		{`{}`, "query", "no query", 400},
		{`{"query":7}`, "query", "must be a string", 400},
		{`{"query":"{whoami}","variables":[]}`, "variables", "must be an object", 400},
		{payload("{ whoami"), "query", "syntax error", 200},
		{payload("# nothing"), "query", "no operation", 200},
		{payload("query A { whoami } query B { whoami }"), "operationName", "operationName", 200},
		{payload("{ whoamy }"), "", `Did you mean "whoami"`, 200},
		{payload("{ echo }"), "text", "required", 200},
		{payload("{ echo(text: 7) }"), "text", "String", 200},
		{payload(`{ draft(input: {text: "", likes: "many"}) }`), "likes", "Int", 200},
		{payload("{ half(of: 3) }"), "of", "it is odd", 200},
		{`{"query":"query($d: Draft!) { draft(input: $d) }","variables":{"d":{}}}`, "text", "$d.text", 200},
		{`{"query":"query($n: Int) { page(first: $n) { whoami } }","variables":{"n":1.5}}`, "n", "whole number", 200},
		{payload("subscription { events { whoami } }"), "query", "WebSocket", 200},
	} {
		got := w.send("POST", "/graphql", c.body)
		shown := got.only(t, fault.BadUserInput)
		if got.status != c.status || shown.Extensions.Field != c.field || !strings.Contains(shown.Message, c.says) {
			t.Errorf("%s: got %d %s", c.body, got.status, got.body)
		}
	}
	equal(t, len(w.subscriptions), 0)
}

func TestPostNeedsJSON(t *testing.T) {
	w := start(t, httpapi.Config{})
	for _, contentType := range []string{"", "text/plain", "application/x-www-form-urlencoded", "application/json; charset=latin1"} {
		equal(t, w.post("mutation { bump }", "Content-Type", contentType).status, http.StatusUnsupportedMediaType)
	}
	equal(t, w.send("PUT", "/graphql", payload("mutation { bump }")).status, http.StatusMethodNotAllowed)
	equal(t, w.post("mutation { bump }", "Content-Type", "Application/JSON; charset=UTF-8").body, `{"data":{"bump":"1"}}`)
}

func TestDeferredFieldsComeAtOnce(t *testing.T) {
	got := start(t, httpapi.Config{}).post(`{ ... @defer { a: echo(text: "1") } ...B @defer } fragment B on Query { b: echo(text: "2") }`)
	equal(t, got.body, `{"data":{"a":"1","b":"2"}}`)
}

func TestCallerCarriesTheToken(t *testing.T) {
	w := start(t, httpapi.Config{})
	for authorization, token := range map[string]string{
		"": "", "Bearer abc": "abc", "bearer   abc": "abc", "Bearer": bearer.Malformed, "Basic abc": bearer.Malformed, "abc": bearer.Malformed,
	} {
		got := w.post("{ whoami }", "Authorization", authorization, "User-Agent", "app")
		equal(t, string(got.Data), `{"whoami":"`+token+`|127.0.0.1|app"}`)
	}
}

func TestForwardedAddressIsBelievedOnlyFromProxies(t *testing.T) {
	direct := start(t, httpapi.Config{})
	proxied := start(t, httpapi.Config{TrustedProxies: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("10.0.0.0/8")}})
	for forwarded, want := range map[string]string{
		"192.0.2.1":                         "192.0.2.1",
		"198.51.100.9, 192.0.2.1, 10.0.0.7": "192.0.2.1",
		"[::ffff:192.0.2.1]:4000":           "192.0.2.1",
		"192.0.2.1, unknown, 10.0.0.7":      "10.0.0.7",
	} {
		headers := []string{"X-Forwarded-For", forwarded, "User-Agent", "app"}
		equal(t, string(proxied.post("{ whoami }", headers...).Data), `{"whoami":"|`+want+`|app"}`)
		equal(t, string(direct.post("{ whoami }", headers...).Data), `{"whoami":"|127.0.0.1|app"}`)
	}
}

func TestOtherOriginsAreKeptOutUnlessAllowed(t *testing.T) {
	const app = "https://app.example"
	for _, c := range []struct {
		allowed []string
		admits  bool
	}{{nil, false}, {[]string{"https://other.example"}, false}, {[]string{app}, true}, {[]string{"*"}, true}} {
		w := start(t, httpapi.Config{AllowedOrigins: c.allowed})
		preflight := w.send("OPTIONS", "/graphql", "", "Origin", app,
			"Access-Control-Request-Method", "POST", "Access-Control-Request-Headers", "authorization,content-type")
		equal(t, preflight.header.Get("Access-Control-Allow-Origin") != "", c.admits)
		equal(t, w.post("{ whoami }", "Origin", app).header.Get("Access-Control-Allow-Origin") != "", c.admits)
		_, err := w.tryDial(modern.name, "Origin", app)
		equal(t, err == nil, c.admits)
		w.dial(modern, "Origin", "http://"+w.address)
	}
}

func TestRoutes(t *testing.T) {
	w := start(t, httpapi.Config{
		Pages: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "playground") }),
		Ready: func(context.Context) error { return errors.New(secret) },
	})
	equal(t, w.send("GET", "/", "").body, "playground")
	equal(t, w.send("GET", "/assets/app.js", "").body, "playground")
	equal(t, w.send("GET", "/healthz", "").status, http.StatusOK)
	unready := w.send("GET", "/readyz", "")
	equal(t, unready.status, http.StatusServiceUnavailable)
	equal(t, unready.body, "not ready\n")
	equal(t, start(t, httpapi.Config{}).send("GET", "/readyz", "").status, http.StatusOK)
}
