package operation

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/url"
	"unicode/utf8"

	"github.com/kith/kith/internal/api/querysize"
	"github.com/kith/kith/internal/base/fault"
)

// Request is what a client asks, on any transport.
type Request struct {
	Query         string         `json:"query"`
	OperationName string         `json:"operationName"`
	Variables     map[string]any `json:"variables"`
	Extensions    map[string]any `json:"extensions"`
	// DocumentID names a trusted document, in place of Query.
	DocumentID string `json:"documentId"`
}

// FromJSON reads a request body or the payload of a socket message. The result shares no memory with text, so
// the caller may reuse that buffer.
func FromJSON(text []byte) (Request, error) {
	var request Request
	if err := decode(text, "", &request); err != nil {
		return Request{}, err
	}
	return request, request.check()
}

// FromURL reads the query string of a GET request.
func FromURL(rawQuery string) (Request, error) {
	values, err := url.ParseQuery(rawQuery)
	if err != nil {
		return Request{}, fault.BadInput("", "The URL's query string is malformed: %v.", err)
	}
	request := Request{Query: values.Get("query"), OperationName: values.Get("operationName"), DocumentID: values.Get("documentId")}
	if !utf8.ValidString(request.Query) {
		return Request{}, fault.BadInput("query", "The query is not valid UTF-8.")
	}
	if request.Variables, err = objectParameter(values, "variables"); err != nil {
		return Request{}, err
	}
	if request.Extensions, err = objectParameter(values, "extensions"); err != nil {
		return Request{}, err
	}
	return request, request.check()
}

func objectParameter(values url.Values, name string) (object map[string]any, err error) {
	if text := values.Get(name); text != "" {
		err = decode([]byte(text), name, &object)
	}
	return object, err
}

func (r Request) check() error {
	if r.Query == "" && r.DocumentID == "" && r.queryHash() == "" {
		return fault.BadInput("query", `The request has no query. Send one such as {"query": "{ __typename }"}.`)
	}
	return nil
}

// queryHash returns the SHA-256 by which Apollo and urql name a persisted query, if any.
func (r Request) queryHash() string {
	persisted, _ := r.Extensions["persistedQuery"].(map[string]any)
	hash, _ := persisted["sha256Hash"].(string)
	return hash
}

// decode reads one JSON object: the named parameter, or else the whole request.
func decode(text []byte, parameter string, into any) error {
	if err := querysize.CheckJSON(text); err != nil {
		return err
	}
	// The decoder would replace bad bytes in silence, and so change a user's text.
	if !utf8.Valid(text) {
		return fault.BadInput(parameter, "The request is not valid UTF-8.")
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(into); err != nil {
		return explainJSON(err, parameter)
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return fault.BadInput(parameter, "The request has more text after its JSON object. Send one object.")
	}
	return nil
}

func explainJSON(err error, parameter string) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fault.BadInput(parameter, "The request is not valid JSON: %v at byte %d.", syntax, syntax.Offset)
	}
	mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fault.BadInput(parameter, "The request's JSON is empty or cut short.")
	}
	if parameter == "" {
		parameter = mismatch.Field
	}
	switch parameter {
	case "":
		return fault.BadInput("", "The request must be one JSON object, not a JSON %s.", mismatch.Value)
	case "query", "operationName", "documentId":
		return fault.BadInput(parameter, "%q must be a string, not a JSON %s.", parameter, mismatch.Value)
	default:
		return fault.BadInput(parameter, "%q must be an object, not a JSON %s.", parameter, mismatch.Value)
	}
}
