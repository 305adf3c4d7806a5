package blob

import (
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/internal/base/fault"
)

func TestMalformedURLKeepsItsSecret(t *testing.T) {
	for _, s3URL := range []string{
		"s3://key:hunter2@host/media", "http://key:hunter2@host", "http://key:hunter2@host/a/b",
		"http://key:hunter2/x@host/media", "http://key:hunter2%zz@host/media", "http://hunter2@host/media",
	} {
		if _, err := Open("", s3URL, slog.Default()); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", s3URL, err)
		}
	}
}

func TestSilentServerIsAnOutage(t *testing.T) {
	// The kernel completes connections that nobody accepts or answers.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { must(t, silent.Close()) })
	b, err := newBucket("http://key:hunter2@"+silent.Addr().String()+"/media", 20*time.Millisecond, slog.Default())
	must(t, err)
	s, ctx := &Store{b}, t.Context()

	failures := map[string]error{"Put": s.Put(ctx, "a", strings.NewReader("a"), 1, ""), "Delete": s.Delete(ctx, "a"), "Keys": nil}
	_, failures["Open"] = s.Open(ctx, "a")
	for _, err := range s.Keys(ctx) {
		failures["Keys"] = err
	}
	for call, err := range failures {
		if !fault.Is(err, fault.Unavailable) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: %v", call, err)
		}
	}
}

func TestStreamIsSentAgainAfterAPassingFailure(t *testing.T) {
	spools := t.TempDir()
	t.Setenv("TMPDIR", spools)
	const content = "a body that cannot be rewound"
	var whole atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), content) && whole.Add(1) == 1 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
	}))
	defer server.Close()
	s, err := Open("", "http://key:secret@"+server.Listener.Addr().String()+"/media", slog.Default())
	must(t, err)
	must(t, s.Put(t.Context(), "a", io.MultiReader(strings.NewReader(content)), int64(len(content)), "image/png"))
	must(t, s.Close())
	if left, _ := os.ReadDir(spools); whole.Load() != 2 || len(left) > 0 {
		t.Errorf("the body was sent %d times, and left %v behind", whole.Load(), left)
	}
}
