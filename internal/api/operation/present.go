package operation

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/kith/kith/internal/base/fault"
)

const (
	maxErrors       = 100
	maxMessageBytes = 500
	maxLocations    = 5
)

// presentFieldError is the executor's error presenter. It drops errors beyond maxErrors as they occur, because
// gqlgen searches the whole list for each null. It also turns an error in an argument into one that names the
// argument. All other formatting happens in tally.finish, since extensions add errors that bypass the
// presenter.
func presentFieldError(ctx context.Context, err error) *gqlerror.Error {
	if running(ctx).tally.errors.Add(1) > maxErrors {
		return nil
	}
	placed := graphql.DefaultErrorPresenter(ctx, err)
	result := &gqlerror.Error{Err: err, Message: placed.Message, Path: placed.Path, Locations: placed.Locations}
	// An error's path is longer than its field's path only if the error is in an argument.
	if field := graphql.GetFieldContext(ctx).Path(); len(field) > 0 && len(placed.Path) > len(field) {
		result.Err, result.Path = blameArgument(placed, lastName(placed.Path)), field
	}
	return result
}

func blameArgument(err *gqlerror.Error, name string) *fault.Error {
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return fault.BadInput(name, "The value of %q is not valid: %s.", name, err.Message)
	}
	named := *known
	if named.Field == "" {
		named.Field = name
	}
	return &named
}

// errorReporter turns the errors of one response into what the client may see, and logs the details that it
// hides.
type errorReporter struct {
	log          *slog.Logger
	operation    string
	id           string // the request id; if empty, one is generated for the first log line
	outageLogged bool   // an outage is logged once for each response
}

// present returns all that a client may see of an error.
func (r *errorReporter) present(err error) *gqlerror.Error {
	shown := &gqlerror.Error{}
	if placed, ok := errors.AsType[*gqlerror.Error](err); ok {
		shown.Path = placed.Path
		shown.Locations = placed.Locations[:min(len(placed.Locations), maxLocations)]
	}
	known, ok := errors.AsType[*fault.Error](err)
	switch {
	case ok:
	case errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		known = interrupted()
	default:
		known = fault.New(fault.Internal, "The server failed. Try again, and report the requestId if it keeps failing.")
	}
	shown.Message, shown.Extensions = shorten(known.Message), extensions(known)

	switch {
	case known.Code == fault.Internal:
		shown.Extensions["requestId"] = r.logBug(err, shown)
	case known.Code == fault.Unavailable && known.Cause != nil && !r.outageLogged && !errors.Is(err, context.Canceled):
		r.outageLogged = true
		r.log.Warn("request failed", "requestId", r.requestID(), "operation", r.operation, "path", shown.Path.String(), "error", known.Cause)
	}
	return shown
}

func (r *errorReporter) requestID() string {
	if r.id == "" {
		r.id = NewRequestID()
	}
	return r.id
}

func (r *errorReporter) logBug(err error, shown *gqlerror.Error) (requestID string) {
	log := r.log.With("requestId", r.requestID(), "operation", r.operation, "path", shown.Path.String())
	if panicked, ok := errors.AsType[*panicError](err); ok {
		log = log.With("stack", panicked.stack)
	}
	log.Error("internal error", "error", err.Error())
	return r.id
}

func extensions(known *fault.Error) map[string]any {
	shown := map[string]any{"code": string(known.Code)}
	if known.Field != "" {
		shown["field"] = shorten(known.Field)
	}
	if known.Limit != 0 {
		shown["limit"] = known.Limit
	}
	if known.RetryAfter > 0 {
		shown["retryAfterSeconds"] = int((known.RetryAfter + time.Second - 1) / time.Second)
	}
	if known.Suspension != nil {
		shown["suspension"] = known.Suspension
	}
	return shown
}

// Code returns the code of the first error of a response from this package.
func Code(response *graphql.Response) fault.Code {
	if len(response.Errors) == 0 {
		return ""
	}
	code, _ := response.Errors[0].Extensions["code"].(string)
	return fault.Code(code)
}

// shorten bounds a text that may quote the request.
func shorten(text string) string {
	if len(text) <= maxMessageBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxMessageBytes], "") + "…"
}

func interrupted() *fault.Error {
	return fault.New(fault.Unavailable, "The request ran out of time or was cancelled. Try again shortly.")
}

// panicError is a recovered panic.
type panicError struct {
	value string
	stack string
}

func newPanicError(value any) *panicError {
	return &panicError{value: fmt.Sprint(value), stack: string(debug.Stack())}
}

func (e *panicError) Error() string { return "panic: " + e.value }
