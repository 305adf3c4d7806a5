package shard

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	// longestIdle is how long a pool keeps a connection that nobody needs.
	longestIdle = 10 * time.Second
	// connectionLifetime lets a pool follow an address that has moved, even if its old server still takes writes.
	connectionLifetime = 5 * time.Minute
)

// sessionSetup is what Kith sets on each new connection, beyond what the DSN does.
type sessionSetup struct {
	// forceUTF8 overrides the DSN's character set.
	forceUTF8 bool
	// abandonAfter is the idle time after which MySQL closes the connection and frees its locks. Without
	// it, a host that dies holds them for eight hours. Zero leaves the setting alone.
	abandonAfter time.Duration
	// lockWait is how long a statement waits for a row. Zero leaves the setting alone.
	lockWait time.Duration
	// onReadOnly is set for a primary, and is called whenever a connection finds its server read-only.
	onReadOnly func()
}

// requestSetup is for connections whose statements each have that timeout. A value in the DSN wins.
func requestSetup(address *mysql.Config, timeout time.Duration) sessionSetup {
	setup := sessionSetup{forceUTF8: true}
	if address.Params["wait_timeout"] == "" {
		// A live transaction ends within three timeouts, its commit included.
		setup.abandonAfter = max(4*timeout, 2*longestIdle)
	}
	if address.Params["innodb_lock_wait_timeout"] == "" {
		// MySQL has to give up before Kith does, or the waiting thread would outlive its connection.
		setup.lockWait = max(timeout-time.Second, time.Second)
	}
	return setup
}

// statements returns the SQL that sets up a connection. READ COMMITTED makes a transaction read the latest
// commit and take no gap locks. The threshold keeps MariaDB from turning a list of 1,000 ids into a join
// that scans the whole index. A DSN cannot set these, because MySQL and MariaDB name their variables
// differently.
func (s sessionSetup) statements() string {
	text := "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED;" +
		"SET SESSION autocommit = 1 /*M!, in_predicate_conversion_threshold = 0 */"
	if s.abandonAfter > 0 {
		text += fmt.Sprintf(", wait_timeout = %.0f", s.abandonAfter.Seconds())
	}
	if s.lockWait > 0 {
		text += fmt.Sprintf(", innodb_lock_wait_timeout = %.0f", s.lockWait.Seconds())
	}
	if s.forceUTF8 {
		text += ";SET NAMES utf8mb4 COLLATE utf8mb4_general_ci"
	}
	return text
}

func mysqlPool(config *mysql.Config, setup sessionSetup) (*sql.DB, error) {
	plain, err := mysql.NewConnector(config)
	if err != nil {
		return nil, err
	}
	pool := sql.OpenDB(connector{plain, setup})
	pool.SetConnMaxIdleTime(longestIdle)
	return pool, nil
}

// connector opens connections with a setup.
type connector struct {
	driver.Connector
	setup sessionSetup
}

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	conn := opened.(driverConn)
	if _, err := conn.ExecContext(ctx, c.setup.statements(), nil); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	if c.setup.onReadOnly == nil {
		return conn, nil
	}
	primary := &primaryConn{driverConn: conn, onReadOnly: c.setup.onReadOnly}
	// A read-only server is still used, since it answers reads and there may be no other.
	if _, err := primary.isReadOnly(ctx); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return primary, nil
}

// driverConn is what database/sql uses of the MySQL driver's connection.
type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}
