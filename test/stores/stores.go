// Package stores starts throwaway MySQL and Redis servers for tests, and
// breaks them on request.
//
// Each server has its own temporary directory and loopback port and reads none
// of the machine's configuration, so it never meets a server that a developer
// runs. Close removes it. On Linux it also dies with the test process, however
// that ends.
//
// Two environment variables apply:
//
//	KITH_TEST_REQUIRE_SERVERS=1      a missing program is an error
//	KITH_TEST_MYSQLD=/path/to/mysqld run this MySQL 8 in place of MariaDB
package stores

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

const (
	requireServersEnv = "KITH_TEST_REQUIRE_SERVERS"
	mysqldEnv         = "KITH_TEST_MYSQLD"
)

// Available reports whether both servers are installed. Their absence is an
// error when either environment variable asks for them, so that a run meant
// for real servers cannot pass without them.
func Available() (bool, error) {
	_, mysqlErr := findMySQL()
	_, redisErr := findRedis()
	missing := errors.Join(mysqlErr, redisErr)
	switch {
	case missing == nil:
		return true, nil
	case os.Getenv(requireServersEnv) == "1":
		return false, fmt.Errorf("%s=1, but: %w", requireServersEnv, missing)
	case os.Getenv(mysqldEnv) != "":
		return false, fmt.Errorf("%s is set, but: %w", mysqldEnv, missing)
	default:
		return false, nil
	}
}

func findRedis() (string, error) {
	return exec.LookPath("redis-server")
}

// mysqlPrograms is an installation of MariaDB or of MySQL 8.
type mysqlPrograms struct {
	server string
	// installer creates a data directory when given installArgs.
	installer   string
	installArgs []string
	// serverArgs are those that the other make of server would reject.
	serverArgs []string
}

func findMySQL() (mysqlPrograms, error) {
	if path := os.Getenv(mysqldEnv); path != "" {
		server, err := exec.LookPath(path)
		return mysqlPrograms{
			server:      server,
			installer:   server,
			installArgs: []string{"--initialize-insecure"},
			serverArgs:  []string{"--mysqlx=OFF"},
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
	}, err
}
