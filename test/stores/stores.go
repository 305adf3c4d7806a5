// Package stores starts throwaway MySQL and Redis servers for tests, and
// breaks them on request.
//
// Each server has its own temporary directory and loopback port and reads none
// of the machine's configuration, so it never meets a server that a developer
// runs. Close removes it. On Linux it also dies with the test process, however
// that ends.
//
// These environment variables apply:
//
//	KITH_TEST_REQUIRE_SERVERS=1      a missing program is an error
//	KITH_TEST_MYSQLD=/path/to/mysqld run this MySQL 8 in place of MariaDB
//	KITH_TEST_SETUP=NAME             run the suite on a Setup, as `make test-cluster` does
package stores

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
)

const (
	requireServersEnv = "KITH_TEST_REQUIRE_SERVERS"
	embeddedOnlyEnv   = "KITH_TEST_EMBEDDED_ONLY"
	mysqldEnv         = "KITH_TEST_MYSQLD"
	setupEnv          = "KITH_TEST_SETUP"
)

// Setup is a store configuration that the tests use instead of plain MySQL or a single Redis.
type Setup string

// The setups.
const (
	Plain    Setup = ""
	Valkey   Setup = "valkey"
	Sentinel Setup = "sentinel"
	Cluster  Setup = "cluster"
	OnVitess Setup = "vitess"
	// WithOpenSearch is for the tests that search posts.
	WithOpenSearch Setup = "opensearch"
)

// ChosenSetup returns the Setup that KITH_TEST_SETUP names.
func ChosenSetup() Setup { return Setup(os.Getenv(setupEnv)) }

// Available reports whether MySQL and Redis are both installed. It returns an error if they are
// missing and an environment variable asks for them, so that a run meant for real servers cannot
// pass without them.
func Available() (bool, error) {
	_, mysqlErr := findMySQL()
	_, redisErr := findRedis()
	missing := errors.Join(mysqlErr, redisErr)
	if os.Getenv(embeddedOnlyEnv) == "1" {
		missing = errors.New(embeddedOnlyEnv + "=1 turns the servers off")
	}
	switch {
	case !slices.Contains([]Setup{Plain, Valkey, Sentinel, Cluster, OnVitess, WithOpenSearch}, ChosenSetup()):
		return false, fmt.Errorf("%s is valkey, sentinel, cluster, vitess or opensearch, not %q", setupEnv, ChosenSetup())
	case missing == nil:
		return true, nil
	case os.Getenv(requireServersEnv) == "1":
		return false, fmt.Errorf("%s=1, but: %w", requireServersEnv, missing)
	case os.Getenv(mysqldEnv) != "":
		return false, fmt.Errorf("%s is set, but: %w", mysqldEnv, missing)
	case ChosenSetup() != Plain:
		return false, fmt.Errorf("%s is set, but: %w", setupEnv, missing)
	default:
		return false, nil
	}
}

func findRedis() (string, error) {
	if ChosenSetup() == Valkey {
		return exec.LookPath("valkey-server")
	}
	return exec.LookPath("redis-server")
}

// mysqlPrograms is an installation of MariaDB or of MySQL 8.
type mysqlPrograms struct {
	server string
	// installer creates a data directory when given installArgs.
	installer   string
	installArgs []string
	// serverArgs are arguments that only this kind of server (MariaDB or MySQL 8) accepts.
	serverArgs []string
	// follow is the format of the statement that makes a server a replica of a host and port.
	follow string
}

func findMySQL() (mysqlPrograms, error) {
	if path := os.Getenv(mysqldEnv); path != "" {
		server, err := exec.LookPath(path)
		return mysqlPrograms{
			server:      server,
			installer:   server,
			installArgs: []string{"--initialize-insecure"},
			serverArgs:  []string{"--mysqlx=OFF"},
			follow:      "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '%s', SOURCE_PORT = %s, SOURCE_USER = 'root', GET_SOURCE_PUBLIC_KEY = 1",
		}, err
	}
	installer, err := exec.LookPath("mariadb-install-db")
	if err != nil {
		return mysqlPrograms{}, err
	}
	server, err := exec.LookPath("mariadbd")
	if err != nil {
		// Debian keeps the server in sbin, which only root has on the PATH.
		server, err = exec.LookPath(filepath.Join(filepath.Dir(installer), "..", "sbin", "mariadbd"))
	}
	return mysqlPrograms{
		server:      server,
		installer:   installer,
		installArgs: []string{"--auth-root-authentication-method=normal", "--skip-test-db"},
		follow:      "CHANGE MASTER TO MASTER_HOST = '%s', MASTER_PORT = %s, MASTER_USER = 'root'",
	}, err
}
