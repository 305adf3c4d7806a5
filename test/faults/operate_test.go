package faults

import (
	"bytes"
	"encoding/hex"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/tidwall/gjson"
	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	"google.golang.org/protobuf/proto"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

func freeAddress(t *testing.T) string {
	port, err := stores.FreePort()
	must(t, err)
	return "127.0.0.1:" + port
}

// at returns a client for another address that the process listens on.
func (s *server) at(address string) *server { return &server{s.process, "http://" + address, s.client} }

func (s *server) metrics(address string) string {
	_, text := s.at(address).get("/metrics")
	return text
}

// metric returns the value of a series, or -1 if there is none.
func metric(metrics, series string) float64 {
	_, rest, _ := strings.Cut(metrics, "\n"+series+" ")
	text, _, _ := strings.Cut(rest, "\n")
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return -1
	}
	return value
}

func TestAPIServersLeaveBackgroundWorkToWorkers(t *testing.T) {
	d := onServers(t)
	debug := freeAddress(t)
	api := d.start(0, "--role", "api", "--debug-listen", debug)
	ann, annID := api.register("ann")
	bob, _ := api.register("bob")
	notifications := api.subscribe(ann, notificationAdded)
	api.must(bob, follow, kit.Vars{"id": annID})
	post := api.post(ann, "hello")
	comments := api.subscribe(ann, `subscription { commentAdded(postId: "`+post+`") { node { text } } }`)
	api.must(bob, addComment, kit.Vars{"id": post, "text": "first"})
	kit.Equal(t, "Ann's own feed", api.must(ann, `{ feed { nodes { commentCount } } }`, nil).Get("feed.nodes.0.commentCount").Int(), 1)

	// Wait for longer than an event's lease. A server that took over events would have done so by
	// then.
	eventually(t, "the outbox lags", func() bool { return metric(api.metrics(debug), "kith_outbox_lag_seconds") > 4 })
	kit.Equal(t, "notifications without a worker", d.count("notifications"), 0)

	for range 2 {
		address := freeAddress(t)
		worker := d.kith("serve", "--role", "worker", "--listen", address)
		eventually(t, "the worker starts", func() bool { return strings.Contains(worker.stdout.String(), "Kith is working") })
		kit.Equal(t, "the worker's routes", []int{status(api.at(address), "/readyz"), status(api.at(address), "/graphql")}, []int{200, 404})
	}
	notifications.await("FOLLOWED")
	notifications.await("POST_COMMENTED")
	d.settle()
	api.must(bob, addComment, kit.Vars{"id": post, "text": "second"})
	comments.await("second")
	d.settle()
	kit.Equal(t, "live comments", describe(comments.received(), "data.commentAdded.node.text"), []string{"first", "second"})
	kit.Equal(t, "notifications", d.count("notifications"), 3)
	d.kith("check").exits(0, "No differences.")
	embedded(t).kith("serve", anyPort, "--role", "api").exits(1, "--role api needs --redis")
}

func TestDrainingServerIsNotReadyAndStillServes(t *testing.T) {
	t.Parallel()
	s := embedded(t).start(0, "--drain", "1h")
	kit.Equal(t, "/readyz", status(s, "/readyz"), http.StatusOK)
	must(t, s.cmd.Process.Signal(syscall.SIGTERM))
	eventually(t, "the server is not ready", func() bool { return status(s, "/readyz") == http.StatusServiceUnavailable })
	s.register("ann")
	kit.Equal(t, "/healthz", status(s, "/healthz"), http.StatusOK)
}

func TestServerWithoutItsCacheIsReadyAndSaysSo(t *testing.T) {
	d := onServers(t)
	s := d.start(0)
	says := func(want string) func() bool {
		return func() bool { code, body := s.get("/readyz"); return code == http.StatusOK && body == want }
	}
	eventually(t, "the server is ready", says("ok\n"))
	must(t, d.redis.Kill())
	eventually(t, "the server names what it lacks", says("ok, without the cache\n"))
}

func TestMetricsCountByRootFieldAndTakeNoLabelFromAClient(t *testing.T) {
	t.Parallel()
	d, debug := embedded(t), freeAddress(t)
	s := d.start(0, "--debug-listen", debug)
	ann, _ := s.register("ann")
	s.post(ann, "hello")
	s.subscribe(ann, notificationAdded)
	for range 3 {
		s.must(ann, `query Chosen { chosen: feed { nodes { text } } again: feed { nodes { id } } ...Rest } fragment Rest on Query { viewer { isAdmin } }`, nil)
	}
	s.answer("", `{ feed { nodes { text } } }`, nil)
	s.answer("", `{ chosen }`, nil)
	d.exec(`INSERT INTO events (id, slot, topic, due_at, attempts, parked, last_error) VALUES (7, 0, '', 0, 8, true, 'broken')`)

	metrics := s.metrics(debug)
	for series, want := range map[string]float64{
		`kith_operation_duration_seconds_count{field="feed"}`:   4,
		`kith_operation_duration_seconds_count{field="viewer"}`: 3,
		`kith_operations_total{code="OK"}`:                      5,
		`kith_operations_total{code="UNAUTHENTICATED"}`:         1,
		`kith_open_connections{transport="stream"}`:             1,
		`kith_open_connections{transport="socket"}`:             0,
		`kith_outbox_parked_events`:                             1,
		`kith_inbox_repairs_total`:                              0,
	} {
		kit.Equal(t, series, metric(metrics, series), want)
	}
	kit.Equal(t, "a client's word is a label", strings.Contains(strings.ToLower(metrics), "chosen"), false)
	eventually(t, "the cache counts hits", func() bool {
		s.must(ann, `{ feed { nodes { text } } }`, nil)
		return metric(s.metrics(debug), `kith_cache_rows_total{result="hit"}`) > 0
	})
	kit.Equal(t, "/metrics on the public address", status(s, "/metrics"), http.StatusNotFound)
}

// startCollector starts an OTLP endpoint. It returns the URL, and a function that returns the names
// of a trace's spans and all the bytes received.
func startCollector(t *testing.T) (url string, spansOf func(trace string) (names []string, all []byte)) {
	var mu sync.Mutex
	var received []byte
	endpoint := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // A truncated body fails to decode later.
		mu.Lock()
		defer mu.Unlock()
		received = append(received, body...) // Concatenated protobuf messages decode as one.
	}))
	t.Cleanup(endpoint.Close)
	return endpoint.URL + "/v1/traces", func(trace string) (names []string, all []byte) {
		mu.Lock()
		defer mu.Unlock()
		var exported collector.ExportTraceServiceRequest
		must(t, proto.Unmarshal(received, &exported))
		for _, resource := range exported.GetResourceSpans() {
			for _, scope := range resource.GetScopeSpans() {
				for _, span := range scope.GetSpans() {
					kit.Equal(t, "the trace of "+span.GetName(), hex.EncodeToString(span.GetTraceId()), trace)
					names = append(names, span.GetName())
				}
			}
		}
		return names, received
	}
}

func TestOneRequestIDJoinsTheAnswerTheLogAndTheTrace(t *testing.T) {
	t.Parallel()
	const trace = "4bf92f3577b34da6a3ce929d0e0e4736"
	url, spansOf := startCollector(t)
	s := embedded(t).start(0, "--log-format", "json", "--log-operations", "--trace-url", url, "--trace-ratio", "0", "--trusted-proxy", "127.0.0.1/32")
	ann, _ := s.register("ann")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.url+"/graphql",
		bytes.NewReader(payload(`mutation { createPost(input: {text: "a private word", audience: ONLY_ME}) { author { followerCount } } }`, nil)))
	must(t, err)
	request.Header = http.Header{
		"Content-Type": {"application/json"}, "Authorization": {"Bearer " + ann},
		"X-Request-Id": {"from-the-proxy"}, "Traceparent": {"00-" + trace + "-00f067aa0ba902b7-01"},
	}
	response, err := s.client.Do(request)
	must(t, err)
	must(t, response.Body.Close())
	kit.Equal(t, "the answer's id", response.Header.Get("X-Request-Id"), "from-the-proxy")
	s.stop()

	var logged []string
	for line := range strings.Lines(s.stderr.String()) {
		kit.Equal(t, line+" is JSON", gjson.Valid(line), true)
		if gjson.Get(line, "msg").Str == "answered" {
			logged = append(logged, gjson.Get(line, "[fields,code,traceId,requestId]").Raw)
		}
	}
	if want := `^\["register","OK","\w{13}"\] \["createPost","OK","` + trace + `","from-the-proxy"\]$`; !regexp.MustCompile(want).MatchString(strings.Join(logged, " ")) {
		t.Errorf("logged %s, want %s", logged, want)
	}
	names, all := spansOf(trace)
	kit.Equal(t, "missing spans", slices.DeleteFunc([]string{"mutation createPost", "SQL transaction", "SELECT users", "cache read", "cache deliver"},
		func(name string) bool { return slices.Contains(names, name) }), nil)
	contains(t, string(all), "from-the-proxy")
	for _, secret := range []string{"a private word", ann} {
		kit.Equal(t, "the trace or the log holds the input", strings.Contains(string(all)+s.stderr.String(), secret), false)
	}
}
