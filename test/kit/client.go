package kit

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

// Vars are an operation's variables.
type Vars = map[string]any

// Response is a JSON response. Read it with gjson paths, such as data.feed.nodes.#.text.
type Response struct{ gjson.Result }

// Code returns the code of the first error, or "" if there is none.
func (r Response) Code() string { return r.Get("errors.0.extensions.code").String() }

// Strings returns a list of the response as strings.
func Strings(list gjson.Result) []string {
	texts := []string{}
	for _, item := range list.Array() {
		texts = append(texts, item.String())
	}
	return texts
}

// User is a client of the API. Requests alternate between the two servers, so every test also shows
// that a change made on one server is visible on the other.
type User struct {
	Handle, ID, Token string

	world              *World
	pinned             *Server
	address, operation string
	actAs              *string
}

// Password is the password of every account that World.User registers.
const Password = "correct horse"

// User registers a new account.
func (w *World) User(handle string) *User {
	w.t.Helper()
	login := w.Client("").Must(`mutation($handle: String!, $password: String) {
		register(input: {handle: $handle, password: $password}) { token viewer { user { id } } } }`,
		Vars{"handle": handle, "password": Password}).Get("register")
	return &User{Handle: handle, ID: login.Get("viewer.user.id").String(), Token: login.Get("token").String(), world: w}
}

// SignIn returns a client for an account that exists, as `kith token` would.
func (w *World) SignIn(handle string) *User {
	w.t.Helper()
	var line bytes.Buffer
	w.must(w.App().PrintTokens(w.t.Context(), &line, []string{handle}))
	u := w.Client(string(bytes.Fields(line.Bytes())[1]))
	u.Handle, u.ID = handle, u.Must(`{ viewer { user { id } } }`, nil).Get("viewer.user.id").String()
	return u
}

// Client returns a client that sends the token, or none if it is empty.
func (w *World) Client(token string) *User { return &User{Token: token, world: w} }

// On returns a copy of the client that always sends to the given server.
func (u *User) On(server int) *User {
	pinned := *u
	pinned.pinned = u.world.Servers[server]
	return &pinned
}

// From returns a copy of the client that sends the address in X-Forwarded-For, as a proxy would.
func (u *User) From(address string) *User {
	behind := *u
	behind.address = address
	return &behind
}

// Choosing returns a copy of the client that sends the given operationName, for documents with
// several operations.
func (u *User) Choosing(operation string) *User {
	choosing := *u
	choosing.operation = operation
	return &choosing
}

func (u *User) server() *Server {
	if u.pinned != nil {
		return u.pinned
	}
	return u.world.Servers[u.world.requestCount.Add(1)%2]
}

func (u *User) request(server *Server, query string, vars Vars) (*http.Request, error) {
	body, err := json.Marshal(Vars{"query": query, "variables": vars, "operationName": u.operation})
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(u.world.t.Context(), http.MethodPost, server.URL+"/graphql", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if u.Token != "" {
		request.Header.Set("Authorization", "Bearer "+u.Token)
	}
	if u.actAs != nil {
		request.Header.Set("Kith-Act-As", *u.actAs)
	}
	if u.address != "" {
		request.Header.Set("X-Forwarded-For", u.address)
	}
	return request, nil
}

// Do sends an operation and returns the whole answer. Any goroutine may call it.
func (u *User) Do(query string, vars Vars) Response {
	u.world.t.Helper()
	// Ids from the same millisecond sort by slot. Moving the clock makes a test's posts sort in the
	// order in which it wrote them.
	u.world.Advance(time.Millisecond)
	body, err := u.send(query, vars)
	if err != nil {
		u.world.t.Errorf("%s: %v", u.Handle, err)
	}
	return Response{gjson.ParseBytes(body)}
}

func (u *User) send(query string, vars Vars) ([]byte, error) {
	server := u.server()
	request, err := u.request(server, query, vars)
	if err != nil {
		return nil, err
	}
	response, err := server.client.Do(request)
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	return body, errors.Join(err, response.Body.Close())
}

// Must sends an operation that has to succeed, and returns its data. Any goroutine
// may call it: an error fails the test without stopping it.
func (u *User) Must(query string, vars Vars) gjson.Result {
	u.world.t.Helper()
	response := u.Do(query, vars)
	if response.Get("errors").Exists() {
		u.world.t.Errorf("%s: %.200s\nfailed: %.600s", u.Handle, query, response.Raw)
	}
	return response.Get("data")
}

// Fails sends an operation that has to fail with the code, and returns the error.
func (u *User) Fails(code, query string, vars Vars) gjson.Result {
	u.world.t.Helper()
	response := u.Do(query, vars)
	if response.Code() != code {
		u.world.t.Errorf("%s: %.200s\nwant %s, got %.600s", u.Handle, query, code, response.Raw)
	}
	return response.Get("errors.0")
}
