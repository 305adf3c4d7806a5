package shard

import (
	"context"
	"database/sql"
	"regexp"
	"strings"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/tracing"
)

// Statement is what Config.Observe sees.
type Statement struct {
	Shard int
	SQL   string
	Args  []any
	// Tx holds the slots of the transaction that the statement is part of, if any. Only a wide one has several.
	Tx []id.Slot
	// Replica is set if the statement goes to a replica. Shard has no meaning then.
	Replica bool
}

// conn is the driver under ent. It never begins a transaction of its own: those
// come from Set.Tx, which knows their slot.
//
// A caller's context limits only the wait for a connection. A statement that has been sent is not
// cancelled, and is limited by MySQL's read timeout or SQLite's busy timeout. Cancelling it would close a
// healthy connection whenever a client disconnects, and watching the context would wake a goroutine for
// each statement.
type conn struct {
	engine  *engine
	shard   int
	replica bool
	observe func(Statement)
	// tx and session are set within a transaction.
	tx      []id.Slot
	session *session
	// backdated is set if the transaction adds an old id to a list, so that a replica without this
	// transaction would wrongly seem complete.
	backdated bool
}

func (c *conn) Exec(ctx context.Context, query string, args, result any) (err error) {
	step := c.trace(ctx, query)
	defer func() { step.End(err) }()
	values, _ := args.([]any)
	s, err := c.start(ctx, c.engine.writer, query, values)
	if err != nil {
		return err
	}
	if c.engine.vitess && c.tx == nil {
		query = shardByShard(query)
	}
	outcome, err := s.exec(query, values...)
	if into, wanted := result.(*sql.Result); wanted {
		*into = outcome
	}
	c.finish(s)
	return err
}

func (c *conn) Query(ctx context.Context, query string, args, result any) (err error) {
	step := c.trace(ctx, query)
	defer func() { step.End(err) }()
	var counted budget.Query
	if c.tx == nil { // A write has limits of its own, and must not wait while it holds locks.
		counted, err = budget.StartQuery(ctx)
		if err != nil {
			return classify(err)
		}
	}
	defer func() {
		if err != nil {
			counted.End(0)
		}
	}()
	values, _ := args.([]any)
	s, err := c.start(ctx, c.engine.reader, query, values)
	if err != nil {
		return err
	}
	found, err := s.query(query, values)
	if err != nil {
		c.finish(s)
		return err
	}
	result.(*entsql.Rows).ColumnScanner = &rows{Rows: found, counted: counted, conn: c, session: s}
	return nil
}

// start returns the session on which a statement is to run.
func (c *conn) start(ctx context.Context, pool *sql.DB, query string, args []any) (*session, error) {
	c.announce(query, args)
	if c.session != nil {
		return c.session, classify(ctx.Err())
	}
	return c.engine.borrow(ctx, pool)
}

func (c *conn) finish(s *session) {
	if s != c.session {
		s.release()
	}
}

var firstTable = regexp.MustCompile("(?:FROM|INTO|UPDATE) [`\"]?(\\w+)")

// trace names a statement by its verb and its table. The rest may hold a user's data.
func (c *conn) trace(ctx context.Context, query string) tracing.Step {
	step := tracing.Start(ctx, "SQL")
	if step.Recorded() {
		name, _, _ := strings.Cut(strings.TrimPrefix(query, "("), " ")
		if table := firstTable.FindStringSubmatch(query); table != nil {
			name += " " + table[1]
		}
		step.Describe(name, "db.namespace", c.engine.name)
	}
	return step
}

func (c *conn) announce(query string, args []any) {
	if c.observe != nil {
		c.observe(Statement{Shard: c.shard, SQL: query, Args: args, Tx: c.tx, Replica: c.replica})
	}
}

func (c *conn) Tx(context.Context) (dialect.Tx, error) { return dialect.NopTx(c), nil }
func (c *conn) Dialect() string                        { return c.engine.dialect }
func (c *conn) Close() error                           { return nil }

// rows keep their session until they are closed, and then count against the request's budget.
type rows struct {
	*sql.Rows
	counted budget.Query
	conn    *conn
	session *session
	read    int
}

func (r *rows) Next() bool {
	r.read++
	return r.Rows.Next()
}

// Err classifies the error, since a connection can break in the middle of a result.
func (r *rows) Err() error { return classify(r.Rows.Err()) }

func (r *rows) Close() error {
	defer r.conn.finish(r.session)
	r.counted.End(r.read)
	return classify(r.Rows.Close())
}
