package shard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"
)

const longestDial = 30 * time.Second

// openMySQL creates and migrates the database if need be. The engine's pool is sized later, by Set.sizePools.
func openMySQL(ctx context.Context, dsn string, config Config) (*engine, error) {
	address, err := parseDSN(dsn, config.Timeout)
	if err != nil {
		return nil, err
	}
	e := mysqlEngine(address, config.Timeout)
	e.mustExist = config.MustExist
	if err := e.prepareMySQL(ctx, address, config); err != nil {
		return nil, fmt.Errorf("%s: %w", e.name, err)
	}
	return e, nil
}

// parseDSN returns a configuration without deadlines for statements.
func parseDSN(dsn string, timeout time.Duration) (*mysql.Config, error) {
	config, err := mysql.ParseDSN(dsn)
	if err != nil || config.DBName == "" {
		// The cause is left out because it may repeat the password.
		return nil, errors.New("a DSN looks like user:password@tcp(host:3306)/database")
	}
	config.Timeout = min(timeout, longestDial)
	config.ParseTime = true
	config.InterpolateParams = true // Each statement takes one round trip, not two.
	config.MultiStatements = true   // See Tx.Queue.
	config.ClientFoundRows = false  // InsertNew needs the count of changed rows, not of matched rows.
	config.Logger = &mysql.NopLogger{}
	return config, nil
}

// mysqlEngine has no pool until connect is called.
func mysqlEngine(address *mysql.Config, timeout time.Duration) *engine {
	e := &engine{dialect: dialect.MySQL, name: address.Addr + "/" + address.DBName, timeout: timeout}
	e.atomically = func(ctx context.Context, work func(*session) error) error { return e.transact(ctx, "BEGIN", work) }
	return e
}

// connect gives the engine its pool, which dials when first used.
func (e *engine) connect(address *mysql.Config, setup sessionSetup) error {
	config := address.Clone()
	config.ReadTimeout, config.WriteTimeout = e.timeout, e.timeout
	pool, err := mysqlPool(config, setup)
	if err != nil {
		return err
	}
	pool.SetConnMaxLifetime(connectionLifetime)
	e.reader, e.writer = pool, pool
	return nil
}

const mysqlTables = "SELECT table_name AS name FROM information_schema.tables WHERE table_schema = DATABASE()"

func (e *engine) prepareMySQL(ctx context.Context, address *mysql.Config, config Config) error {
	// This connection has no deadlines, and keeps the character set that the DSN asks for.
	db, err := mysqlPool(address, sessionSetup{})
	if err != nil {
		return err
	}
	setup, err := e.migrateAndInspect(ctx, db, address, config)
	err = errors.Join(err, db.Close())
	if err != nil {
		return err
	}
	return e.connect(address, setup)
}

// migrateAndInspect migrates the database, and returns how the engine's connections are to be set up.
func (e *engine) migrateAndInspect(ctx context.Context, db *sql.DB, address *mysql.Config, config Config) (setup sessionSetup, err error) {
	if err := e.pingOrCreate(ctx, db, address); err != nil {
		return setup, err
	}
	keyspaceShards, err := vitessShards(ctx, db, address.DBName)
	if err != nil {
		return setup, err
	}
	e.vitess = len(keyspaceShards) > 0
	if e.vitess {
		// No session setup is needed: Vitess itself uses utf8mb4, ends stalled transactions and follows a
		// change of primary.
		e.lock = sessionLocks(address, sessionSetup{})
		e.capacity = capacity{wanted: min(mysqlConnections*len(keyspaceShards), vitessConnections)}
		if err := e.migrateVitess(ctx, address, keyspaceShards); err != nil {
			return setup, err
		}
		return setup, awaitColumns(ctx, db)
	}
	e.lock = sessionLocks(address, lockSetup())
	if err := e.migrate(ctx, db, mysqlTables); err != nil {
		return setup, err
	}
	e.capacity, err = askCapacity(ctx, db)
	if err != nil {
		return setup, err
	}
	setup = requestSetup(address, e.timeout)
	setup.onReadOnly = e.switchover.noteReadOnly
	charset, err := storedCharset(ctx, db)
	setup.forceUTF8 = charset == fullUTF8
	if !setup.forceUTF8 && err == nil {
		config.Log.Warn("this database was filled through a connection that is not UTF-8, so Kith goes on using that character set; "+
			"keep the DSN as it is, or convert the text with `kith copy` into new databases", "database", e.name, "charset", charset)
	}
	return setup, err
}

// pingOrCreate checks the connection, and creates the database if it is missing.
func (e *engine) pingOrCreate(ctx context.Context, db *sql.DB, address *mysql.Config) error {
	err := db.PingContext(ctx)
	if mysqlNumber(err) == mysqlUnknownDatabase {
		if e.mustExist {
			return ErrNoData
		}
		err = createDatabase(ctx, address)
	}
	switch {
	case err == nil:
		return nil
	case lacksConnections(err):
		return fmt.Errorf("%w; raise the server's limit on connections, or give the running servers a lower --mysql-connections", err)
	}
	return fmt.Errorf("%w; check the DSN, that its server is running, and that its user may use the database", err)
}

func createDatabase(ctx context.Context, config *mysql.Config) error {
	server := config.Clone()
	server.DBName = ""
	db, err := mysqlPool(server, sessionSetup{})
	if err != nil {
		return err
	}
	quoted := "`" + strings.ReplaceAll(config.DBName, "`", "``") + "`"
	_, err = db.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+quoted+" CHARACTER SET utf8mb4")
	return errors.Join(err, db.Close())
}
