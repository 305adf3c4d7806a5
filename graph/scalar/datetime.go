// Package scalar reads and writes the API's own scalars.
package scalar

import (
	"io"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/internal/base/fault"
)

// AppendDateTime adds the JSON of an instant, in UTC with milliseconds.
func AppendDateTime(to []byte, t time.Time) []byte {
	// The standard layout has a fast path that one with milliseconds lacks.
	to = t.UTC().AppendFormat(append(to, '"'), time.RFC3339)
	millis := t.Nanosecond() / int(time.Millisecond)
	return append(to[:len(to)-len("Z")], '.', digit(millis/100), digit(millis/10), digit(millis), 'Z', '"')
}

func digit(n int) byte { return "0123456789"[n%10] }

// MarshalDateTime is AppendDateTime for gqlgen.
func MarshalDateTime(t time.Time) graphql.Marshaler {
	return graphql.WriterFunc(func(w io.Writer) { _, _ = w.Write(AppendDateTime(nil, t)) })
}

// UnmarshalDateTime reads an RFC 3339 instant with any offset.
func UnmarshalDateTime(value any) (time.Time, error) {
	text, _ := value.(string)
	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return t, fault.BadInput("", "A DateTime looks like 2026-01-31T12:00:00Z.")
	}
	return t, nil
}
