package httpapi_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/base/fault"
)

func TestFaultsKeepTheirDetailsButNotTheirCause(t *testing.T) {
	w := start(t, httpapi.Config{})
	limited := w.post(`{ fail(how: "limit") }`).only(t, fault.LimitExceeded)
	equal(t, limited.Message, "Too long.")
	equal(t, limited.Path[0], "fail")
	equal(t, limited.Extensions.Field, "text")
	equal(t, limited.Extensions.Limit, 512)
	equal(t, w.post(`{ fail(how: "rate") }`).only(t, fault.RateLimited).Extensions.RetryAfterSeconds, 2)

	down := w.post(`{ fail(how: "down") echo(text: "rest") }`)
	equal(t, down.only(t, fault.Unavailable).Message, fault.Down(nil).Message)
	equal(t, string(down.Data), `{"fail":null,"echo":"rest"}`)
	equal(t, strings.Contains(w.log.String(), secret), true)
}

func TestBugsGoToTheLogOnly(t *testing.T) {
	for _, how := range []string{"bug", "panic"} {
		w := start(t, httpapi.Config{})
		got := w.send("POST", "/graphql", `{"query":"query($p: String!) { fail(how: \"`+how+`\") echo(text: $p) }","variables":{"p":"swordfish"}}`,
			"Authorization", "Bearer marlin")
		id := got.only(t, fault.Internal).Extensions.RequestID
		equal(t, strings.Contains(got.body, secret), false)
		log := w.log.String()
		equal(t, id != "" && strings.Contains(log, id) && strings.Contains(log, secret), true)
		equal(t, strings.Contains(log, "stack="), how == "panic")
		equal(t, strings.Contains(log, "swordfish") || strings.Contains(log, "marlin"), false)
	}
}

// gate is an extension that answers every operation by itself.
type gate func() *graphql.Response

func (gate) ExtensionName() string                   { return "Gate" }
func (gate) Validate(graphql.ExecutableSchema) error { return nil }
func (g gate) InterceptOperation(context.Context, graphql.OperationHandler) graphql.ResponseHandler {
	return graphql.OneShot(g())
}

func TestErrorsOfExtensionsArePresentedToo(t *testing.T) {
	refusing := start(t, httpapi.Config{Extensions: []graphql.HandlerExtension{gate(func() *graphql.Response {
		dead := &fault.Error{Code: fault.Unauthenticated, Message: "Log in.", Cause: errors.New(secret)}
		return &graphql.Response{Errors: gqlerror.List{gqlerror.Wrap(dead)}}
	})}})
	got := refusing.post("{ whoami }", "Accept", graphqlJSON)
	equal(t, got.body, `{"errors":[{"message":"Log in.","extensions":{"code":"UNAUTHENTICATED"}}]}`)
	equal(t, got.status, http.StatusUnauthorized)

	panicking := start(t, httpapi.Config{Extensions: []graphql.HandlerExtension{gate(func() *graphql.Response { panic(secret) })}})
	panicking.post("{ whoami }").only(t, fault.Internal)
	socket := panicking.connect(modern, "")
	socket.subscribe("1", "subscription { events { whoami } }")
	socket.expectError("1", fault.Internal)
}

func TestOperationsHaveADeadline(t *testing.T) {
	w := start(t, httpapi.Config{Timeouts: httpapi.Timeouts{Operation: 10 * time.Millisecond}})
	w.post("{ slow }").only(t, fault.Unavailable)
}

func TestErrorsAreBoundedInNumberAndLength(t *testing.T) {
	w := start(t, httpapi.Config{})
	equal(t, len(w.post("{"+aliases(900, "nope")+"}").Errors), 10)
	got := w.post("{" + aliases(900, `fail(how: "verbose")`) + "}")
	equal(t, len(got.Errors), 100)
	equal(t, got.Errors[0].Message, strings.Repeat("界", 166)+"…")
}
