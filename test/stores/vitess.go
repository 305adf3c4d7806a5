package stores

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/go-sql-driver/mysql"
)

// Vitess is a vtcombo: a vtgate and its tablets in one process, over one MySQL 8. It
// refuses any transaction that spans shards.
type Vitess struct {
	server
	backing   *MySQL
	keyspaces []string
}

// VitessShards are the key ranges of each keyspace.
func VitessShards() []string { return []string{"-80", "80-"} }

// StartVitess starts empty keyspaces with the VSchema, and returns once they serve.
func StartVitess(backing *MySQL, vschema []byte, keyspaces ...string) (_ *Vitess, err error) {
	v := &Vitess{backing: backing, keyspaces: keyspaces}
	v.command, v.probe = v.serve, v.ping
	if v.dir, err = os.MkdirTemp("", "kith-vitess-"); err != nil {
		return nil, err
	}
	err = v.install(vschema)
	if err == nil {
		err = v.startOnFreePort()
	}
	if err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

// DSN returns the address of a keyspace.
func (v *Vitess) DSN(keyspace string) string {
	config := mysql.NewConfig()
	config.User, config.Net, config.Addr, config.DBName = "kith", "tcp", v.Addr(), keyspace
	return config.FormatDSN()
}

// install puts all that vtcombo needs where an unprivileged user can read it.
func (v *Vitess) install(vschema []byte) error {
	path, err := exec.LookPath("vtcombo")
	if err != nil {
		return err
	}
	program, err := os.ReadFile(path)
	const shared = 0o755
	err = errors.Join(err, os.Chmod(v.dir, shared), os.WriteFile(filepath.Join(v.dir, "vtcombo"), program, shared)) //nolint:gosec // The folder is this server's own.
	for _, keyspace := range v.keyspaces {
		folder := filepath.Join(v.dir, keyspace)
		err = errors.Join(err, os.Mkdir(folder, shared), os.WriteFile(filepath.Join(folder, "vschema.json"), vschema, shared))
		for _, shard := range VitessShards() {
			err = errors.Join(err, v.backing.Exec(fmt.Sprintf("CREATE DATABASE `vt_%s_%s`", keyspace, shard)))
		}
	}
	return err
}

func (v *Vitess) serve() *exec.Cmd {
	var topology strings.Builder
	for _, keyspace := range v.keyspaces {
		fmt.Fprintf(&topology, "keyspaces: {name: %q replica_count: 1 rdonly_count: -1", keyspace)
		for _, shard := range VitessShards() {
			fmt.Fprintf(&topology, " shards: {name: %q}", shard)
		}
		topology.WriteString("} ")
	}
	status, _ := FreePort() // If this fails, vtcombo fails to start and says why.
	cmd := exec.Command(filepath.Join(v.dir, "vtcombo"),
		"--proto-topo", topology.String(), "--schema-dir", v.dir,
		"--db-host", loopback, "--db-port", v.backing.port, "--db-app-user", "root", "--db-dba-user", "root",
		"--db-allprivs-user", "root", "--db-filtered-user", "root", "--db-appdebug-user", "debug", "--db-charset", "utf8mb4",
		"--bind-address", loopback, "--port", status,
		"--mysql-server-bind-address", loopback, "--mysql-server-port", v.port, "--mysql-auth-server-impl", "none",
		"--tablet-hostname", loopback, "--tablet-types-to-wait", "PRIMARY", "--gateway-initial-tablet-timeout", "1s",
		// These are the settings that docs/operations.md asks for.
		"--transaction-mode", "SINGLE", "--queryserver-config-max-result-size", "100000", "--queryserver-config-transaction-cap", "100")
	cmd.Dir, cmd.Env, cmd.SysProcAttr = v.dir, []string{"VTDATAROOT=" + v.dir}, unprivileged()
	return cmd
}

func (v *Vitess) ping(ctx context.Context) error {
	for _, keyspace := range v.keyspaces {
		for _, shard := range VitessShards() {
			db, err := sql.Open("mysql", v.DSN(keyspace+":"+shard))
			if err != nil {
				return err
			}
			_, err = db.ExecContext(ctx, "SHOW TABLES")
			if err = errors.Join(err, db.Close()); err != nil {
				return err
			}
		}
	}
	return nil
}
