package telemetry

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/kith/kith/internal/api/operation"
)

// BenchmarkWatch is what metrics add to each operation, and what tracing adds to one that is not in its sample.
func BenchmarkWatch(b *testing.B) {
	collector := httptest.NewServer(http.NotFoundHandler())
	defer collector.Close()
	for name, config := range map[string]Config{"metrics": {}, "tracing": {TraceURL: collector.URL}} {
		b.Run(name, func(b *testing.B) {
			t, err := New(b.Context(), config)
			if err != nil {
				b.Fatal(err)
			}
			defer t.Close()
			for b.Loop() {
				_, done := t.Watch(b.Context(), operation.Summary{RequestID: operation.NewRequestID(), Kind: "query", Fields: []string{"feed"}})
				done(operation.Outcome{})
			}
		})
	}
}
