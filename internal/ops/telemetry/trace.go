package telemetry

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/sdk/resource"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/tracing"
)

const flushTimeout = 3 * time.Second

// exporter sends traces. It is nil when tracing is off.
type exporter struct {
	provider *sdk.TracerProvider
	tracer   trace.Tracer
}

func newExporter(ctx context.Context, config Config) (*exporter, error) {
	if config.TraceURL == "" {
		return nil, nil
	}
	client, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(config.TraceURL))
	if err != nil {
		return nil, fmt.Errorf("cannot export traces: %w", err)
	}
	// OTEL_SERVICE_NAME and OTEL_RESOURCE_ATTRIBUTES overrule the name.
	service, err := resource.New(ctx, resource.WithAttributes(attribute.String("service.name", "kith")), resource.WithHost(), resource.WithFromEnv())
	if err != nil {
		return nil, fmt.Errorf("cannot describe this server for traces: %w", err)
	}
	provider := sdk.NewTracerProvider(sdk.WithBatcher(client), sdk.WithResource(service),
		sdk.WithSampler(sdk.ParentBased(sdk.TraceIDRatioBased(config.TraceRatio))))
	return &exporter{provider, provider.Tracer(tracing.Scope)}, nil
}

// Continue makes a request's operation part of the trace that its traceparent header names.
func (t *Telemetry) Continue(ctx context.Context, header http.Header) context.Context {
	if t.exporter == nil {
		return ctx
	}
	return propagation.TraceContext{}.Extract(ctx, propagation.HeaderCarrier(header))
}

// start begins an operation's span. The span is nil if tracing is off or the operation is not sampled.
func (t *exporter) start(ctx context.Context, about operation.Summary) (context.Context, trace.Span) {
	if t == nil {
		return ctx, nil
	}
	traced, started := t.tracer.Start(ctx, string(about.Kind), trace.WithSpanKind(trace.SpanKindServer))
	if !started.IsRecording() {
		return ctx, nil
	}
	started.SetName(string(about.Kind) + " " + strings.Join(about.Fields, ","))
	started.SetAttributes(attribute.String("graphql.operation.type", string(about.Kind)),
		attribute.String("graphql.operation.name", about.Name), attribute.String("kith.request_id", about.RequestID))
	return traced, started
}

func endSpan(traced trace.Span, outcome operation.Outcome) {
	if traced == nil {
		return
	}
	traced.SetAttributes(attribute.String("kith.code", codeOf(outcome)), attribute.Bool("kith.shed", outcome.Shed))
	if outcome.Code == fault.Internal || outcome.Code == fault.Unavailable {
		traced.SetStatus(codes.Error, string(outcome.Code))
	}
	traced.End()
}

// Close sends the last traces.
func (t *Telemetry) Close() {
	if t.exporter == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), flushTimeout)
	defer cancel()
	if err := t.exporter.provider.Shutdown(ctx); err != nil {
		t.config.Log.Warn("the last traces were not sent", "cause", err)
	}
}
