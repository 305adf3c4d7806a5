package faults

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

func ownMySQL(t *testing.T, options ...stores.MySQLOption) *stores.MySQL {
	mysql, err := stores.StartMySQL(options...)
	must(t, err)
	t.Cleanup(func() { must(t, mysql.Close()) })
	return mysql
}

// addUser makes an account that, unlike root, obeys read_only and the limits on connections.
func addUser(t *testing.T, mysql *stores.MySQL, name, limits string) {
	must(t, mysql.Exec("CREATE USER "+name+"@'127.0.0.1' "+limits, "GRANT ALL ON `k%`.* TO "+name+"@'127.0.0.1'"))
}

// changeDSNs rewrites the shards' DSNs for every later start.
func (d *deployment) changeDSNs(change func(dsn string) string) {
	for _, flags := range [][]string{d.flags, d.proxiedFlags} {
		for n := 1; n < len(flags); n++ {
			if flags[n-1] == "--mysql" {
				flags[n] = change(flags[n])
			}
		}
	}
}

func (d *deployment) connectAs(user string) {
	d.changeDSNs(func(dsn string) string { return strings.Replace(dsn, "root@", user+"@", 1) })
}

// withoutRedis removes the --redis flag. Only one server may then use the deployment.
func (d *deployment) withoutRedis() { d.flags, d.proxiedFlags = d.flags[2:], d.proxiedFlags[2:] }

func TestRowLocksOfADeadHostAreFreed(t *testing.T) {
	needServers(t)
	d := onShards(t, mysqlServer(t))
	dying, other := d.start(0), d.start(1)
	ann, _ := other.register("ann")
	bob, _ := other.register("bob")
	post := kit.Vars{"id": other.post(ann, "hello")}
	d.settle()

	d.toMySQL.Orphan()
	stalled := d.toMySQL.Intercept(commit, stores.StallRequest)
	var liking sync.WaitGroup
	liking.Go(func() { _, _ = dying.try(ann, likePost, post) }) // It is never answered.
	eventually(t, "the like waits to commit", func() bool { return stalled.Hits() > 0 })
	must(t, dying.Kill())
	liking.Wait()

	kit.Equal(t, "a like behind the dead host's lock", other.answer(bob, likePost, post).Code(), "UNAVAILABLE")
	other.post(bob, "another write goes through")
	eventually(t, "the post can be liked again", func() bool { return other.answer(bob, likePost, post).Code() == "" })
	kit.Equal(t, "likes", d.count("likes"), 1)
}

func TestLoneServerThatIsCutOffIsReplacedAndThenStops(t *testing.T) {
	d := onServers(t)
	d.withoutRedis()
	cutOff := d.start(0)
	d.toMySQL.Orphan()
	d.toMySQL.Intercept("", stores.StallRequest)
	d.kith("serve", anyPort).exits(1, "is using this database")
	eventually(t, "MySQL frees the silent server's lock", func() bool {
		return d.count("DUAL WHERE IS_USED_LOCK(CONCAT('server:', DATABASE()))") == 0
	})
	successor := d.start(1)

	d.toMySQL.Mend()
	cutOff.exits(1, "another server took this database over")
	successor.register("ann")
}

func TestSwitchoverMovesWritesReadsAndLocksToTheNewPrimary(t *testing.T) {
	needServers(t)
	old, promoted := ownMySQL(t, stores.Replicating(1)), ownMySQL(t, stores.Replicating(2))
	must(t, promoted.Follow(old))
	addUser(t, old, "kith", "")
	d := onShards(t, old)
	d.flags = slices.Clone(d.proxiedFlags) // Both servers know the primary by the address that moves.
	d.connectAs("kith")
	writer, reader := d.start(0), d.start(1)
	ann, _ := writer.register("ann")
	writer.post(ann, "before")
	d.settle()
	database := strings.SplitAfter(d.flags[len(d.flags)-1], "/")[1]
	epochIs := func(comparison string) string {
		return "SELECT cache_epoch " + comparison + " FROM " + database + ".placements"
	}
	kit.Equal(t, "the cache has never been retired", old.Holds(epochIs("= 0")), true)

	must(t, old.Exec("SET GLOBAL read_only = 1", "CREATE DATABASE caught_up"))
	kit.Equal(t, "a write to the read-only primary", writer.answer(ann, publicPost, kit.Vars{"text": "refused"}).Code(), "UNAVAILABLE")
	kit.Equal(t, "/readyz", status(writer, "/readyz"), http.StatusServiceUnavailable)
	eventually(t, "the replica catches up", func() bool {
		return promoted.Holds("SELECT COUNT(*) FROM information_schema.schemata WHERE schema_name = 'caught_up'")
	})
	must(t, promoted.Exec("STOP REPLICA", "RESET REPLICA ALL"))
	d.toMySQL.Move(promoted.Addr())

	eventually(t, "no connection is left on the old primary", func() bool {
		return old.Holds("SELECT COUNT(*) = 0 FROM information_schema.processlist WHERE user = 'kith'")
	})
	writer.post(ann, "after")
	eventually(t, "the cache is retired", func() bool { return promoted.Holds(epochIs("> 0")) })
	eventually(t, "the lock is on the new primary", func() bool { return promoted.Holds("SELECT IS_USED_LOCK('shared2:" + database + "') > 0") })
	kit.Equal(t, "the feed on the other server", kit.Strings(reader.must(ann, `{ feed { nodes { text } } }`, nil).Get("feed.nodes.#.text")), []string{"after", "before"})
	kit.Equal(t, "/readyz", []int{status(writer, "/readyz"), status(reader, "/readyz")}, []int{http.StatusOK, http.StatusOK})
}

// rush has the given number of users post and read a few times, all at once. No request may fail.
func (d *deployment) rush(users int) {
	var follows []string
	for n := range users {
		follows = append(follows, fmt.Sprintf("user%d user%d", n, (n+1)%users))
	}
	d.kith("import", "follows", "--no-header", d.file(strings.Join(follows, "\n"))).exits(0)
	var clients sync.WaitGroup
	for _, token := range d.tokens("--all") {
		clients.Go(func() {
			for n := range 4 {
				answer, err := d.server(n).try(token, publicPost, kit.Vars{"text": "hello"})
				if err == nil && answer.Code() == "" {
					answer, err = d.server(n).try(token, `{ feed { nodes { text likeCount } } }`, nil)
				}
				if err != nil || answer.Code() != "" {
					d.t.Errorf("a request failed: %.300s (%v)", answer.Raw, err)
				}
			}
		})
	}
	clients.Wait()
}

func TestEightShardsFitIntoOneDefaultServer(t *testing.T) {
	needServers(t)
	mysql := ownMySQL(t)
	must(t, mysql.Exec("SET GLOBAL max_connections = 151"))
	addUser(t, mysql, "kith", "")
	d := onShards(t, slices.Repeat([]*stores.MySQL{mysql}, 8)...)
	d.connectAs("kith")
	d.start(0)
	d.start(1)
	d.rush(60)
	// Each server has a pool of four for each shard, and a lock.
	kit.Equal(t, "the servers keep to half of the connections", mysql.Holds("SELECT COUNT(*) <= 151 / 2 FROM information_schema.processlist WHERE user = 'kith'"), true)
	d.kith("outbox", "list").exits(0, "Failing events: 0")
}

func TestAPoolGrowsToItsFlagAndShrinksWhenIdle(t *testing.T) {
	needServers(t)
	const size = 30
	d, debug := onShards(t, mysqlServer(t)), freeAddress(t)
	s := d.start(1, "--mysql-connections", fmt.Sprint(size), "--debug-listen", debug)
	ann, _ := s.register("ann")
	_, database, _ := strings.Cut(d.flags[3], "/")
	pooled := func() float64 {
		metrics, series := s.metrics(debug), `kith_sql_connections{database="`+mysqlServer(t).Addr()+"/"+database+`",state=`
		return metric(metrics, series+`"used"}`) + metric(metrics, series+`"idle"}`)
	}

	// Comments queue behind a locked table. They share no commit, so each holds a connection, until the pool has none left.
	const comment = `mutation($post: ID!) { addComment(input: {postId: $post, text: "hello"}) { id } }`
	post := s.answer(ann, publicPost, kit.Vars{"text": "hello"}).Get("data.createPost.id").Str
	gate, err := d.databases[0].Conn(t.Context())
	must(t, err)
	_, err = gate.ExecContext(t.Context(), "LOCK TABLES comments WRITE")
	must(t, err)
	var clients sync.WaitGroup
	for range 2 * size {
		clients.Go(func() { _, _ = s.try(ann, comment, kit.Vars{"post": post}) }) // Only their connections matter.
	}
	var largest float64
	eventually(t, "the pool is full", func() bool { largest = pooled(); return largest >= size })
	must(t, gate.Close())
	clients.Wait()
	kit.Equal(t, "the pool's largest size", max(largest, pooled()), size)
	eventually(t, "idle connections are closed", func() bool { return pooled() < size/3 })
}

func TestAUsersLimitOnConnectionsDelaysRequestsAndFailsNone(t *testing.T) {
	needServers(t)
	mysql := ownMySQL(t)
	addUser(t, mysql, "kith", "WITH MAX_USER_CONNECTIONS 10")
	d := onShards(t, mysql)
	d.proxiedFlags = slices.Clone(d.flags)
	d.proxiedFlags[3] = strings.Replace(d.flags[3], "root@", "kith@", 1)
	d.servers = d.servers[:1]
	s := d.start(0, "--mysql-connections", "50")
	d.rush(40)

	ann, _ := s.register("ann")
	must(t, mysql.Exec("ALTER USER kith@'127.0.0.1' WITH MAX_QUERIES_PER_HOUR 1"))
	d.killConnectionsOf("kith")
	eventually(t, "the limit takes effect", func() bool { return s.answer(ann, publicPost, kit.Vars{"text": "hello"}).Code() != "" })
	kit.Equal(t, "a write past the user's limit", s.answer(ann, publicPost, kit.Vars{"text": "hello"}).Code(), "UNAVAILABLE")
}

func (d *deployment) killConnectionsOf(user string) {
	rows, err := d.databases[0].QueryContext(d.t.Context(), "SELECT id FROM information_schema.processlist WHERE user = ?", user)
	must(d.t, err)
	for rows.Next() {
		var connection int
		must(d.t, rows.Scan(&connection))
		_, _ = d.databases[0].ExecContext(d.t.Context(), fmt.Sprint("KILL ", connection)) // It may have ended.
	}
	must(d.t, rows.Err())
}
