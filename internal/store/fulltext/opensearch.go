package fulltext

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

// OpenSearchName starts what OpenSearch.Prepare returns.
const OpenSearchName = "OpenSearch"

const (
	// bulkBytes keeps a request well below the 10 MB that small hosted clusters take.
	bulkBytes    = 2 << 20
	writeTimeout = 30 * time.Second
)

// indexDefinition keeps no source, and sorts the documents as searches do, so that a search can stop at its limit.
const indexDefinition = `{
	"aliases": {%q: {}},
	"settings": {"sort.field": "id", "sort.order": "desc", "auto_expand_replicas": "0-1", "refresh_interval": "1s"},
	"mappings": {"dynamic": "strict", "_source": {"enabled": false}, "properties": {
		"id": {"type": "long"},
		"reader": {"type": "keyword", "doc_values": false},
		"terms": {"type": "text", "analyzer": "whitespace", "norms": false},
		"digest": {"type": "keyword", "index": false}
	}}
}`

// OpenSearch is the engine that keeps the documents in one index of an OpenSearch cluster.
type OpenSearch struct {
	client  *http.Client
	cluster *url.URL
	// alias is how requests name the index. A write to a missing index would create it with the wrong
	// settings, but one to a missing alias can be refused.
	alias       string
	readTimeout time.Duration
}

// NewOpenSearch returns the engine without connecting. The address may hold a user name and a password.
func NewOpenSearch(address, deployment string, readTimeout time.Duration) (*OpenSearch, error) {
	cluster, err := url.Parse(address)
	if err != nil || cluster.Host == "" || cluster.Scheme != "http" && cluster.Scheme != "https" {
		return nil, errors.New("--opensearch looks like http://localhost:9200 or https://user:password@host:9200")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 32
	return &OpenSearch{&http.Client{Transport: transport}, cluster, "kith-posts-" + strings.ToLower(deployment), readTimeout}, nil
}

// Close drops idle connections.
func (o *OpenSearch) Close() { o.client.CloseIdleConnections() }

// refusal is an error that OpenSearch reports, for a request or for one of its items.
type refusal struct{ kind, reason string }

func (r refusal) Error() string { return fmt.Sprintf("%s: %.300s", r.kind, r.reason) }

func refusalIn(answer gjson.Result) refusal {
	return refusal{answer.Get("error.type").String(), answer.Get("error.reason").String()}
}

func unavailable(cause error) error {
	return &fault.Error{Code: fault.Unavailable, Message: "Search is not available just now. Try again shortly.", Cause: fmt.Errorf("OpenSearch: %w", cause)}
}

func (o *OpenSearch) call(ctx context.Context, timeout time.Duration, method, path string, body []byte) (gjson.Result, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	path, parameters, _ := strings.Cut(path, "?")
	address := o.cluster.JoinPath(path)
	address.RawQuery = parameters
	request, err := http.NewRequestWithContext(ctx, method, address.String(), bytes.NewReader(body))
	if err != nil {
		return gjson.Result{}, err
	}
	request.Header.Set("Content-Type", "application/json")
	response, err := o.client.Do(request) // Its errors show no password.
	if err != nil {
		return gjson.Result{}, unavailable(err)
	}
	defer func() { _ = response.Body.Close() }()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
	case response.StatusCode != http.StatusOK:
		err = fmt.Errorf("status %d: %w", response.StatusCode, refusalIn(gjson.ParseBytes(answer)))
	case !gjson.ValidBytes(answer):
		err = errors.New("the answer is not JSON; is this the address of OpenSearch?")
	default:
		return gjson.ParseBytes(answer), nil
	}
	return gjson.Result{}, unavailable(err)
}

// Prepare implements Engine.
func (o *OpenSearch) Prepare(ctx context.Context) (string, error) {
	read := func() (gjson.Result, error) {
		return o.call(ctx, o.readTimeout, http.MethodGet, o.alias+"/_settings/index.uuid", nil)
	}
	settings, err := read()
	if refused, _ := errors.AsType[refusal](err); refused.kind == "index_not_found_exception" {
		_, createErr := o.call(ctx, writeTimeout, http.MethodPut, o.alias+"-1", fmt.Appendf(nil, indexDefinition, o.alias))
		if settings, err = read(); err != nil { // Otherwise the index is there, even if another process made it.
			err = errors.Join(createErr, err)
		}
	}
	return OpenSearchName + " " + settings.Get("*.settings.index.uuid").String(), err
}

// Refresh implements Engine.
func (o *OpenSearch) Refresh(ctx context.Context) error {
	_, err := o.call(ctx, writeTimeout, http.MethodPost, o.alias+"/_refresh", nil)
	return err
}

// Store implements Engine.
func (o *OpenSearch) Store(ctx context.Context, documents []Document, readAt time.Time) error {
	const action = `{%q: {"_id": "%d", "version": %d, "version_type": "external_gte"}}` + "\n"
	var body []byte
	for n, d := range documents {
		if d.Terms == "" {
			body = fmt.Appendf(body, action, "delete", d.ID, readAt.UnixMicro())
		} else {
			body = fmt.Appendf(body, action, "index", d.ID, readAt.UnixMicro())
			body = fmt.Appendf(body, `{"id": %d, "reader": "%s", "digest": "%s", "terms": "%s"}`+"\n", d.ID, d.Reader, d.Digest(), d.Terms)
		}
		if len(body) < bulkBytes && n < len(documents)-1 {
			continue
		}
		answer, err := o.call(ctx, writeTimeout, http.MethodPost, o.alias+"/_bulk?require_alias=true&filter_path=items.*.error", body)
		if err != nil {
			return err
		}
		if failed := answer.Get("items.0.*"); failed.Exists() {
			return unavailable(refusalIn(failed))
		}
		body = nil
	}
	return nil
}

// clause is a part of OpenSearch's query language: the kind of match, the field, and what the field must hold.
type clause[Value any] = map[string]map[string]Value

func encode[Value any](kind, field string, value Value) json.RawMessage {
	encoded, _ := json.Marshal(clause[Value]{kind: {field: value}}) //nolint:errchkjson // It holds only strings and numbers.
	return encoded
}

// search returns the newest documents that pass all the filters.
func (o *OpenSearch) search(ctx context.Context, size int, fields string, filters ...json.RawMessage) (hits []gjson.Result, err error) {
	body := fmt.Appendf(nil, `{"size": %d, "track_total_hits": false, "stored_fields": "_none_", "docvalue_fields": [%s], "sort": {"id": "desc"}, "query": %s}`,
		size, fields, encode("bool", "filter", filters))
	answer, err := o.call(ctx, o.readTimeout, http.MethodPost, o.alias+"/_search?allow_partial_search_results=false&filter_path=hits.hits.sort,hits.hits.fields", body)
	return answer.Get("hits.hits").Array(), err
}

func idOf(hit gjson.Result) id.ID { return id.ID(hit.Get("sort.0").Int()) }

func (o *OpenSearch) scan(ctx context.Context, r model.Range, filters ...json.RawMessage) (model.Run, error) {
	hits, err := o.search(ctx, r.Limit+1, "", append(filters, encode("range", "id", map[string]int64{"gt": int64(r.Above), "lt": int64(r.Below)}))...)
	return model.Run{Entries: model.Entries(slice.Map(hits[:min(len(hits), r.Limit)], idOf)), More: len(hits) > r.Limit}, err
}

// Scan implements Engine.
func (o *OpenSearch) Scan(ctx context.Context, r model.Range) (model.Run, error) {
	return o.scan(ctx, r)
}

// Find implements Engine.
func (o *OpenSearch) Find(ctx context.Context, q Query, r model.Range) (model.Run, error) {
	phrases := slice.Map(q.phrases, func(phrase []Token) json.RawMessage { return encode("match_phrase", "terms", join(phrase, " ")) })
	return o.scan(ctx, r, append(phrases, encode("terms", "reader", q.readers))...)
}

// Digests implements Engine.
func (o *OpenSearch) Digests(ctx context.Context, ids []id.ID) (map[id.ID]string, error) {
	hits, err := o.search(ctx, len(ids), `"digest"`, encode("terms", "id", slice.Map(ids, func(one id.ID) int64 { return int64(one) })))
	digests := make(map[id.ID]string, len(hits))
	for _, hit := range hits {
		digests[idOf(hit)] = hit.Get("fields.digest.0").String()
	}
	return digests, err
}
