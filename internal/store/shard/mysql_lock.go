package shard

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"github.com/go-sql-driver/mysql"
)

const (
	// relockInterval is how often a lock is taken anew. That keeps its connection from timing out
	// as idle, and wins the lock back after MySQL has restarted or switched over.
	relockInterval = 2 * time.Second
	relockTimeout  = 5 * time.Second
	// lockAbandonedAfter is how long a lock outlives a host that has died.
	lockAbandonedAfter = 20 * time.Second
	// refusalsOfLostLock is how many refusals in a row mean that another process has the lock. They span
	// more than lockAbandonedAfter, since until then the holder may be an abandoned connection of this
	// process.
	refusalsOfLostLock = int(lockAbandonedAfter/relockInterval) + 2
)

func lockSetup() sessionSetup {
	return sessionSetup{abandonAfter: lockAbandonedAfter, onReadOnly: func() {}}
}

// sessionLocks returns a locker that opens a separate connection for each lock. Closing the connection
// releases the lock.
func sessionLocks(config *mysql.Config, setup sessionSetup) locker {
	return func(ctx context.Context, name string, wait time.Duration, lost func()) (func(), error) {
		session, err := mysqlPool(config, setup)
		if err != nil {
			return nil, err
		}
		session.SetConnMaxIdleTime(0)
		lock := namedLock{session, name + ":" + config.DBName[:min(len(config.DBName), 48)]}
		if err := lock.take(ctx, wait); err != nil {
			return nil, errors.Join(err, session.Close())
		}
		held, release := context.WithCancel(context.WithoutCancel(ctx))
		go lock.keep(held, lost)
		return func() { release(); _ = session.Close() }, nil
	}
}

type namedLock struct {
	session *sql.DB
	name    string
}

func (l namedLock) take(ctx context.Context, wait time.Duration) error {
	var granted bool
	err := l.session.QueryRowContext(ctx, "SELECT GET_LOCK(?, ?)", l.name, int(wait.Seconds())).Scan(&granted)
	if err == nil && !granted {
		return ErrLocked
	}
	return err
}

// keep takes the lock again and again, until the context ends. An outage only delays the next attempt.
func (l namedLock) keep(ctx context.Context, lost func()) {
	refusals := 0
	for tick := time.Tick(relockInterval); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		attempt, cancel := context.WithTimeout(ctx, relockTimeout)
		err := l.take(attempt, 0)
		cancel()
		refusals++
		if !errors.Is(err, ErrLocked) {
			refusals = 0
		}
		if refusals == refusalsOfLostLock && lost != nil {
			lost()
		}
	}
}
