package shard

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/kith/kith/ent/migrations"
)

// engine is all that differs between SQLite and MySQL, but for SQL's dialect.
type engine struct {
	dialect string
	// name says which database this is, without its password.
	name           string
	reader, writer *sql.DB
	timeout        time.Duration
	breaker        breaker
	// vitess is set if the database is a keyspace, which has shards of its own.
	vitess    bool
	mustExist bool
	// atomically commits what work does, or nothing.
	atomically func(ctx context.Context, work func(*session) error) error
	lock       locker
	// capacity and switchover are MySQL's alone.
	capacity   capacity
	switchover switchover
}

// locker takes a named lock. It calls lost, unless that is nil, if another process has taken the lock over.
type locker func(ctx context.Context, name string, wait time.Duration, lost func()) (unlock func(), err error)

const migrationWait = 10 * time.Minute

var errNoData = errors.New("it holds no data; name the server's data folder with --data, or its shards with --mysql")

func (e *engine) close() error { return errors.Join(e.reader.Close(), e.writer.Close()) }

// migrate takes its own handle, because a migration may outlast any deadline
// that suits a request.
func (e *engine) migrate(ctx context.Context, db *sql.DB, listTables string) error {
	unlock, err := e.lock(ctx, "migrate", migrationWait, nil)
	if err != nil {
		return err
	}
	defer unlock()
	var tables, ours int
	query := "SELECT COUNT(*), COUNT(CASE WHEN name = ? THEN 1 END) FROM (" + listTables + ") AS t"
	if err := db.QueryRowContext(ctx, query, migrations.Table).Scan(&tables, &ours); err != nil {
		return err
	}
	if tables > 0 && ours == 0 {
		return errors.New("it holds tables that are not Kith's; give Kith a database of its own")
	}
	if ours == 0 && e.mustExist {
		return errNoData
	}
	return migrations.Apply(ctx, db, e.dialect)
}
