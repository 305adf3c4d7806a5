package operation

import (
	"bytes"
	"context"
	"errors"
	"io"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/kith/kith/internal/base/fault"
)

// MaxResponseBytes bounds the data of one response.
const MaxResponseBytes = 32 << 20

var errTooLarge = errors.New("the response is too large")

// tally counts the bytes and errors of the response that is being produced.
type tally struct {
	bytes    atomic.Int64
	errors   atomic.Int64
	reporter errorReporter
	reserved reservation
}

// allows reports whether the response may have that size.
func (t *tally) allows(size int64) bool { return size <= MaxResponseBytes && t.reserved.grow(size) }

func (t *tally) reset() {
	t.bytes.Store(0)
	t.errors.Store(0)
	t.reporter.outageLogged = false
}

// finish returns the response as the client may see it.
func (t *tally) finish(response *graphql.Response) *graphql.Response {
	if t.bytes.Load() > MaxResponseBytes || len(response.Data) > MaxResponseBytes {
		tooLarge := fault.TooMuch("", MaxResponseBytes,
			"The response is larger than %d bytes. Ask for smaller pages or fewer fields.", MaxResponseBytes)
		// The data is null, not absent: the operation did run.
		return &graphql.Response{Data: []byte("null"), Errors: gqlerror.List{t.reporter.present(tooLarge)}}
	}
	if t.reserved.refused || !t.reserved.grow(int64(len(response.Data))) {
		busy := fault.New(fault.Unavailable, "The server is busy with other large responses. Try again shortly, or ask for less.")
		return &graphql.Response{Data: []byte("null"), Errors: gqlerror.List{t.reporter.present(busy)}}
	}
	if len(response.Errors) == 0 {
		return response
	}
	shown := *response
	shown.Errors = make(gqlerror.List, min(len(response.Errors), maxErrors))
	for i := range shown.Errors {
		shown.Errors[i] = t.reporter.present(response.Errors[i])
	}
	return &shown
}

// boundRootField limits the response size of a query or a mutation. gqlgen resolves fields into a tree that
// only points at their strings, and then writes the tree out. Memory grows only during that writing, which may
// repeat one string many times, so the limit applies there.
func boundRootField(ctx context.Context, next graphql.RootResolver) graphql.Marshaler {
	tree := next(ctx)
	// The executor recognizes null by comparing with these values, so they must not be wrapped.
	if tree == graphql.Null || tree == graphql.RequiredNull {
		return tree
	}
	return &boundedField{tree: tree, tally: &running(ctx).tally}
}

// boundedField measures a root field before it writes it. So a refused response allocates no buffer, and an
// accepted one allocates only what it needs.
type boundedField struct {
	tree  graphql.Marshaler
	tally *tally
	size  int64
}

func (f *boundedField) MarshalGQL(out io.Writer) {
	f.measure()
	if !f.tally.allows(f.tally.bytes.Add(f.size)) {
		return
	}
	if buffer, ok := out.(*bytes.Buffer); ok {
		buffer.Grow(int(f.size) + len("}"))
	}
	f.tree.MarshalGQL(out)
}

func (f *boundedField) measure() {
	if finished, ok := f.tree.(interface{ Len() int }); ok {
		f.size = int64(finished.Len())
		return
	}
	defer func() {
		if f.pastLimit() {
			_ = recover()
		}
	}()
	f.tree.MarshalGQL(f)
}

func (f *boundedField) pastLimit() bool { return f.tally.bytes.Load()+f.size > MaxResponseBytes }

func (f *boundedField) Write(p []byte) (int, error)       { return f.count(len(p)), nil }
func (f *boundedField) WriteString(s string) (int, error) { return f.count(len(s)), nil }

// count adds to the size, and panics once that is over the limit; measure recovers. Returning an error would
// not work, because marshalers ignore errors and would go on escaping gigabytes of text.
func (f *boundedField) count(bytes int) int {
	f.size += int64(bytes)
	if f.pastLimit() {
		panic(errTooLarge)
	}
	return bytes
}

// meterFields limits the size of a subscription's events. gqlgen has no hook around the writing of an event,
// so keys and strings are counted as they are resolved.
func (t *tally) meterFields(inner graphql.FieldMiddleware) graphql.FieldMiddleware {
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		if !t.allows(t.bytes.Load()) {
			return nil, errTooLarge
		}
		value, err := inner(ctx, next)
		size := len(graphql.GetFieldContext(ctx).Field.Alias) + textBytes(value)
		if !t.allows(t.bytes.Add(int64(size))) {
			return nil, errTooLarge
		}
		return value, err
	}
}

// textBytes returns the length of custom data, or of a string or *string after JSON escaping, and 0 for any
// other value.
func textBytes(value any) int {
	if data, ok := value.(interface{ Size(limit int) int }); ok {
		return data.Size(MaxResponseBytes)
	}
	text, _ := value.(string)
	if optional, ok := value.(*string); ok && optional != nil {
		text = *optional
	}
	size := len(text)
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\' || c == '\n' || c == '\r' || c == '\t':
			size++
		case c < ' ':
			size += len(`\u0000`) - 1
		}
	}
	return size
}
