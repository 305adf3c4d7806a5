package shard

import (
	"context"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/id"
)

// Statement is what Config.Observe sees.
type Statement struct {
	Shard int
	SQL   string
	Args  []any
	// Tx is the slot of the transaction that the statement is part of, if any.
	Tx *id.Slot
}

// conn is the driver under ent. It never begins a transaction of its own: those
// come from Set.Tx, which knows their slot.
type conn struct {
	dialect        string
	reader, writer entsql.ExecQuerier
	shard          int
	tx             *id.Slot
	observe        func(Statement)
}

func (c *conn) Exec(ctx context.Context, query string, args, result any) error {
	c.announce(query, args)
	return classify(entsql.Conn{ExecQuerier: c.writer}.Exec(ctx, query, args, result))
}

func (c *conn) Query(ctx context.Context, query string, args, result any) error {
	c.announce(query, args)
	if err := (entsql.Conn{ExecQuerier: c.reader}).Query(ctx, query, args, result); err != nil {
		return classify(err)
	}
	rows := result.(*entsql.Rows)
	rows.ColumnScanner = classifiedRows{rows.ColumnScanner}
	return nil
}

func (c *conn) announce(query string, args any) {
	if c.observe != nil {
		values, _ := args.([]any)
		c.observe(Statement{Shard: c.shard, SQL: query, Args: values, Tx: c.tx})
	}
}

func (c *conn) Tx(context.Context) (dialect.Tx, error) { return dialect.NopTx(c), nil }
func (c *conn) Dialect() string                        { return c.dialect }
func (c *conn) Close() error                           { return nil }

// classifiedRows covers a connection that breaks in the middle of a result.
type classifiedRows struct{ entsql.ColumnScanner }

func (r classifiedRows) Err() error { return classify(r.ColumnScanner.Err()) }
