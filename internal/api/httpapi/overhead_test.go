package httpapi_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/internal/api/httpapi"
)

// BenchmarkOverhead measures what a request with a known query costs between
// net/http and the executor, for an answer the size of a feed page.
func BenchmarkOverhead(b *testing.B) {
	parsed := gqlparser.MustLoadSchema(&ast.Source{Input: sdl})
	page := []byte(`{"echo":"` + strings.Repeat("x", 8000) + `"}`)
	server := httpapi.New(httpapi.Config{Schema: cannedSchema{parsed: parsed, data: page}})
	text := `{"query":"query($n: Int) { page(first: $n) {` + aliases(20, "whoami") + `} }","variables":{"n":20}}`
	request := httptest.NewRequest(http.MethodPost, "/graphql", nil)
	request.Header.Set("Content-Type", "application/json")
	body, recorder := &rewindable{}, httptest.NewRecorder()
	request.Body = body
	b.ReportAllocs()
	for b.Loop() {
		body.Reset(text)
		recorder.Body.Reset()
		server.ServeHTTP(recorder, request)
	}
	if recorder.Body.Len() < len(page) {
		b.Fatal(recorder.Body)
	}
}

type cannedSchema struct {
	graphql.ExecutableSchema
	parsed *ast.Schema
	data   []byte
}

func (s cannedSchema) Schema() *ast.Schema { return s.parsed }

func (s cannedSchema) Exec(context.Context) graphql.ResponseHandler {
	return graphql.OneShot(&graphql.Response{Data: s.data})
}

type rewindable struct{ strings.Reader }

func (*rewindable) Close() error { return nil }
