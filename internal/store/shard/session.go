package shard

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strings"

	"entgo.io/ent/dialect"

	"github.com/kith/kith/internal/base/fault"
)

// session is one connection, borrowed for a statement or a transaction.
type session struct {
	engine *engine
	conn   *sql.Conn
	// multiStatement is set if the engine accepts several statements in one round trip.
	multiStatement bool
	queued         []queued
}

type queued struct {
	query string
	args  []any
}

func (e *engine) borrow(ctx context.Context, pool *sql.DB) (*session, error) {
	if e.breaker.open.Load() {
		return nil, fault.Down(errStalled)
	}
	outcome := e.watch()
	ctx, cancel := context.WithTimeout(ctx, e.timeout)
	defer cancel()
	conn, err := awaitConnection(ctx, pool)
	if err != nil {
		return nil, outcome(err)
	}
	return &session{engine: e, conn: conn, multiStatement: e.dialect == dialect.MySQL}, nil
}

// release returns the connection to its pool. That fails only if it was returned or closed already, so the
// error is ignored.
func (s *session) release() { _ = s.conn.Close() }

// queue delays a statement until the next one is sent. If the queued statement fails, the next one returns
// its error.
func (s *session) queue(query string, args ...any) { s.queued = append(s.queued, queued{query, args}) }

func (s *session) exec(query string, args ...any) (sql.Result, error) {
	query, args, err := s.afterQueued(query, args)
	if err != nil {
		return nil, err
	}
	outcome := s.engine.watch()
	result, err := s.conn.ExecContext(context.Background(), query, args...)
	return result, outcome(err)
}

func (s *session) query(query string, args []any) (*sql.Rows, error) {
	query, args, err := s.afterQueued(query, args)
	if err != nil {
		return nil, err
	}
	outcome := s.engine.watch()
	rows, err := s.conn.QueryContext(context.Background(), query, args...)
	return rows, outcome(err)
}

// afterQueued empties the queue, and returns the SQL to send for query. On SQLite it runs the queued
// statements now. On MySQL it puts them in front of query: MySQL stops at the first that fails, and the
// driver returns the result of the last.
func (s *session) afterQueued(query string, args []any) (string, []any, error) {
	earlier := s.queued
	s.queued = nil
	if len(earlier) == 0 {
		return query, args, nil
	}
	var queries []string
	var values []any
	for _, q := range earlier {
		if s.multiStatement {
			queries, values = append(queries, q.query), append(values, q.args...)
			continue
		}
		if _, err := s.exec(q.query, q.args...); err != nil {
			return "", nil, err
		}
	}
	return strings.Join(append(queries, query), ";"), append(values, args...), nil
}

// transact runs work in a transaction, on a connection of the writer's pool.
func (e *engine) transact(ctx context.Context, begin string, work func(*session) error) error {
	s, err := e.borrow(ctx, e.writer)
	if err != nil {
		return err
	}
	defer s.release()
	committed := false
	defer func() {
		if !committed {
			s.rollBack()
		}
	}()
	s.queue(begin)
	if err := work(s); err != nil {
		return err
	}
	_, err = s.exec("COMMIT")
	committed = err == nil
	return err
}

// rollBack ends the transaction. If that fails it closes the connection, so that an open transaction never
// goes back to the pool.
func (s *session) rollBack() {
	s.queued = nil
	if _, err := s.exec("ROLLBACK"); err != nil {
		_ = s.conn.Raw(func(any) error { return driver.ErrBadConn }) // ErrBadConn makes database/sql close the connection.
	}
}
