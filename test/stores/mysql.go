package stores

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/go-sql-driver/mysql"
)

// MySQL is a throwaway MariaDB or MySQL 8 server whose root has no password.
type MySQL struct {
	server
	programs mysqlPrograms
	durable  bool
	// serverID is set on a server that keeps a binary log.
	serverID int
}

// MySQLOption changes how StartMySQL sets a server up.
type MySQLOption func(*MySQL)

// Durable keeps the server's own durability settings and gives it a buffer
// pool of 2 GiB, as a benchmark needs.
func Durable() MySQLOption {
	return func(m *MySQL) { m.durable = true }
}

// StartMySQL starts an empty server and returns once it answers. Unless it is Durable, its commits
// survive Kill but would not survive a power cut.
func StartMySQL(options ...MySQLOption) (*MySQL, error) {
	programs, err := findMySQL()
	if err != nil {
		return nil, err
	}
	m := &MySQL{programs: programs}
	m.command, m.probe = m.serve, m.ping
	for _, apply := range options {
		apply(m)
	}
	if m.dir, err = os.MkdirTemp("", "kith-mysql-"); err != nil {
		return nil, err
	}
	err = run(m.install())
	if err == nil {
		err = m.startOnFreePort()
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// DSN returns the go-sql-driver address of a database. It does not create it.
func (m *MySQL) DSN(database string) string {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = "root", "tcp", m.Addr(), database
	return config.FormatDSN()
}

func (m *MySQL) dataDir() string {
	return filepath.Join(m.dir, "data")
}

func (m *MySQL) install() *exec.Cmd {
	return m.program(m.programs.installer, m.programs.installArgs)
}

func (m *MySQL) serve() *exec.Cmd {
	return m.program(m.programs.server, slices.Concat(m.programs.serverArgs, []string{
		"--bind-address=" + loopback,
		"--port=" + m.port,
		// Relative to the data directory, since a socket's path must be short.
		"--socket=mysql.sock",
		"--max-connections=1000",
	}, m.logging()))
}

func (m *MySQL) program(path string, args []string) *exec.Cmd {
	shared := []string{
		"--no-defaults", // honoured only in first place
		"--datadir=" + m.dataDir(),
		// A starting server deletes every temporary table in its tmpdir, including those of other
		// servers. So each server gets its own.
		"--tmpdir=" + m.dir,
		"--performance-schema=OFF",
	}
	if os.Geteuid() == 0 {
		shared = append(shared, "--user=root")
	}
	return exec.Command(path, slices.Concat(shared, m.tuning(), args)...)
}

func (m *MySQL) tuning() []string {
	if m.durable {
		return []string{"--innodb-buffer-pool-size=2G"}
	}
	return []string{
		"--innodb-buffer-pool-size=128M",
		"--innodb-flush-log-at-trx-commit=2",
		"--innodb-doublewrite=0",
	}
}

func (m *MySQL) logging() []string {
	switch {
	case m.serverID != 0:
		return []string{"--log-bin=binlog", "--binlog-format=ROW", "--sync-binlog=0", fmt.Sprint("--server-id=", m.serverID)}
	case m.durable:
		return nil
	}
	return []string{"--skip-log-bin"}
}

// Replicating lets a server be a primary or a replica. Each needs an id of its own.
func Replicating(serverID int) MySQLOption {
	return func(m *MySQL) { m.serverID = serverID }
}

// Follow makes the server a replica, from the start of the primary's log.
func (m *MySQL) Follow(primary *MySQL) error {
	return m.Exec(fmt.Sprintf(m.programs.follow, loopback, primary.port), "START REPLICA")
}

// Holds reports whether the query's one value is true. A failure counts as false.
func (m *MySQL) Holds(query string) bool {
	db, err := sql.Open("mysql", m.DSN(""))
	if err != nil {
		return false
	}
	var holds bool
	return errors.Join(db.QueryRow(query).Scan(&holds), db.Close()) == nil && holds
}

// Exec runs statements as root.
func (m *MySQL) Exec(statements ...string) error {
	db, err := sql.Open("mysql", m.DSN(""))
	if err != nil {
		return err
	}
	for n := 0; n < len(statements) && err == nil; n++ {
		_, err = db.Exec(statements[n])
	}
	return errors.Join(err, db.Close())
}

func (m *MySQL) ping(ctx context.Context) (err error) {
	db, err := sql.Open("mysql", m.DSN(""))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	var dir string
	if err := db.QueryRowContext(ctx, "SELECT @@datadir").Scan(&dir); err != nil {
		return err
	}
	return sameDir(dir, m.dataDir())
}
