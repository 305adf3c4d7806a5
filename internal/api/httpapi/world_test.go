package httpapi_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/base/fault"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience is a timeout that only serves to turn a hang into a failure.
const patience = time.Minute

// world is a server on loopback, and the test's end of its resolvers.
type world struct {
	t       *testing.T
	address string
	client  *http.Client
	log     lockedBuffer
	// stop stops the server and returns what Serve did.
	stop func() error

	subscriptions       chan subscription
	waiting             chan chan struct{} // a slow field, which answers when its channel is closed
	logOutAnn           chan struct{}
	bumps               atomic.Int64
	texts, textsWritten atomic.Int64 // how many were resolved, and how many of those were written out
	filler              string
}

func start(t *testing.T, config httpapi.Config) *world {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	w := &world{
		t:             t,
		address:       listener.Addr().String(),
		client:        &http.Client{Transport: &http.Transport{}, Timeout: patience},
		subscriptions: make(chan subscription, 1000),
		waiting:       make(chan chan struct{}, 1000),
		logOutAnn:     make(chan struct{}),
		filler:        strings.Repeat("x", 1<<20),
	}
	config.Schema, config.SignIn, config.Log = w.schema(), w.signIn, slog.New(slog.NewTextHandler(&w.log, nil))
	config.Identify = w.identify
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() { served <- httpapi.New(config).Serve(ctx, listener) }()
	w.stop = sync.OnceValue(func() error {
		cancel()
		return <-served
	})
	t.Cleanup(func() {
		w.client.CloseIdleConnections()
		must(t, w.stop())
	})
	return w
}

func (w *world) signIn(ctx context.Context, token string, ended func()) (int64, error) {
	user, err := w.identify(ctx, token)
	if token == "ann" {
		go func() {
			select {
			case <-w.logOutAnn:
				ended()
			case <-ctx.Done():
			}
		}()
	}
	return user, err
}

func (*world) identify(_ context.Context, token string) (int64, error) {
	switch token {
	case "ann":
		return 1, nil
	case "bob":
		return 2, nil
	case "outage":
		return 0, fault.Down(errors.New(secret))
	default:
		return 0, fault.New(fault.Unauthenticated, "Log in again.")
	}
}

type problem struct {
	Message    string
	Path       []any
	Extensions struct {
		Code              fault.Code
		Field, RequestID  string
		Limit             int
		RetryAfterSeconds int
	}
}

type answer struct {
	Data   json.RawMessage
	Errors []problem

	status int
	header http.Header
	body   string
}

// only returns the answer's one error, which must have the code.
func (a answer) only(t *testing.T, code fault.Code) problem {
	t.Helper()
	if len(a.Errors) != 1 || a.Errors[0].Extensions.Code != code {
		t.Fatalf("want one %s error, got %.600s", code, a.body)
	}
	return a.Errors[0]
}

// open sends a request with headers given as name, value, name, value.
func (w *world) open(method, target, body string, headers ...string) *http.Response {
	w.t.Helper()
	request, err := http.NewRequest(method, "http://"+w.address+target, strings.NewReader(body))
	must(w.t, err)
	request.Header = header(append([]string{"Content-Type", "application/json"}, headers...))
	response, err := w.client.Do(request)
	must(w.t, err)
	w.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

func header(pairs []string) http.Header {
	result := http.Header{}
	for i := 0; i < len(pairs); i += 2 {
		result.Set(pairs[i], pairs[i+1])
	}
	return result
}

func (w *world) send(method, target, body string, headers ...string) answer {
	w.t.Helper()
	response := w.open(method, target, body, headers...)
	text, err := io.ReadAll(response.Body)
	must(w.t, err)
	result := answer{status: response.StatusCode, header: response.Header, body: string(text)}
	if strings.Contains(response.Header.Get("Content-Type"), "json") {
		must(w.t, json.Unmarshal(text, &result))
	}
	return result
}

func (w *world) post(query string, headers ...string) answer {
	w.t.Helper()
	return w.send(http.MethodPost, "/graphql", payload(query), headers...)
}

func payload(query string) string { return fmt.Sprintf(`{"query":%q}`, query) }

// aliases selects a field many times.
func aliases(count int, field string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, "a%d: %s ", i, field)
	}
	return text.String()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got %.600v, want %.600v", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func await[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		panic(t.Name() + " waited in vain")
	}
}

type lockedBuffer struct {
	mu   sync.Mutex
	text bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.text.String()
}
