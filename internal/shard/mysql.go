package shard

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"
	"time"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"
)

const (
	mysqlConnections = 24
	longestDial      = 30 * time.Second
)

func openMySQL(ctx context.Context, dsn string, config Config) (*engine, error) {
	e, patient, err := mysqlEngine(dsn, config.Timeout)
	if err != nil {
		return nil, err
	}
	e.mustExist = config.MustExist
	if err := prepareMySQL(ctx, e, patient); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", e.name, err), e.close())
	}
	return e, nil
}

// mysqlEngine connects when first used. patient is its configuration without deadlines.
func mysqlEngine(dsn string, timeout time.Duration) (e *engine, patient *mysql.Config, err error) {
	config, err := mysql.ParseDSN(dsn)
	if err != nil || config.DBName == "" {
		// The cause is left out because it may repeat the password.
		return nil, nil, errors.New("a DSN looks like user:password@tcp(host:3306)/database")
	}
	config.Timeout = min(timeout, longestDial)
	config.ParseTime = true
	config.InterpolateParams = true // One round trip a statement, not two.
	config.MultiStatements = true   // See Tx.Queue.
	config.ClientFoundRows = false  // InsertNew counts on it.
	config.Logger = &mysql.NopLogger{}
	patient = config.Clone()
	config.ReadTimeout, config.WriteTimeout = timeout, timeout

	pool, err := mysqlPool(config)
	if err != nil {
		return nil, nil, err
	}
	e = &engine{
		dialect: dialect.MySQL, name: config.Addr + "/" + config.DBName,
		reader: pool, writer: pool, timeout: timeout, lock: sessionLocks(patient),
	}
	e.atomically = func(ctx context.Context, work func(*session) error) error { return e.transact(ctx, "BEGIN", work) }
	return e, patient, nil
}

const mysqlTables = "SELECT table_name AS name FROM information_schema.tables WHERE table_schema = DATABASE()"

func prepareMySQL(ctx context.Context, e *engine, config *mysql.Config) (err error) {
	db, err := mysqlPool(config)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	err = db.PingContext(ctx)
	if mysqlNumber(err) == mysqlUnknownDatabase {
		if e.mustExist {
			return errNoData
		}
		err = createDatabase(ctx, config)
	}
	if err != nil {
		return fmt.Errorf("%w; check the DSN, that its server is running, and that its user may use the database", err)
	}
	parts, err := vitessShards(ctx, db, config.DBName)
	if err != nil {
		return err
	}
	if e.vitess = len(parts) > 0; e.vitess {
		connections := min(mysqlConnections*len(parts), vitessConnections)
		e.reader.SetMaxOpenConns(connections)
		e.reader.SetMaxIdleConns(connections)
		if err := e.migrateVitess(ctx, config, parts); err != nil {
			return err
		}
		return awaitColumns(ctx, db)
	}
	return e.migrate(ctx, db, mysqlTables)
}

func createDatabase(ctx context.Context, config *mysql.Config) error {
	server := config.Clone()
	server.DBName = ""
	db, err := mysqlPool(server)
	if err != nil {
		return err
	}
	quoted := "`" + strings.ReplaceAll(config.DBName, "`", "``") + "`"
	_, err = db.ExecContext(ctx, "CREATE DATABASE IF NOT EXISTS "+quoted+" CHARACTER SET utf8mb4")
	return errors.Join(err, db.Close())
}

func mysqlPool(config *mysql.Config) (*sql.DB, error) {
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(preparing{connector})
	pool.SetMaxOpenConns(mysqlConnections)
	pool.SetMaxIdleConns(mysqlConnections)
	pool.SetConnMaxIdleTime(3 * time.Minute)
	return pool, nil
}

// sessionSettings has a transaction read the latest commit and take no gap locks. It
// also keeps MariaDB from turning a list of 1,000 ids into a join that scans the
// whole index. The servers name their variables differently, so a DSN cannot say this.
const sessionSettings = "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;" +
	"SET SESSION autocommit = 1 /*M!, in_predicate_conversion_threshold = 0 */"

// preparing opens connections with sessionSettings.
type preparing struct{ driver.Connector }

func (c preparing) Connect(ctx context.Context) (driver.Conn, error) {
	session, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	_, err = session.(driver.ExecerContext).ExecContext(ctx, sessionSettings, nil)
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return session, nil
}

// relockInterval is how often a lock is taken anew. That keeps its connection from timing out
// as idle, and wins the lock back after MySQL has restarted.
const relockInterval = 2 * time.Second

// sessionLocks gives each lock a connection of its own, whose end releases it.
func sessionLocks(config *mysql.Config) func(context.Context, string, time.Duration) (func(), error) {
	return func(ctx context.Context, name string, wait time.Duration) (func(), error) {
		session, err := mysqlPool(config)
		if err != nil {
			return nil, err
		}
		session.SetConnMaxIdleTime(0)
		take := func(ctx context.Context, wait time.Duration) error {
			var granted bool
			err := session.QueryRowContext(ctx, "SELECT GET_LOCK(?, ?)", name+":"+config.DBName[:min(len(config.DBName), 48)], int(wait.Seconds())).Scan(&granted)
			if err == nil && !granted {
				return ErrLocked
			}
			return err
		}
		if err := take(ctx, wait); err != nil {
			return nil, errors.Join(err, session.Close())
		}
		held, release := context.WithCancel(context.WithoutCancel(ctx))
		go func() {
			for tick := time.Tick(relockInterval); ; {
				select {
				case <-held.Done():
					return
				case <-tick:
					_ = take(held, 0) // The next tick tries again.
				}
			}
		}()
		return func() { release(); _ = session.Close() }, nil
	}
}
