package faults

import (
	"archive/zip"
	"bytes"
	"database/sql"
	"errors"
	"flag"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/tidwall/gjson"

	"github.com/kith/kith/internal/demo"
	"github.com/kith/kith/test/kit"
)

var record = flag.Bool("record", false, "rewrite test/released with the data of this version")

func released(name string) string { return filepath.Join("..", "released", name) }

// overview reads some of each feature, and nothing that changes with the date.
const overview = `{
	feed(first: 100) { nodes {
		id text audience createdAt likeCount viewerHasLiked author { handle } original { id } topics { name }
		media { id altText width } comments { nodes { id text } }
	} }
	viewer {
		user { id bio followers { nodes { handle } } following { nodes { handle } } }
		favorites { nodes { itemId } }
		shortLinks { nodes { id targetUrl } }
		notifications { edges { cursor node { kind actor { handle } } } }
		wallet { balance }
		conversations { nodes { id title unreadCount messages { nodes { seq text redPacket { total } } } } }
	}
}`

func TestReleasedDataStillOpens(t *testing.T) {
	if *record {
		recordRelease(t)
	}
	onBothBackends(t, func(t *testing.T, d *deployment) {
		// On MySQL only the folder's media are used.
		folder := t.TempDir()
		archive, err := zip.OpenReader(released("data.zip"))
		must(t, err)
		must(t, errors.Join(os.CopyFS(folder, archive), archive.Close()))
		for n, dsn := range d.dsns() {
			loadDump(t, dsn, released(fmt.Sprintf("shard%d.sql", n)))
		}
		d.flags = append(d.flags, "--data", folder)
		s := d.kith("serve", anyPort).serving()

		ada := s.logInToDemo()
		want, err := os.ReadFile(released("overview.json"))
		must(t, err)
		kit.Equal(t, "what Ada sees", s.must(ada, overview, nil).Value(), gjson.ParseBytes(want).Value())
		photo := s.must(ada, `{ feed(first: 100) { nodes { media { url } } } }`, nil).Get("feed.nodes.#.media.0.url|0").String()
		status, content := s.get(strings.TrimPrefix(photo, s.url))
		kit.Equal(t, "a photo's status", status, http.StatusOK)
		contains(t, http.DetectContentType([]byte(content)), "image/")

		s.post(ada, "still here")
		kit.Equal(t, "a new post", s.must(ada, `{ feed(first: 1) { nodes { text } } }`, nil).Get("feed.nodes.0.text").String(), "still here")
		d.kith("check").exits(0, "No differences.")
	})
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

// recordRelease keeps the demo as a data folder and as two shards, with what the API said of it.
func recordRelease(t *testing.T) {
	source := embedded(t)
	s := source.kith("demo", anyPort).serving()
	source.settle()
	must(t, os.WriteFile(released("overview.json"), []byte(s.must(s.logInToDemo(), overview, nil).Get("@pretty").Raw), 0o600))
	s.stop()

	folder := filepath.Join(t.TempDir(), "data")
	source.kith("backup", folder).exits(0)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	must(t, errors.Join(archive.AddFS(os.DirFS(folder)), archive.Close()))
	must(t, os.WriteFile(released("data.zip"), packed.Bytes(), 0o600))

	shards := onShards(t, mysqlServer(t), mysqlServer(t)).dsns()
	source.kith("copy", "--to-mysql", shards[0].FormatDSN(), "--to-mysql", shards[1].FormatDSN()).exits(0)
	for n, shard := range shards {
		host, port, err := net.SplitHostPort(shard.Addr)
		must(t, err)
		dump, err := exec.Command("mariadb-dump", "--no-defaults", "--compact", "--hex-blob", "--default-character-set=utf8mb4",
			"--host", host, "--port", port, "--user", shard.User, shard.DBName).Output()
		must(t, err)
		must(t, os.WriteFile(released(fmt.Sprintf("shard%d.sql", n)), dump, 0o600))
	}
}
