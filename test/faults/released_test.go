package faults

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/ops/demo"
	"github.com/kith/kith/test/kit"
)

// releases has a folder for each released commit.
const releases = "../released"

// exchange is a request that a client of a release may still send, and the data that it got.
type exchange struct {
	About, Token, Query string
	Variables           kit.Vars
	Data                json.RawMessage
}

func TestReleasedDataStillOpens(t *testing.T) {
	t.Parallel()
	recordings, err := filepath.Glob(filepath.Join(releases, "*", "exchanges.json"))
	if len(recordings) == 0 {
		t.Fatalf("no release is recorded in %s (%v)", releases, err)
	}
	for _, recording := range recordings {
		release := filepath.Dir(recording)
		t.Run(filepath.Base(release), func(t *testing.T) {
			onBothBackends(t, func(t *testing.T, d *deployment) { opensWhole(t, d, release) })
		})
	}
}

// opensWhole serves a release's data with the current binary, and requires the same responses that
// the release gave.
func opensWhole(t *testing.T, d *deployment, release string) {
	// On MySQL only the folder's media are used.
	folder := t.TempDir()
	archive, err := zip.OpenReader(filepath.Join(release, "data.zip"))
	must(t, err)
	must(t, errors.Join(os.CopyFS(folder, archive), archive.Close()))
	for n, dsn := range d.dsns() {
		loadDump(t, dsn, filepath.Join(release, fmt.Sprintf("shard%d.sql", n)))
	}
	d.flags = append(d.flags, "--data", folder)
	if d.redis == nil {
		d = embeddedIn(t, folder)
	}
	if pending := d.count("events"); pending < 10 {
		t.Fatalf("the recording has only %d pending events", pending)
	}
	// The recorded tokens must not expire as the recording ages.
	s := d.kith("serve", anyPort, "--login-idle", "876000h").serving()
	d.settle()

	var exchanges []exchange
	recorded, err := os.ReadFile(filepath.Join(release, "exchanges.json"))
	must(t, errors.Join(err, json.Unmarshal(recorded, &exchanges)))
	for _, e := range exchanges {
		kit.Equal(t, e.About, s.must(e.Token, e.Query, e.Variables).Value(), gjson.ParseBytes(e.Data).Value())
	}

	ada := s.logInToDemo()
	told := s.must(ada, `{ viewer { notifications(first: 100) { nodes { id } } notificationGroups(first: 100) { nodes { actorCount } } } }`, nil).Get("viewer")
	grouped := int64(0)
	for _, actors := range told.Get("notificationGroups.nodes.#.actorCount").Array() {
		grouped += actors.Int()
	}
	kit.Equal(t, "notifications in groups", grouped, max(told.Get("notifications.nodes.#").Int(), 1))
	photo := s.must(ada, `{ feed(first: 100) { nodes { media { url } } } }`, nil).Get("feed.nodes.#.media.0.url|0").String()
	status, content := s.get(strings.TrimPrefix(photo, s.url))
	kit.Equal(t, "a photo's status", status, http.StatusOK)
	contains(t, http.DetectContentType([]byte(content)), "image/")

	searchesOldData(t, s, ada)

	s.post(ada, "still here")
	kit.Equal(t, "a new post", s.must(ada, `{ feed(first: 1) { nodes { text } } }`, nil).Get("feed.nodes.0.text").String(), "still here")
	d.kith("check").exits(0, "No differences.")
}

// searchesOldData requires that a release's posts, names and topics can be found, without a command.
func searchesOldData(t *testing.T, s *server, token string) {
	posts := s.must(token, `{ feed(first: 100) { nodes { text audience topics { name } } } }`, nil).Get(`feed.nodes.#(audience=="PUBLIC")#`)
	tagged := posts.Get("#(topics.#>0)")
	topic := tagged.Get("topics.0.name").Str
	eventually(t, "an old post is found", func() bool { return slices.Contains(s.search(token, topic), tagged.Get("text").Str) })
	kit.Equal(t, "an old topic", s.must(token, `query($name: String!) { searchTopics(query: $name) { name } }`, kit.Vars{"name": topic}).Get("searchTopics.0.name").Str, topic)
	kit.Equal(t, "an old user, by the end of their name", s.must(token, `{ searchUsers(query: "🍵") { nodes { handle } } }`, nil).Get("searchUsers.nodes.0.handle").Str, "小林")
}

func (s *server) logInToDemo() (token string) {
	return s.must("", `mutation($handle: String!, $password: String!) { logIn(identifier: $handle, password: $password) { token } }`,
		kit.Vars{"handle": demo.Handle, "password": demo.Password}).Get("logIn.token").String()
}

func (d *deployment) dsns() (dsns []*mysql.Config) {
	for n, name := range d.flags {
		if name == "--mysql" {
			dsn, err := mysql.ParseDSN(d.flags[n+1])
			must(d.t, err)
			dsns = append(dsns, dsn)
		}
	}
	return dsns
}

func loadDump(t *testing.T, into *mysql.Config, path string) {
	dump, err := os.ReadFile(path)
	must(t, err)
	host := into.Clone()
	host.DBName, host.MultiStatements = "", true
	db, err := sql.Open("mysql", host.FormatDSN())
	must(t, err)
	_, err = db.ExecContext(t.Context(), fmt.Sprintf("CREATE DATABASE %[1]s CHARACTER SET utf8mb4; USE %[1]s;\n%s", into.DBName, bytes.TrimSpace(dump)))
	must(t, errors.Join(err, db.Close()))
}
