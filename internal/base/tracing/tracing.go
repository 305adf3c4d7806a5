// Package tracing adds steps (spans) to the trace of a request. If the request is not being traced, a step
// costs only one lookup in its context.
package tracing

import (
	"context"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"
)

// Scope names Kith's tracer.
const Scope = "kith"

// Step is a call to a store.
type Step struct{ span trace.Span }

// Start begins a step.
func Start(ctx context.Context, name string) Step {
	parent := trace.SpanFromContext(ctx)
	if !parent.IsRecording() {
		return Step{}
	}
	_, started := parent.TracerProvider().Tracer(Scope).Start(ctx, name, trace.WithSpanKind(trace.SpanKindClient))
	return Step{started}
}

// Recorded reports whether the step is being traced. Call Describe only if it is.
func (s Step) Recorded() bool { return s.span != nil }

// Describe renames a recorded step, and gives it an attribute.
func (s Step) Describe(name, key, value string) {
	s.span.SetName(name)
	s.span.SetAttributes(attribute.String(key, value))
}

// End ends the step, and marks it as failed if err is not nil. It omits the error's text, since a database
// may quote user data in it.
func (s Step) End(err error) {
	if s.span == nil {
		return
	}
	if err != nil {
		s.span.SetStatus(codes.Error, "")
	}
	s.span.End()
}
