// Package kit runs a test scenario (a "story") among named users, against two real servers. Each
// scenario runs once on the embedded stores, and once on four MySQL shards with Redis.
package kit

import (
	"errors"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/redis/go-redis/v9/logging"
	"go.uber.org/goleak"

	"github.com/kith/kith/test/stores"
)

// Backend names the database and the cache that a World uses.
type Backend string

// The backends.
const (
	Embedded Backend = "embedded"
	Servers  Backend = "mysql+redis"
)

// All tests of a binary share one database server. The counters tell Main how many worlds ran on
// each backend.
var (
	mysqlOnce      sync.Once
	sharedMySQL    *stores.MySQL
	errSharedMySQL error

	embeddedWorlds, serverWorlds atomic.Int64
)

// Main is a package's TestMain. It fails the run if a goroutine leaks, and records
// which backends ran in the file that KITH_TEST_REPORT names.
func Main(m *testing.M) {
	logging.Disable() // Kith logs a Redis outage once, but go-redis would log every failed attempt.
	code := m.Run()
	err := stores.Report(embeddedWorlds.Load(), serverWorlds.Load(), serverWorlds.Load())
	err = errors.Join(err, closeSetup())
	if sharedMySQL != nil {
		err = errors.Join(err, sharedMySQL.Close())
	}
	if code == 0 {
		err = errors.Join(err, goleak.Find())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

// Backends returns the backends to test on: Embedded, and Servers if MySQL and Redis are installed.
// If KITH_TEST_SETUP is set, it returns only Servers.
func Backends(t testing.TB) []Backend {
	installed, err := stores.Available()
	if err != nil {
		t.Fatal(err)
	}
	if stores.ChosenSetup() != stores.Plain {
		return []Backend{Servers}
	}
	if installed {
		return []Backend{Embedded, Servers}
	}
	return []Backend{Embedded}
}

// Run runs the story in a new World on each backend, in parallel with other tests.
func Run(t *testing.T, story func(*testing.T, *World), options ...Option) {
	t.Parallel()
	for _, backend := range Backends(t) {
		t.Run(string(backend), func(t *testing.T) {
			t.Parallel()
			story(t, NewWorld(t, backend, options...))
		})
	}
}

func mysqlServer() (*stores.MySQL, error) {
	mysqlOnce.Do(func() { sharedMySQL, errSharedMySQL = stores.StartMySQL() })
	return sharedMySQL, errSharedMySQL
}

// Must returns the result, and panics if err is not nil. It is for queries that a test runs
// directly on the database.
func Must[Result any](result Result, err error) Result {
	if err != nil {
		panic(err)
	}
	return result
}
