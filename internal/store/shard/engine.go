package shard

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/kith/kith/ent/migrations"
)

// engine holds everything that differs between SQLite and MySQL, apart from the SQL syntax.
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
	// atomically runs work in a transaction.
	atomically func(ctx context.Context, work func(*session) error) error
	lock       locker
	// capacity and switchover are used only with MySQL.
	capacity   capacity
	switchover switchover
}

// locker takes a named lock. It calls lost, unless that is nil, if another process has taken the lock over.
type locker func(ctx context.Context, name string, wait time.Duration, lost func()) (unlock func(), err error)

const migrationWait = 10 * time.Minute

// ErrNoData is the result of opening, under Config.MustExist, a database that Kith has not used yet.
var ErrNoData = errors.New("it holds no data; name the server's data folder with --data, or its shards with --mysql")

func (e *engine) close() error { return errors.Join(e.reader.Close(), e.writer.Close()) }

// migrate applies the missing migrations. It takes a separate handle, because a migration may run longer
// than the timeout for requests.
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
		return ErrNoData
	}
	return migrations.Apply(ctx, db, e.dialect)
}
