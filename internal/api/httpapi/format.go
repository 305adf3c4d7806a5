package httpapi

import (
	"mime"
	"net/http"
	"strconv"
	"strings"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/base/fault"
)

// format is the media type of an answer.
type format string

const (
	plainJSON   format = "application/json"
	graphqlJSON format = "application/graphql-response+json"
	eventStream format = "text/event-stream"
)

// negotiate picks the format with the highest quality in the Accept headers, and the first one in a tie. A
// client that names no known format gets plain JSON.
func negotiate(accept []string) format {
	best, bestQuality := plainJSON, 0.0
	for _, header := range accept {
		for entry := range strings.SplitSeq(header, ",") {
			name, parameters, _ := strings.Cut(entry, ";")
			switch offered := format(strings.ToLower(strings.TrimSpace(name))); offered {
			case plainJSON, graphqlJSON, eventStream:
				if q := quality(parameters); q > bestQuality {
					best, bestQuality = offered, q
				}
			}
		}
	}
	return best
}

func quality(parameters string) float64 {
	for parameter := range strings.SplitSeq(parameters, ";") {
		if text, ok := strings.CutPrefix(strings.TrimSpace(parameter), "q="); ok {
			q, _ := strconv.ParseFloat(text, 64) // A malformed weight is 0.
			return q
		}
	}
	return 1
}

// contentType returns the Content-Type of a response that is not streamed. For eventStream that is plain JSON.
func (f format) contentType() string {
	if f == graphqlJSON {
		return string(graphqlJSON) + "; charset=utf-8"
	}
	return string(plainJSON) + "; charset=utf-8"
}

// status returns the HTTP status of the response to a well-formed request. Plain JSON always gets 200, because
// its clients treat any other status as a network failure and do not read the errors.
func (f format) status(response *graphql.Response) int {
	if f != graphqlJSON || len(response.Data) > 0 {
		return http.StatusOK
	}
	switch operation.Code(response) {
	case fault.PersistedQueryNotFound:
		// This is a normal step of the persisted query protocol. With another status, Apollo iOS would not
		// send the query.
		return http.StatusOK
	case fault.Unauthenticated:
		return http.StatusUnauthorized
	case fault.Forbidden:
		return http.StatusForbidden
	case fault.RateLimited:
		return http.StatusTooManyRequests
	case fault.Unavailable:
		return http.StatusServiceUnavailable
	case fault.Internal:
		return http.StatusInternalServerError
	default:
		return http.StatusBadRequest
	}
}

func isJSON(contentType string) bool {
	if contentType == string(plainJSON) {
		return true
	}
	name, parameters, err := mime.ParseMediaType(contentType)
	charset := strings.ToLower(parameters["charset"])
	return err == nil && name == string(plainJSON) && (charset == "" || charset == "utf-8" || charset == "utf8")
}

// multipartBoundary returns "" unless the request posts a multipart form.
func multipartBoundary(r *http.Request) string {
	if contentType := r.Header.Get("Content-Type"); r.Method == http.MethodPost && contentType != string(plainJSON) {
		if name, parameters, _ := mime.ParseMediaType(contentType); name == "multipart/form-data" {
			return parameters["boundary"]
		}
	}
	return ""
}
