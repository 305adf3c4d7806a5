package shard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	entsql "entgo.io/ent/dialect/sql"
	"github.com/go-sql-driver/mysql"

	"github.com/kith/kith/ent"
)

const (
	// vitessConnections bounds the pool of a keyspace, which grows with its shards.
	vitessConnections = 512

	schemaWait = time.Minute
	schemaPoll = 100 * time.Millisecond
)

// To Kith a Vitess keyspace is one database. Vitess routes each statement by the slot
// that it names, so Kith need not know when its shards change.

// vitessShards returns the keyspace's shards, or none if the database is not Vitess.
func vitessShards(ctx context.Context, db *sql.DB, keyspace string) (names []string, err error) {
	rows, err := db.QueryContext(ctx, "SHOW VITESS_SHARDS")
	if mysqlNumber(err) == mysqlBadSyntax {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Err(), rows.Close()) }()
	for rows.Next() {
		var listed string
		if err := rows.Scan(&listed); err != nil {
			return nil, err
		}
		if name, ours := strings.CutPrefix(listed, keyspace+"/"); ours {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the keyspace has no serving shard; the DSN's database must be its bare name")
	}
	return names, nil
}

// migrateVitess migrates one shard at a time. Each records its own migrations, so one that was down in the
// middle of an upgrade catches up at the next start.
func (e *engine) migrateVitess(ctx context.Context, keyspace *mysql.Config, shards []string) error {
	for _, name := range shards {
		config := keyspace.Clone()
		config.DBName += ":" + name
		db, err := mysqlPool(config, sessionSetup{})
		if err != nil {
			return err
		}
		if err := errors.Join(e.migrate(ctx, db, mysqlTables), db.Close()); err != nil {
			return fmt.Errorf("shard %s: %w", name, err)
		}
	}
	return nil
}

// awaitColumns waits until vtgate knows every column. It learns of a migration a moment after the
// migration has run.
func awaitColumns(ctx context.Context, db *sql.DB) error {
	deadline := time.Now().Add(schemaWait)
	for _, table := range ent.Tables {
		query := entsql.Select().From(entsql.Table(table.Name)).Limit(1)
		for _, column := range table.Columns {
			query.AppendSelect(query.C(column.Name))
		}
		for text, _ := query.Query(); ; time.Sleep(schemaPoll) {
			_, err := db.ExecContext(ctx, text)
			if err == nil {
				break
			}
			if mysqlNumber(err) != mysqlUnknownColumn || time.Now().After(deadline) {
				return fmt.Errorf("cannot read %s; is this version's deploy/vitess/vschema.json applied? %w", table.Name, err)
			}
		}
	}
	return nil
}

// shardByShard adds a hint that lets a write commit separately in each of a keyspace's shards. Outside a
// transaction, Kith never needs the rows of two slots to change atomically.
func shardByShard(statement string) string {
	verb, rest, _ := strings.Cut(statement, " ")
	return verb + " /*vt+ MULTI_SHARD_AUTOCOMMIT=1 */ " + rest
}
