package shard

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"
)

// In a switchover the old primary becomes read-only and its address moves to the new one,
// but open connections stay where they are. The driver's rejectReadOnly closes only those
// that try to write: one that reads, or holds a named lock, would stay for good. So every
// connection to a primary asks before it is reused, at most once in roleInterval.
const roleInterval = time.Second

// primaryConn leaves its pool once its server is read-only.
type primaryConn struct {
	driverConn
	onReadOnly func()
	askedAt    time.Time
}

// ResetSession runs before each reuse. After ErrBadConn, database/sql takes another connection.
func (c *primaryConn) ResetSession(ctx context.Context) error {
	if err := c.driverConn.ResetSession(ctx); err != nil || time.Since(c.askedAt) < roleInterval {
		return err
	}
	if readOnly, err := c.isReadOnly(ctx); readOnly || err != nil {
		return driver.ErrBadConn
	}
	return nil
}

func (c *primaryConn) isReadOnly(ctx context.Context) (bool, error) {
	c.askedAt = time.Now()
	// Aurora's readers set only the second.
	rows, err := c.QueryContext(ctx, "SELECT @@read_only, @@innodb_read_only", nil)
	if err != nil {
		return false, err
	}
	settings := make([]driver.Value, 2)
	err = rows.Next(settings)
	readOnly := err == nil && slices.ContainsFunc(settings, isOn)
	if readOnly {
		c.onReadOnly()
	}
	return readOnly, errors.Join(err, rows.Close())
}

// isOn reads a server's switch, which is a number or, in later versions of MariaDB, a word.
func isOn(setting driver.Value) bool {
	if word, isWord := setting.([]byte); isWord {
		setting = string(word)
	}
	text := fmt.Sprint(setting)
	return text != "0" && text != "OFF"
}

// switchover remembers that a primary was read-only. A row that was read from it may have been
// behind the new primary, and cached as current. So the cache is retired once the move is over.
type switchover struct{ readOnlyAt atomic.Pointer[time.Time] }

func (s *switchover) noteReadOnly() { s.readOnlyAt.Store(new(time.Now())) }

// finish calls retire if no connection has used a read-only server for a while, and one did before.
func (s *switchover) finish(ctx context.Context, retire func(context.Context) error) error {
	last := s.readOnlyAt.Load()
	if last == nil || time.Since(*last) < 2*roleInterval {
		return nil
	}
	if err := retire(ctx); err != nil {
		return err
	}
	s.readOnlyAt.CompareAndSwap(last, nil)
	return nil
}
