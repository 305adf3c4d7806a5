// Package kit runs a test as a story among named users, against two real servers,
// once on the embedded stores and once on four MySQL shards with Redis.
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

// Backend is a pair of stores that a world stands on.
type Backend string

// The backends.
const (
	Embedded Backend = "embedded"
	Servers  Backend = "mysql+redis"
)

// A test binary shares one database server, and counts its worlds for Main.
var (
	mysqlOnce      sync.Once
	sharedMySQL    *stores.MySQL
	errSharedMySQL error

	embeddedWorlds, serverWorlds atomic.Int64
)

// Main is a package's TestMain. It fails the run if a goroutine leaks, and records
// which backends ran in the file that KITH_TEST_REPORT names.
func Main(m *testing.M) {
	logging.Disable() // A server reports an outage once, and its client at each attempt.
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

// Backends returns the embedded stores, and the servers if they are installed.
// On another setup it returns only those.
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

// Run tells the story in a new world on each backend, in parallel with other tests.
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

// Must returns the result of a test's own statement, and panics if that failed.
func Must[Result any](result Result, err error) Result {
	if err != nil {
		panic(err)
	}
	return result
}
