package shard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"entgo.io/ent/dialect"
	"github.com/gofrs/flock"
	_ "modernc.org/sqlite" // Registers the driver.
)

const sqliteFile = "kith.db"

func openSQLite(ctx context.Context, config Config) (*engine, error) {
	folder, timeout := config.Folder, config.Timeout
	path := filepath.Join(folder, sqliteFile)
	if _, err := os.Stat(path); config.MustExist && errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", folder, ErrNoData)
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the data folder: %w", err)
	}
	// SQLite has one writer at a time. With one connection, writes queue here and
	// not in its busy loop. FULL syncs every commit, and fullfsync makes macOS flush the drive's cache too.
	writer, err := sqlitePool(path, timeout, 1, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=fullfsync(1)")
	if err != nil {
		return nil, err
	}
	reader, err := sqlitePool(path, timeout, 2*runtime.GOMAXPROCS(0), "_pragma=query_only(1)")
	if err != nil {
		return nil, errors.Join(err, writer.Close())
	}
	e := &engine{dialect: dialect.SQLite, name: path, reader: reader, writer: writer, timeout: timeout, mustExist: config.MustExist, lock: fileLocks(folder)}
	e.atomically = e.sharedCommits()
	if err := e.migrate(ctx, writer, "SELECT name FROM sqlite_schema WHERE type = 'table'"); err != nil {
		// SQLite reports a full disk as a bare I/O error.
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), checkDiskSpace(folder), e.close())
	}
	return e, nil
}

func sqlitePool(path string, timeout time.Duration, connections int, options string) (*sql.DB, error) {
	// The separators are escaped too, or SQLite would take the server of a Windows UNC path for the host of a URL.
	pool, err := sql.Open("sqlite", fmt.Sprintf("file:%s?_pragma=busy_timeout(%d)&_pragma=foreign_keys(1)&_pragma=cache_size(-16000)&%s",
		url.PathEscape(path), timeout.Milliseconds(), options))
	if err != nil {
		return nil, err
	}
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	return pool, nil
}

func fileLocks(folder string) locker {
	return func(ctx context.Context, name string, wait time.Duration, _ func()) (func(), error) {
		const poll = 20 * time.Millisecond
		waiting, cancel := context.WithTimeoutCause(ctx, max(wait, poll), ErrLocked)
		defer cancel()
		file := flock.New(filepath.Join(folder, name+".lock"))
		if _, err := file.TryLockContext(waiting, poll); err != nil {
			if waiting.Err() != nil {
				return nil, context.Cause(waiting)
			}
			return nil, err
		}
		return func() { _ = file.Unlock() }, nil
	}
}
