//go:build cluster

// Package cluster tests Kith on MySQL replication. The script beside it runs every test
// that needs more than one MySQL and one Redis.
package cluster

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/app"
	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

func TestMain(m *testing.M) { kit.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startMySQL(t *testing.T, serverID int) *stores.MySQL {
	server, err := stores.StartMySQL(stores.Replicating(serverID))
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	return server
}

// replicated is two shards with a replica each, where Bob follows Ann, who posted an hour ago.
type replicated struct {
	*kit.World
	replica  *stores.MySQL
	ann, bob *kit.User
	posts    []string
}

func startReplicated(t *testing.T) *replicated {
	primary, replica := startMySQL(t, 1), startMySQL(t, 2)
	must(t, replica.Follow(primary))
	w := kit.NewWorld(t, kit.Embedded, kit.Window(4), func(o *app.Options, _ *app.ServeOptions) {
		o.MySQL, o.Replicas = []string{primary.DSN("a"), primary.DSN("b")}, []string{replica.DSN("b"), replica.DSN("a")}
	})
	r := &replicated{World: w, replica: replica, ann: w.User("ann").On(0), bob: w.User("bob").On(0)}
	r.bob.Follow(r.ann)
	r.posts = r.ann.PostMany("PUBLIC", "#news old ", 20)
	w.Settle()
	w.Advance(time.Hour)
	r.awaitReplicas(2)
	return r
}

func (r *replicated) awaitReplicas(want int) {
	r.Eventually(fmt.Sprint(want, " replicas are in use"), func() bool {
		inUse := 0
		for _, db := range r.App().Shards.Stats() {
			if db.Replica != nil && db.Replica.InUse {
				inUse++
			}
		}
		return inUse == want
	})
}

// onReplicas returns what the server asks of replicas while act runs.
func (r *replicated) onReplicas(act func()) (statements []string) {
	for _, step := range r.Servers[0].Record(act) {
		if statement, ok := strings.CutPrefix(step.Text, kit.OnReplica); ok {
			statements = append(statements, statement)
		}
	}
	return statements
}

func (r *replicated) lists() map[string]func() []string {
	return map[string]func() []string{
		"the feed":    func() []string { return r.bob.Feed(3) },
		"the profile": func() []string { return r.bob.List(r.ann.ID, "posts", "text", 3) },
		"the topic":   func() []string { return r.topic(r.bob, "news") },
	}
}

func (*replicated) topic(reader *kit.User, name string) []string {
	query := `query($after: String) { topic(name: "` + name + `") { posts(first: 3, after: $after) { nodes { text } pageInfo { hasNextPage endCursor } } } }`
	return slices.Concat(reader.Pages(query, "topic.posts", "text")...)
}

func (r *replicated) listsAre(t *testing.T, want []string) {
	t.Helper()
	for name, read := range r.lists() {
		r.Flush()
		kit.Equal(t, name, read(), want)
	}
}

var scanOfIDs = regexp.MustCompile(`^(SELECT id, author_id|\(SELECT \d+ AS n, id AS pos, id AS item) FROM posts |^SELECT post_id, post_id FROM tags `)

func TestClusterReplicasScanOldPostIDsAndNothingElse(t *testing.T) {
	r := startReplicated(t)
	for name, read := range r.lists() {
		var asked []string
		r.Eventually("replicas answer "+name, func() bool {
			r.Flush()
			asked = r.onReplicas(func() { kit.Equal(t, name, read(), r.posts) })
			return len(asked) > 0
		})
		kit.Equal(t, "other statements", slices.DeleteFunc(asked, func(statement string) bool {
			return scanOfIDs.MatchString(statement)
		}), nil)
	}
	r.ann.PostMany("FOLLOWERS", "new ", 20)
	r.Settle()
	r.Flush()
	kit.Equal(t, "scans of new posts", r.onReplicas(func() {
		cursor := r.bob.Must(`{ feed(first: 8) { pageInfo { endCursor } } }`, nil).Get("feed.pageInfo.endCursor").String()
		r.bob.Must(`query($after: String) { feed(first: 3, after: $after) { nodes { id } } }`, kit.Vars{"after": cursor})
	}), nil)
}

func TestClusterChangesShowWhileReplicationIsPaused(t *testing.T) {
	r := startReplicated(t)
	oldest := r.bob.Must(`{ feed(last: 2) { nodes { id } } }`, nil).Get("feed.nodes.#.id").Array()
	must(t, r.replica.Exec("STOP REPLICA"))

	r.ann.With("deletePost", oldest[0].String(), "")
	r.ann.Must(`mutation($id: ID!) { updatePost(input: {id: $id, audience: ONLY_ME}) { id } }`, kit.Vars{"id": oldest[1].String()})
	want := slices.Concat(r.ann.PostMany("PUBLIC", "#news new ", 10), r.posts[:18])
	r.Settle()
	r.listsAre(t, want)

	// Now the posts that the replicas lack are old.
	r.Advance(time.Hour)
	kit.Equal(t, "scans on replicas that lag", r.onReplicas(func() { r.listsAre(t, want) }), nil)
	r.ann.Relate("hidePostsFrom", r.bob)
	r.listsAre(t, nil)

	r.ann.Relate("showPostsTo", r.bob)
	must(t, r.replica.Exec("START REPLICA"))
	r.Eventually("the replicas answer again", func() bool { return len(r.onReplicas(func() { r.listsAre(t, want) })) > 0 })
}

func TestClusterOldPostThatGainsATopicShowsToItsAuthorWhileReplicationIsPaused(t *testing.T) {
	r := startReplicated(t)
	untagged := r.ann.Post("late")
	want := append(r.ann.PostMany("PUBLIC", "#more ", 10), "#more late")
	r.Advance(time.Hour)
	r.Eventually("replicas answer the topic", func() bool { return len(r.onReplicas(func() { r.topic(r.ann, "more") })) > 0 })
	must(t, r.replica.Exec("STOP REPLICA"))
	r.ann.Must(`mutation($id: ID!) { updatePost(input: {id: $id, text: "#more late"}) { id } }`, kit.Vars{"id": untagged})
	kit.Equal(t, "the topic", r.topic(r.ann, "more"), want)
}

func TestClusterReplicaThatDiesInMidScanIsLeftOut(t *testing.T) {
	r := startReplicated(t)
	scan := r.Servers[0].Hold("^" + kit.OnReplica + ".*FROM posts")
	read := make(chan []string)
	go func() { read <- r.bob.Feed(3) }()
	scan.Reached()
	must(t, r.replica.Kill())
	scan.Release()
	kit.Equal(t, "the feed", <-read, r.posts)

	r.awaitReplicas(0)
	r.Servers[0].Restart()
	r.listsAre(t, r.posts)
	must(t, r.replica.Start())
	r.awaitReplicas(2)
}

func TestClusterPrimaryThatHasBecomeReadOnlyIsNotReady(t *testing.T) {
	primary := startMySQL(t, 1)
	// root could write all the same.
	must(t, primary.Exec("CREATE USER kith@'127.0.0.1'", "GRANT ALL ON a.* TO kith@'127.0.0.1'"))
	w := kit.NewWorld(t, kit.Embedded, func(o *app.Options, _ *app.ServeOptions) {
		o.MySQL = []string{strings.Replace(primary.DSN("a"), "root", "kith", 1)}
	})
	for _, step := range []struct {
		readOnly string
		want     int
	}{{"OFF", http.StatusOK}, {"ON", http.StatusServiceUnavailable}, {"OFF", http.StatusOK}} {
		must(t, primary.Exec("SET GLOBAL read_only = "+step.readOnly))
		status, _ := w.Download(w.Servers[0].URL + "/readyz")
		kit.Equal(t, "/readyz with read_only "+step.readOnly, status, step.want)
	}
}
