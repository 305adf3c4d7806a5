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

// In a switchover the old primary becomes read-only and its address moves to the new primary, but open
// connections stay on the old one. The driver's rejectReadOnly closes only connections that try to write:
// one that only reads, or holds a named lock, would stay for ever. So before a connection to a primary is
// reused, it checks whether its server is read-only, at most once in each roleInterval.
const roleInterval = time.Second

// primaryConn is a connection that is removed from its pool once its server is read-only.
type primaryConn struct {
	driverConn
	onReadOnly func()
	askedAt    time.Time
}

// ResetSession runs before each reuse. After ErrBadConn, database/sql takes another connection.
func (c *primaryConn) ResetSession(ctx context.Context) error {
	err := c.driverConn.ResetSession(ctx)
	if err != nil || time.Since(c.askedAt) < roleInterval {
		return err
	}
	readOnly, err := c.isReadOnly(ctx)
	if readOnly || err != nil {
		return driver.ErrBadConn
	}
	return nil
}

func (c *primaryConn) isReadOnly(ctx context.Context) (bool, error) {
	c.askedAt = time.Now()
	// Aurora's read replicas set only innodb_read_only.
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

// isOn reads a boolean server variable, which is a number or, in later versions of MariaDB, a word.
func isOn(setting driver.Value) bool {
	if word, isWord := setting.([]byte); isWord {
		setting = string(word)
	}
	text := fmt.Sprint(setting)
	return text != "0" && text != "OFF"
}

// switchover remembers when a primary was last found to be read-only. A row that was read from it may be
// older than the new primary's, and yet be cached as current. So the whole cache is invalidated once the
// switchover is over.
type switchover struct{ readOnlyAt atomic.Pointer[time.Time] }

func (s *switchover) noteReadOnly() { s.readOnlyAt.Store(new(time.Now())) }

// finish calls retire if a connection has found its server read-only, and none has for two roleIntervals
// since.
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
