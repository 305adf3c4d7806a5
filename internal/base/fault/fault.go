// Package fault holds the errors that a client may be shown. Any other error is
// a bug: its details go to the log, and the client gets INTERNAL.
package fault

import (
	"errors"
	"fmt"
	"time"
)

// Code is the value of extensions.code in a GraphQL error.
type Code string

// The codes, described in docs/api.md.
const (
	Unauthenticated    Code = "UNAUTHENTICATED"
	InvalidCredentials Code = "INVALID_CREDENTIALS" //nolint:gosec // The name of an error, not a secret.
	Forbidden          Code = "FORBIDDEN"
	NotFound           Code = "NOT_FOUND"
	BadUserInput       Code = "BAD_USER_INPUT"
	Conflict           Code = "CONFLICT"
	LimitExceeded      Code = "LIMIT_EXCEEDED"
	RateLimited        Code = "RATE_LIMITED"
	ContentRejected    Code = "CONTENT_REJECTED"
	InsufficientFunds  Code = "INSUFFICIENT_FUNDS"
	Unavailable        Code = "UNAVAILABLE"
	Internal           Code = "INTERNAL"

	PersistedQueryNotFound Code = "PERSISTED_QUERY_NOT_FOUND"
)

// Error is a failure that the client can understand and act on.
type Error struct {
	Code Code
	// Message names the cause and what to do. It is all that the client reads.
	Message    string
	Field      string
	Limit      int
	RetryAfter time.Duration
	// Suspension is set if the caller's own account is suspended.
	Suspension *Suspension
	// Cause is for the log only.
	Cause error
}

// Suspension is the value of extensions.suspension.
type Suspension struct {
	Reason *string    `json:"reason"`
	Until  *time.Time `json:"until"`
}

func (e *Error) Error() string {
	if e.Cause != nil {
		return e.Message + " (" + e.Cause.Error() + ")"
	}
	return e.Message
}

func (e *Error) Unwrap() error { return e.Cause }

// New returns an error that needs no more than a code and a message.
func New(code Code, message string) *Error {
	return &Error{Code: code, Message: message}
}

// BadInput returns the error for one invalid argument or input field.
func BadInput(field, format string, args ...any) *Error {
	return &Error{Code: BadUserInput, Field: field, Message: fmt.Sprintf(format, args...)}
}

// TooMuch reports input past a stated limit. The field may be empty.
func TooMuch(field string, limit int, format string, args ...any) *Error {
	return &Error{Code: LimitExceeded, Field: field, Limit: limit, Message: fmt.Sprintf(format, args...)}
}

// Missing returns the error for a mutation's target that is absent or hidden from the viewer. It takes
// only the noun, so that the message cannot reveal which of the two is the case.
func Missing(noun string) *Error {
	return New(NotFound, "No such "+noun+" was found. Check the id.")
}

// Down reports that a store did not answer.
func Down(cause error) *Error {
	return &Error{Code: Unavailable, Message: "A store is not answering. Try again shortly.", Cause: cause}
}

// Is reports whether err carries the code.
func Is(err error, code Code) bool {
	known, ok := errors.AsType[*Error](err)
	return ok && known.Code == code
}
