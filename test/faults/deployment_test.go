package faults

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	_ "modernc.org/sqlite" // Registers the driver.

	"github.com/kith/kith/test/stores"
)

// deployment is a set of stores with one server on SQLite, or two on MySQL and Redis.
type deployment struct {
	t *testing.T
	// flags name the stores.
	flags []string
	// databases are the test's own connections to the shards.
	databases []*sql.DB
	servers   []atomic.Pointer[server]

	// redis is nil on the embedded stores, as are the proxies.
	redis *stores.Redis
	// Server 0 reaches the stores through proxies, so that faults can hit it alone.
	toRedis, toMySQL *stores.Proxy
	proxiedFlags     []string
}

func embedded(t *testing.T) *deployment { return embeddedIn(t, t.TempDir()) }

func embeddedIn(t *testing.T, folder string) *deployment {
	embeddedDeployments.Add(1)
	d := &deployment{t: t, flags: []string{"--data", folder}, servers: make([]atomic.Pointer[server], 1)}
	d.proxiedFlags = d.flags
	d.connect("sqlite", "file:"+filepath.Join(folder, "kith.db")+"?_pragma=busy_timeout(60000)")
	return d
}

// onShards makes a database on each host. Those on the first host are behind toMySQL.
func onShards(t *testing.T, hosts ...*stores.MySQL) *deployment {
	serverDeployments.Add(1)
	redis, err := stores.StartRedis()
	must(t, err)
	t.Cleanup(func() { must(t, redis.Close()) })
	d := &deployment{t: t, redis: redis, servers: make([]atomic.Pointer[server], 2)}
	d.toRedis, d.toMySQL = proxyTo(t, redis.Addr()), proxyTo(t, hosts[0].Addr())
	d.flags, d.proxiedFlags = []string{"--redis", redis.URL()}, []string{"--redis", "redis://" + d.toRedis.Addr()}
	for _, host := range hosts {
		dsn := host.DSN("k" + strings.ToLower(rand.Text()[:10]))
		d.connect("mysql", dsn)
		d.flags = append(d.flags, "--mysql", dsn)
		d.proxiedFlags = append(d.proxiedFlags, "--mysql", strings.Replace(dsn, hosts[0].Addr(), d.toMySQL.Addr(), 1))
	}
	return d
}

func proxyTo(t *testing.T, target string) *stores.Proxy {
	proxy, err := stores.StartProxy(target)
	must(t, err)
	t.Cleanup(func() { must(t, proxy.Close()) })
	return proxy
}

func (d *deployment) connect(driver, dsn string) {
	db, err := sql.Open(driver, dsn)
	must(d.t, err)
	// The test keeps no idle connection, so that a restarted server finds SQLite's write-ahead log
	// as the crash left it.
	db.SetMaxIdleConns(0)
	d.t.Cleanup(func() { must(d.t, db.Close()) })
	d.databases = append(d.databases, db)
}

// kith runs a command on the deployment's stores.
func (d *deployment) kith(args ...string) *process {
	d.t.Helper()
	return launch(d.t, nil, slices.Concat(args, d.flags)...)
}

// start starts the nth server, or replaces it if it has been killed.
func (d *deployment) start(n int, more ...string) *server {
	d.t.Helper()
	flags := d.flags
	if n == 0 {
		flags = d.proxiedFlags
	}
	s := launch(d.t, nil, slices.Concat([]string{"serve", "--listen", "127.0.0.1:0", "--rate-limit", "off"}, flags, more)...).serving()
	d.servers[n].Store(s)
	return s
}

// server returns the server at n modulo the number of servers, so any n is valid.
func (d *deployment) server(n int) *server { return d.servers[n%len(d.servers)].Load() }

func (d *deployment) file(content string) string {
	path := filepath.Join(d.t.TempDir(), "rows")
	must(d.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

// tokens signs the accounts in, and returns their tokens by handle.
func (d *deployment) tokens(args ...string) map[string]string {
	d.t.Helper()
	tokens := map[string]string{}
	for line := range strings.Lines(d.kith(append([]string{"token"}, args...)...).exits(0).stdout.String()) {
		handle, token, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		tokens[handle] = token
	}
	return tokens
}

// exec runs a statement on every shard.
func (d *deployment) exec(statement string) {
	d.t.Helper()
	for _, db := range d.databases {
		_, err := db.ExecContext(d.t.Context(), statement)
		must(d.t, err)
	}
}

// count returns the number of rows over all shards. from is a table name, optionally followed by a
// WHERE clause.
func (d *deployment) count(from string) (total int) {
	d.t.Helper()
	for _, db := range d.databases {
		var rows int
		must(d.t, db.QueryRowContext(d.t.Context(), fmt.Sprint("SELECT COUNT(*) FROM ", from)).Scan(&rows))
		total += rows
	}
	return total
}

// settle waits for the servers to empty the outbox. It does not use `kith check`, which would drain
// the outbox itself and hide a server's failure to take events over.
func (d *deployment) settle() {
	d.t.Helper()
	eventually(d.t, "the servers have emptied the outbox", func() bool { return d.count("events")+d.count("errands") == 0 })
}
