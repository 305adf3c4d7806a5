// Package telemetry lets an operator see inside a server: Prometheus metrics, OpenTelemetry
// traces and a log line for each operation. No label has a value that a client chooses, and this package
// never sees GraphQL variables, tokens or users' text.
package telemetry

import (
	"context"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/otel/trace"

	"github.com/kith/kith/internal/api/operation"
)

const (
	succeeded = "OK"
	// maxNameBytes bounds what a client's name for its operation adds to a log or a trace.
	maxNameBytes = 100
)

// Config says what to record beside the metrics.
type Config struct {
	// TraceURL is an OTLP collector's. Without it nothing is traced.
	TraceURL   string
	TraceRatio float64
	// LogOperations adds a line for each query and mutation.
	LogOperations bool
	Log           *slog.Logger
}

// Telemetry records one server's metrics, traces and operation log.
type Telemetry struct {
	config   Config
	registry *prometheus.Registry
	exporter *exporter

	durations          *prometheus.HistogramVec
	outcomes, overload *prometheus.CounterVec
}

// New starts to record.
func New(ctx context.Context, config Config) (*Telemetry, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	t := &Telemetry{
		config: config, registry: registry,
		durations: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "kith_operation_duration_seconds", Help: "Time to answer a query or mutation, its wait included, under each of its root fields.",
			Buckets: []float64{.001, .0025, .005, .01, .025, .05, .1, .2, .5, 1, 2.5, 10},
		}, []string{"field"}),
		outcomes: with.NewCounterVec(prometheus.CounterOpts{
			Name: "kith_operations_total", Help: "Valid queries and mutations, by the code of their first error.",
		}, []string{"code"}),
		overload: with.NewCounterVec(prometheus.CounterOpts{
			Name: "kith_overload_total", Help: "Operations that were answered without counts and recommendations, or refused.",
		}, []string{"action"}),
	}
	// Create these series at zero. If a series first appears with the value 1, an alert on its increase
	// misses that event.
	for _, code := range []string{succeeded, "INTERNAL", "UNAVAILABLE"} {
		t.outcomes.WithLabelValues(code)
	}
	t.overload.WithLabelValues("shed")
	t.overload.WithLabelValues("refused")

	var err error
	t.exporter, err = newExporter(ctx, config)
	return t, err
}

// Metrics returns the handler of /metrics, which reads the server's state from the sources.
func (t *Telemetry) Metrics(sources Sources) http.Handler {
	t.registry.MustRegister(sources)
	return promhttp.HandlerFor(t.registry, promhttp.HandlerOpts{})
}

// Watch is an operation.Watcher. It starts to measure an operation, and returns the function that ends the
// measurement.
func (t *Telemetry) Watch(ctx context.Context, about operation.Summary) (context.Context, func(operation.Outcome)) {
	began := time.Now()
	about.Name = about.Name[:min(len(about.Name), maxNameBytes)]
	ctx, traced := t.exporter.start(ctx, about)
	return ctx, func(outcome operation.Outcome) {
		took := time.Since(began)
		t.count(about, outcome, took)
		endSpan(traced, outcome)
		if t.config.LogOperations {
			t.log(about, outcome, took, traced)
		}
	}
}

func codeOf(outcome operation.Outcome) string {
	if outcome.Code == "" {
		return succeeded
	}
	return string(outcome.Code)
}

func (t *Telemetry) count(about operation.Summary, outcome operation.Outcome, took time.Duration) {
	t.outcomes.WithLabelValues(codeOf(outcome)).Inc()
	if outcome.Refused {
		t.overload.WithLabelValues("refused").Inc()
		return // A refusal is fast, and would make the latencies look better than they are.
	}
	if outcome.Shed {
		t.overload.WithLabelValues("shed").Inc()
	}
	for _, field := range about.Fields {
		t.durations.WithLabelValues(field).Observe(took.Seconds())
	}
}

func (t *Telemetry) log(about operation.Summary, outcome operation.Outcome, took time.Duration, traced trace.Span) {
	log := t.config.Log
	if traced != nil {
		log = log.With("traceId", traced.SpanContext().TraceID().String())
	}
	log.Info("answered", "requestId", about.RequestID, "operation", about.Name, "fields", strings.Join(about.Fields, ","),
		"code", codeOf(outcome), "ms", float64(took.Microseconds())/1000)
}
