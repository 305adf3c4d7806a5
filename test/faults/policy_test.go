package faults

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/kith/kith/test/kit"
)

const (
	listedQuery   = `{ viewer { id } }`
	unlistedQuery = `{ __typename }`
)

func sha(query string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(query))) }

func hashed(query string) kit.Vars {
	return kit.Vars{"persistedQuery": kit.Vars{"version": 1, "sha256Hash": sha(query)}}
}

// outcome returns the code of the request's error, or else its data.
func (s *server) outcome(request kit.Vars) string {
	s.t.Helper()
	body, err := json.Marshal(request)
	must(s.t, err)
	response, err := s.send("", bytes.NewReader(body))
	must(s.t, err)
	return response.Code() + response.Get("data").Raw
}

func TestAPersistedQueryIsKnownOnlyByItsOwnHash(t *testing.T) {
	t.Parallel()
	s := embedded(t).start(0)
	byHash := kit.Vars{"extensions": hashed(listedQuery)}
	kit.Equal(t, "another query under the hash", s.outcome(kit.Vars{"query": unlistedQuery, "extensions": hashed(listedQuery)}), "BAD_USER_INPUT")
	kit.Equal(t, "the hash at first", s.outcome(byHash), "PERSISTED_QUERY_NOT_FOUND")
	body, err := json.Marshal(byHash)
	must(t, err)
	response, err := s.open(t.Context(), "", "application/graphql-response+json", bytes.NewReader(body))
	must(t, err)
	kit.Equal(t, "its status under the newer media type", []any{response.Status, response.Body.Close()}, []any{"200 OK", nil})
	kit.Equal(t, "with its query", s.outcome(kit.Vars{"query": listedQuery, "extensions": hashed(listedQuery)}), `{"viewer":null}`)
	kit.Equal(t, "the hash at last", s.outcome(byHash), `{"viewer":null}`)
	kit.Equal(t, "an id without a list", s.outcome(kit.Vars{"documentId": "a"}), "BAD_USER_INPUT")
}

func TestOnlyTrustedDocumentsRun(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	s := d.start(0, "--trusted-documents", d.file(`{"a": "`+listedQuery+`"}`),
		"--trusted-documents", d.file(`{"format": "apollo-persisted-query-manifest", "version": 1, "operations": [{"id": "b", "body": "mutation { logOut }"}]}`))
	for _, request := range []kit.Vars{
		{"documentId": "a"}, {"documentId": "sha256:" + sha(listedQuery)}, {"extensions": hashed(listedQuery)}, {"query": listedQuery},
	} {
		kit.Equal(t, fmt.Sprint(request), s.outcome(request), `{"viewer":null}`)
	}
	for _, request := range []kit.Vars{
		{"query": unlistedQuery}, {"documentId": "c"}, {"query": unlistedQuery, "documentId": "a"},
		{"query": unlistedQuery, "extensions": hashed(listedQuery)},
		{"query": unlistedQuery, "extensions": hashed(unlistedQuery)}, {"extensions": hashed(unlistedQuery)},
	} {
		kit.Equal(t, fmt.Sprint(request), s.outcome(request), "FORBIDDEN")
	}
	for query, want := range map[string]string{
		"documentId=a": `{"viewer":null}`, "documentId=b": "cannot be sent by GET", "query=" + url.QueryEscape(unlistedQuery): "FORBIDDEN",
	} {
		_, body := s.get("/graphql?" + query)
		contains(t, body, want)
	}

	socket, _, err := (&websocket.Dialer{Subprotocols: []string{string(kit.Socket)}}).Dial("ws"+strings.TrimPrefix(s.url, "http")+"/graphql", nil)
	must(t, err)
	defer func() { must(t, socket.Close()) }()
	must(t, socket.SetReadDeadline(time.Now().Add(patience)))
	exchange := func(message kit.Vars) string {
		must(t, socket.WriteJSON(message))
		_, answer, err := socket.ReadMessage()
		must(t, err)
		return string(answer)
	}
	contains(t, exchange(kit.Vars{"type": "connection_init"}), "connection_ack")
	contains(t, exchange(kit.Vars{"type": "subscribe", "id": "1", "payload": kit.Vars{"query": unlistedQuery}}), "FORBIDDEN")
	contains(t, exchange(kit.Vars{"type": "subscribe", "id": "2", "payload": kit.Vars{"documentId": "a"}}), `{"viewer":null}`)
}

func TestABadManifestStopsTheStart(t *testing.T) {
	t.Parallel()
	d := embedded(t)
	serve := func(manifests string) *process { return d.kith("serve", anyPort, "--trusted-documents", manifests) }
	serve("absent.json").exits(1, "--trusted-documents", "absent.json")
	for _, malformed := range []string{"", "{}", "null", listedQuery, `{"operations": []}`} {
		serve(d.file(malformed)).exits(1, "at least one document")
	}
	serve(d.file(`{"a": "{ fede { nodes { id } } }"}`)).exits(1, `document "a"`, "fede")
	serve(d.file(`{"a": "`+listedQuery+`"}`)+","+d.file(`{"a": "`+unlistedQuery+`"}`)).exits(1, "another document")
}

func TestIntrospectionCanBeTurnedOff(t *testing.T) {
	t.Parallel()
	on, off := embedded(t).start(0), embedded(t).start(0, "--introspection", "off")
	for _, query := range []string{
		`{ __schema { queryType { name } } }`,
		`{ alias: __type(name: "Query") { name } }`,
		`{ __typename ... { ...Inner } } fragment Inner on Query { __type(name: "Query") { name } }`,
	} {
		contains(t, on.outcome(kit.Vars{"query": query}), `{"name":"Query"}`)
		kit.Equal(t, query, off.outcome(kit.Vars{"query": query}), "FORBIDDEN")
	}
	kit.Equal(t, "__typename", off.outcome(kit.Vars{"query": `{ __typename }`}), `{"__typename":"Query"}`)
}
