package bulk

import (
	"context"
	"errors"
	"time"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/internal/store/shard"
)

// A process that waits for SQLite's write lock polls for it, at first every 25 ms or less. It would never
// catch the instant between two transactions. So after writing for sqliteTurn, the bulk writer pauses for
// longer than that polling interval.
const (
	sqliteTurn  = 100 * time.Millisecond
	sqlitePause = 26 * time.Millisecond
)

// sqliteFastPragmas speed up a large write. Rows of different slots are interleaved in id order, so a
// transaction in one slot dirties a page for nearly every row, and the next transaction dirties the same
// pages again. With a long write-ahead log, a checkpoint writes each page only once. The log is synced
// only at checkpoints, so a power cut may lose the last commits. It loses only whole commits, and the next
// run repeats them.
//
// sqliteUsualPragmas sync and empty the log, and restore the settings with which package shard opened the
// connection.
const (
	sqliteFastPragmas  = `PRAGMA synchronous = NORMAL; PRAGMA wal_autocheckpoint = 65536; PRAGMA cache_size = -64000; PRAGMA temp_store = MEMORY`
	sqliteUsualPragmas = `PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 1000; PRAGMA cache_size = -16000; PRAGMA temp_store = DEFAULT;
		PRAGMA wal_checkpoint(PASSIVE); PRAGMA wal_checkpoint(TRUNCATE)`
)

// takingTurns returns the function to call after each commit. It pauses regularly, so that other processes
// can take SQLite's write lock.
func takingTurns() func() {
	turnBegan := time.Now()
	return func() {
		if time.Since(turnBegan) > sqliteTurn {
			time.Sleep(sqlitePause)
			turnBegan = time.Now()
		}
	}
}

func withFastPragmas(ctx context.Context, db *shard.DB, write func() error) error {
	_, err := db.Exec(ctx, entsql.Expr(sqliteFastPragmas))
	if err == nil {
		err = write()
	}
	_, restoreErr := db.Exec(context.WithoutCancel(ctx), entsql.Expr(sqliteUsualPragmas))
	return errors.Join(err, restoreErr)
}
