package bulk

import (
	"context"
	"errors"
	"time"

	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/store/shard"
)

// A process that waits for SQLite's write lock polls it, at first every 25 ms or less,
// and would never hit the instant between two transactions. So the writer rests for
// longer than that after each turn.
const (
	sqliteTurn = 100 * time.Millisecond
	sqliteRest = 26 * time.Millisecond
)

// Ids interleave the slots, so a transaction in one slot dirties a page for nearly
// every row, and the next dirties the same pages again. A long log lets a checkpoint
// write each of them once, and is synced only then: a power cut may lose the last
// commits, but whole ones, which the next run repeats. sqliteUsual syncs and empties
// the log, and gives the connection back as package shard opened it.
const (
	sqliteHaste = `PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 65536; PRAGMA cache_size = -64000; PRAGMA temp_store = MEMORY`
	sqliteUsual = `PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 1000; PRAGMA cache_size = -16000; PRAGMA temp_store = DEFAULT;
		PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)`
)

func isSQLite(db *shard.DB) bool { return db.SQL().Select().Dialect() == dialect.SQLite }

// takingTurns returns what SQLite's one writer calls after each commit.
func takingTurns() func() {
	turnBegan := time.Now()
	return func() {
		if time.Since(turnBegan) > sqliteTurn {
			time.Sleep(sqliteRest)
			turnBegan = time.Now()
		}
	}
}

func inHaste(ctx context.Context, db *shard.DB, write func() error) error {
	_, err := db.Exec(ctx, entsql.Expr(sqliteHaste))
	if err == nil {
		err = write()
	}
	_, restoring := db.Exec(context.WithoutCancel(ctx), entsql.Expr(sqliteUsual))
	return errors.Join(err, restoring)
}
