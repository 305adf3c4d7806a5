package kit

import (
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tidwall/gjson"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/internal/base/custom"
)

// Schema returns what a server serves without flags.
func Schema() *ast.Schema { return Must(graph.Describe(custom.Types{}, false)) }

// AppSchema gives the servers the types as their --app-schema.
func AppSchema(t testing.TB, types string) Option {
	path := filepath.Join(t.TempDir(), "app.graphqls")
	if err := os.WriteFile(path, []byte(types), 0o600); err != nil {
		t.Fatal(err)
	}
	return func(o *app.Options, _ *app.ServeOptions) { o.AppSchema = path }
}

// EventLog makes the servers keep events for that long.
func EventLog(keep time.Duration) Option {
	return func(o *app.Options, _ *app.ServeOptions) { o.EventLog = keep }
}

// Key creates a key, as `kith key create` would, and returns a client that sends it.
func (w *World) Key(name string, scopes ...string) *User {
	w.t.Helper()
	key, err := w.App().CreateKey(w.t.Context(), name, scopes)
	w.must(err)
	return &User{Handle: name, Token: key, world: w}
}

// ActingAs returns a copy of the client that sends the value as Kith-Act-As.
func (u *User) ActingAs(value string) *User {
	acting := *u
	acting.actAs = &value
	return &acting
}

// For returns a copy of the client that acts for the user.
func (u *User) For(other *User) *User {
	acting := u.ActingAs(other.ID)
	acting.ID = other.ID
	return acting
}

// Mirror upserts a user with that external id and handle, and returns a client that acts for them by the
// external id.
func (u *User) Mirror(externalID, handle string) *User {
	u.world.t.Helper()
	acting := u.ActingAs("external:" + url.PathEscape(externalID))
	acting.Handle = handle
	acting.ID = u.Must(UpsertUsers, Vars{"users": []Vars{{"externalId": externalID, "handle": handle}}}).Get("upsertUsers.0.id").String()
	return acting
}

// UpsertUsers is the mutation, with $users.
const UpsertUsers = `mutation($users: [UpsertUserInput!]!) {
	upsertUsers(users: $users) { id externalId handle displayName bio isPrivate badges custom } }`

// Events reads the log to its end, from the cursor or, if that is empty, from its start. It returns the events and
// the last cursor.
func (u *User) Events(after string) (events []gjson.Result, cursor string) {
	u.world.t.Helper()
	vars := Vars{}
	if after != "" {
		vars["after"] = after
	}
	for {
		page := u.Must(`query($after: String) { events(after: $after, first: 100) {
			cursor hasMore events { id type occurredAt actorId actorExternalId subjectId subjectExternalId } } }`, vars).Get("events")
		events, vars["after"] = append(events, page.Get("events").Array()...), page.Get("cursor").String()
		if !page.Get("hasMore").Bool() {
			return events, page.Get("cursor").String()
		}
	}
}
