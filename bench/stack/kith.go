package stack

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	_ "modernc.org/sqlite" // To watch the embedded outbox.

	"github.com/kith/kith/bench/load"
	"github.com/kith/kith/bench/network"
	"github.com/kith/kith/test/stores"
)

// Kith is one server with its stores, at their default durability.
type Kith struct {
	processes
	Address, DebugAddress string
	// Redis is nil on the embedded stores.
	Redis *stores.Redis

	binary    string
	storage   []string
	mysql     *stores.MySQL
	databases []*sql.DB
	server    service
	tokens    map[string]string
	// indexes is set if posts are indexed for search, and openSearch if that is where.
	indexes    bool
	openSearch *stores.OpenSearch
	// peak is the most memory that a server has been seen to take, over restarts.
	peak uint64
}

// NewEmbedded returns a Kith on SQLite in the folder. It is empty, and not serving.
func NewEmbedded(binary, folder string) (*Kith, error) {
	db, err := sql.Open("sqlite", filepath.Join(folder, "kith.db"))
	return &Kith{binary: binary, storage: []string{"--data", folder}, databases: []*sql.DB{db}}, err
}

// NewSharded returns a Kith on Redis and that many databases of one MySQL server. It is empty, and not
// serving.
func NewSharded(binary string, shards int) (k *Kith, err error) {
	k = &Kith{binary: binary}
	if k.mysql, err = stores.StartMySQL(stores.Durable()); err != nil {
		return nil, err
	}
	if k.Redis, err = stores.StartRedis(); err != nil {
		return nil, errors.Join(err, k.Close())
	}
	k.storage = []string{"--redis", k.Redis.URL()}
	for position := range shards {
		dsn := k.mysql.DSN(fmt.Sprint("kith", position))
		db, err := sql.Open("mysql", dsn)
		if err != nil {
			return nil, errors.Join(err, k.Close())
		}
		k.storage, k.databases = append(k.storage, "--mysql", dsn), append(k.databases, db)
	}
	return k, nil
}

// ThroughProxy makes later processes reach one shard through a proxy, which the caller closes.
func (k *Kith) ThroughProxy(position int) (*stores.Proxy, error) {
	proxy, err := stores.StartProxy(k.mysql.Addr())
	if err == nil {
		at := slices.Index(k.storage, k.mysql.DSN(fmt.Sprint("kith", position)))
		k.storage[at] = strings.Replace(k.storage[at], k.mysql.Addr(), proxy.Addr(), 1)
	}
	return proxy, err
}

// Beside returns another server on the same stores. It is not serving, and closing it leaves the stores alone.
func (k *Kith) Beside() *Kith { return &Kith{binary: k.binary, storage: k.storage} }

// UseBinary makes later commands and servers run another build.
func (k *Kith) UseBinary(binary string) { k.binary = binary }

// Command runs kith on the stores, and returns its output.
func (k *Kith) Command(ctx context.Context, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, k.binary, append(args, k.storage...)...)
	var problems bytes.Buffer
	command.Stderr = &problems
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("kith %s: %w\n%s%s", args[0], err, output, &problems)
	}
	return output, nil
}

// Import loads kind.csv from the folder, for each of the kinds.
func (k *Kith) Import(ctx context.Context, dir string, kinds ...string) error {
	for _, kind := range kinds {
		if _, err := k.Command(ctx, "import", kind, filepath.Join(dir, kind+".csv")); err != nil {
			return err
		}
	}
	return nil
}

// SignIn makes tokens for the users.
func (k *Kith) SignIn(ctx context.Context, users []int) error {
	args := []string{"token"}
	for _, user := range users {
		args = append(args, network.Handle(user))
	}
	output, err := k.Command(ctx, args...)
	if k.tokens == nil {
		k.tokens = map[string]string{}
	}
	for line := range strings.Lines(string(output)) {
		handle, token, _ := strings.Cut(strings.TrimSpace(line), "\t")
		k.tokens[handle] = token
	}
	return err
}

// Token returns the token of a user who has signed in.
func (k *Kith) Token(user int) string { return k.tokens[network.Handle(user)] }

// Request returns an operation of a user who has signed in.
func (k *Kith) Request(user int, body []byte) load.Request {
	return load.Request{Address: k.Address, Token: k.Token(user), Body: body}
}

// Serve starts a new server in place of the running one. Rate limiting is on, with limits too high
// to reach.
func (k *Kith) Serve(ctx context.Context, flags ...string) (err error) {
	if k.server.Cmd != nil {
		_, _, err = k.Memory()
	}
	if err = errors.Join(err, k.server.stop()); err != nil {
		return err
	}
	debugPort, err := stores.FreePort()
	if err != nil {
		return err
	}
	k.DebugAddress = "127.0.0.1:" + debugPort
	const high = "1000000"
	args := append([]string{"serve", "--listen", "127.0.0.1:0", "--debug-listen", k.DebugAddress, "--rate-user", high, "--rate-key", high, "--rate-address", high}, flags...)
	if k.server, k.Address, err = startService(ctx, "GraphQL     http://", k.binary, append(args, k.storage...)...); err != nil {
		return err
	}
	k.Address, k.processes = strings.TrimSuffix(k.Address, "/graphql"), processes{k.server.Process.Pid}
	if k.Redis == nil {
		return nil
	}
	mysql, mysqlErr := k.mysql.ProcessID()
	redis, redisErr := k.Redis.ProcessID()
	k.processes = append(k.processes, mysql, redis)
	if k.openSearch != nil {
		var openSearch int
		openSearch, err = k.openSearch.ProcessID()
		k.processes = append(k.processes, openSearch)
	}
	return errors.Join(mysqlErr, redisErr, err)
}

// Settle waits until the outbox is empty, so that background work is counted.
func (k *Kith) Settle(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	query := "SELECT EXISTS (SELECT 1 FROM events)"
	if k.indexes {
		query += " OR EXISTS (SELECT 1 FROM search_tasks)"
	}
	for _, db := range k.databases {
		for waiting := true; waiting; time.Sleep(10 * time.Millisecond) {
			if err := db.QueryRowContext(ctx, query).Scan(&waiting); err != nil {
				return fmt.Errorf("waiting for the outbox: %w", err)
			}
		}
	}
	return nil
}

// Statements returns how many statements MySQL has run.
func (k *Kith) Statements(ctx context.Context) (count int, err error) {
	err = k.databases[0].QueryRowContext(ctx, "SHOW GLOBAL STATUS LIKE 'Questions'").Scan(new(string), &count)
	return count, err
}

// Memory returns the server's resident bytes, now and at their peak.
func (k *Kith) Memory() (now, peak uint64, err error) {
	process, err := procfs.NewProc(k.server.Process.Pid)
	if err != nil {
		return 0, 0, err
	}
	status, err := process.NewStatus()
	k.peak = max(k.peak, status.VmHWM)
	return status.VmRSS, k.peak, err
}

// Close stops the server and its stores.
func (k *Kith) Close() error {
	errs := []error{k.server.stop()}
	for _, db := range k.databases {
		errs = append(errs, db.Close())
	}
	if k.mysql != nil {
		errs = append(errs, k.mysql.Close())
	}
	if k.Redis != nil {
		errs = append(errs, k.Redis.Close())
	}
	return errors.Join(errs...)
}
