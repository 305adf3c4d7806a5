package operation

import (
	"encoding/json"
	"io"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// Encoded is the JSON of a response. Its data is the executor's own bytes,
// neither copied nor parsed again.
type Encoded struct {
	head string
	data []byte
	tail string
}

// Encode encodes a response from this package. It leaves out data that is
// absent, which tells a client that the operation did not run.
func Encode(response *graphql.Response) Encoded {
	encoded := Encoded{head: `{"data":`, data: response.Data, tail: "}"}
	switch {
	case len(response.Data) == 0:
		encoded.head = `{"errors":` + EncodeErrors(response).head
	case len(response.Errors) > 0:
		encoded.head = `{"errors":` + EncodeErrors(response).head + `,"data":`
	}
	if len(response.Extensions) > 0 {
		// Extensions are optional. If they cannot be encoded, the client still gets its data.
		if text, err := json.Marshal(response.Extensions); err == nil {
			encoded.tail = `,"extensions":` + string(text) + "}"
		}
	}
	return encoded
}

// EncodeErrors encodes only the list of errors of a response from this package.
func EncodeErrors(response *graphql.Response) Encoded {
	text, _ := json.Marshal(response.Errors) // Presented errors hold only strings and integers.
	return Encoded{head: string(text)}
}

// EncodeAsOneError encodes the first error of a response from this package, with the whole
// list under "errors", where the JavaScript client of the old socket protocol looks for it.
func EncodeAsOneError(response *graphql.Response) Encoded {
	var one struct {
		*gqlerror.Error
		Errors gqlerror.List `json:"errors"`
	}
	one.Errors = response.Errors
	if len(one.Errors) > 0 {
		one.Error = one.Errors[0]
	}
	text, _ := json.Marshal(one) // Presented errors hold only strings and integers.
	return Encoded{head: string(text)}
}

// Between returns the JSON with a prefix and a suffix added.
func (e Encoded) Between(before, after string) Encoded {
	return Encoded{head: before + e.head, data: e.data, tail: e.tail + after}
}

// Len is the number of bytes that WriteTo writes.
func (e Encoded) Len() int { return len(e.head) + len(e.data) + len(e.tail) }

// WriteTo implements io.WriterTo.
func (e Encoded) WriteTo(w io.Writer) (int64, error) {
	head, err := io.WriteString(w, e.head)
	if err != nil {
		return int64(head), err
	}
	data, err := w.Write(e.data)
	if err != nil {
		return int64(head + data), err
	}
	tail, err := io.WriteString(w, e.tail)
	return int64(head + data + tail), err
}
