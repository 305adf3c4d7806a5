// Package faults tests the kith binary from outside: its commands, its memory use under abuse, and
// its guarantees while processes, stores and connections fail.
package faults

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/kith/kith/test/kit"
	"github.com/kith/kith/test/stores"
)

// patience is the timeout of every wait. It only turns a hang into a failure, and is no speed
// target.
const patience = 90 * time.Second

// The tests share one binary and one database server, and count their deployments.
var (
	binary string

	mysqlOnce      sync.Once
	sharedMySQL    *stores.MySQL
	errSharedMySQL error

	embeddedDeployments, serverDeployments atomic.Int64
)

func TestMain(m *testing.M) {
	code, err := buildAndRun(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func buildAndRun(m *testing.M) (code int, err error) {
	dir, err := os.MkdirTemp("", "kith-binary-")
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	binary = filepath.Join(dir, "kith")
	flag.Parse()
	build := exec.Command("go", "build", "-C", *checkout, "-buildvcs=false", "-ldflags=-w", "-o", binary, ".")
	if output, err := build.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("go build: %w\n%s", err, output)
	}
	code = m.Run()
	if sharedMySQL != nil {
		err = sharedMySQL.Close()
	}
	return code, errors.Join(err, stores.Report(embeddedDeployments.Load(), serverDeployments.Load(), serverDeployments.Load()))
}

func mysqlServer(t *testing.T) *stores.MySQL {
	mysqlOnce.Do(func() { sharedMySQL, errSharedMySQL = stores.StartMySQL() })
	must(t, errSharedMySQL)
	return sharedMySQL
}

// onBothBackends runs the story on each backend that is installed.
func onBothBackends(t *testing.T, story func(*testing.T, *deployment)) {
	t.Parallel()
	for _, backend := range kit.Backends(t) {
		t.Run(string(backend), func(t *testing.T) {
			t.Parallel()
			if backend == kit.Embedded {
				story(t, embedded(t))
			} else {
				story(t, onShards(t, mysqlServer(t), mysqlServer(t)))
			}
		})
	}
}

// needServers marks the test as parallel, and skips it unless MySQL and Redis are installed. The
// last lines of `make test` say whether such tests ran.
func needServers(t *testing.T) {
	t.Parallel()
	if !slices.Contains(kit.Backends(t), kit.Servers) {
		t.Skip("mariadbd and redis-server are not on the PATH")
	}
}

func onServers(t *testing.T) *deployment {
	needServers(t)
	return onShards(t, mysqlServer(t), mysqlServer(t))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// holdsInTime waits for the condition. Any goroutine may call it. It gives up once
// the test has failed, so that one failure does not become many long waits.
func holdsInTime(t *testing.T, what string, condition func() bool) bool {
	t.Helper()
	for deadline := time.Now().Add(patience); !condition(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Errorf("gave up waiting until %s", what)
		}
		if t.Failed() || t.Context().Err() != nil {
			return false
		}
	}
	return true
}

func eventually(t *testing.T, what string, condition func() bool) {
	t.Helper()
	if !holdsInTime(t, what, condition) {
		t.FailNow()
	}
}
