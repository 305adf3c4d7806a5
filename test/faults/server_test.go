package faults

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/kit"
)

const password = "hunter2-hunter2"

// server is a process that serves, and a client of it.
type server struct {
	*process
	url    string
	client *http.Client
}

var announcement = regexp.MustCompile(`(?s)GraphQL +(http://127\.0\.0\.1:\d+)/graphql\nNext: .*\n`)

// serving waits until the process has printed its address.
func (p *process) serving() *server {
	p.t.Helper()
	eventually(p.t, "the server prints its address", func() bool { return announcement.MatchString(p.stdout.String()) || p.ended() })
	if p.ended() {
		p.t.Fatalf("the server did not start:\n%s", p.stderr.String())
	}
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}
	p.t.Cleanup(client.CloseIdleConnections)
	return &server{p, announcement.FindStringSubmatch(p.stdout.String())[1], client}
}

func payload(query string, vars kit.Vars) []byte {
	body, _ := json.Marshal(kit.Vars{"query": query, "variables": vars}) // Tests send only strings and numbers.
	return body
}

func (s *server) open(ctx context.Context, token, accept string, body io.Reader) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.url+"/graphql", body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", accept)
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return s.client.Do(request)
}

// send returns an error if the connection breaks, and fails the test if it hangs.
func (s *server) send(token string, body io.Reader) (kit.Response, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	var text []byte
	response, err := s.open(ctx, token, "application/json", body)
	if err == nil {
		text, err = io.ReadAll(response.Body)
		err = errors.Join(err, response.Body.Close())
	}
	if errors.Is(err, context.DeadlineExceeded) {
		s.t.Errorf("a request hangs: %v", err)
	}
	return kit.Response{Result: gjson.ParseBytes(text)}, err
}

func (s *server) try(token, query string, vars kit.Vars) (kit.Response, error) {
	return s.send(token, bytes.NewReader(payload(query, vars)))
}

// answer returns the response to an operation that has to get one.
func (s *server) answer(token, query string, vars kit.Vars) kit.Response {
	s.t.Helper()
	response, err := s.try(token, query, vars)
	must(s.t, err)
	return response
}

// must returns the data of an operation that has to succeed.
func (s *server) must(token, query string, vars kit.Vars) gjson.Result {
	s.t.Helper()
	response := s.answer(token, query, vars)
	if response.Code() != "" {
		s.t.Fatalf("%.200s\nfailed: %.600s", query, response.Raw)
	}
	return response.Get("data")
}

// register returns the token and the id of a new account.
func (s *server) register(handle string) (token, user string) {
	s.t.Helper()
	login := s.must("", `mutation($input: RegisterInput!) { register(input: $input) { token viewer { user { id } } } }`,
		kit.Vars{"input": kit.Vars{"handle": handle, "password": password}}).Get("register")
	return login.Get("token").String(), login.Get("viewer.user.id").String()
}

const publicPost = `mutation($text: String) { createPost(input: {text: $text, audience: PUBLIC}) { id } }`

func (s *server) post(token, text string) string {
	s.t.Helper()
	return s.must(token, publicPost, kit.Vars{"text": text}).Get("createPost.id").String()
}

// upload uploads a picture and returns its URL.
func (s *server) upload(token string, picture []byte) string {
	s.t.Helper()
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	must(s.t, errors.Join(form.WriteField("operations", string(payload(kit.UploadMedia, kit.Vars{"file": nil}))), form.WriteField("map", `{"0":["variables.file"]}`)))
	file, err := form.CreateFormFile("0", "picture")
	must(s.t, err)
	_, err = file.Write(picture)
	must(s.t, errors.Join(err, form.Close()))
	request, err := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.url+"/graphql", &body)
	must(s.t, err)
	request.Header = http.Header{"Content-Type": {form.FormDataContentType()}, "Authorization": {"Bearer " + token}}
	response, err := s.client.Do(request)
	must(s.t, err)
	answer, err := io.ReadAll(response.Body)
	must(s.t, errors.Join(err, response.Body.Close()))
	contains(s.t, string(answer), `{"data":{"uploadMedia":{`)
	return gjson.GetBytes(answer, "data.uploadMedia.url").String()
}

func (s *server) get(path string) (status int, body string) {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+path, nil)
	must(s.t, err)
	response, err := s.client.Do(request)
	must(s.t, err)
	text, err := io.ReadAll(response.Body)
	must(s.t, errors.Join(err, response.Body.Close()))
	return response.StatusCode, string(text)
}

// walk returns all the nodes of the connection at path. The query takes $after.
func (s *server) walk(token, query, path string) (nodes []gjson.Result) {
	s.t.Helper()
	for vars := (kit.Vars{}); ; {
		page := s.must(token, query, vars).Get(path)
		nodes = append(nodes, page.Get("nodes").Array()...)
		if !page.Get("pageInfo.hasNextPage").Bool() {
			return nodes
		}
		vars["after"] = page.Get("pageInfo.endCursor").String()
	}
}

// subscription collects the events of one stream.
type subscription struct {
	t      *testing.T
	mu     sync.Mutex
	events []gjson.Result
}

// subscribe opens an event stream, and returns once the subscription is active.
func (s *server) subscribe(token, query string) *subscription {
	s.t.Helper()
	response, err := s.open(s.t.Context(), token, "text/event-stream", bytes.NewReader(payload(query, nil)))
	must(s.t, err)
	sub := &subscription{t: s.t}
	go func() {
		defer func() { _ = response.Body.Close() }()
		for lines := bufio.NewScanner(response.Body); lines.Scan(); {
			if event, ok := strings.CutPrefix(lines.Text(), "data: "); ok {
				sub.mu.Lock()
				sub.events = append(sub.events, gjson.Parse(event))
				sub.mu.Unlock()
			}
		}
	}()
	return sub
}

func (s *subscription) received() []gjson.Result {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

func (s *subscription) has(text string) bool {
	return slices.ContainsFunc(s.received(), func(event gjson.Result) bool { return strings.Contains(event.Raw, text) })
}

func (s *subscription) await(text string) {
	s.t.Helper()
	eventually(s.t, "an event says "+text, func() bool { return s.has(text) })
}
