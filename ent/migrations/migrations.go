// Package migrations holds the versioned SQL that takes a database to the ent
// schema: one set for SQLite, and one that MySQL and MariaDB share. The latest
// applied version is the database's format version.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"entgo.io/ent/dialect"
	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/database"
)

// Table is where a database records the migrations that it has had.
const Table = "kith_migrations"

//go:embed mysql sqlite
var files embed.FS

// Folder returns the name of the folder with the dialect's migrations.
func Folder(dialectName string) string {
	if dialectName == dialect.SQLite {
		return "sqlite"
	}
	return "mysql"
}

// Apply runs the migrations that the database lacks, and refuses a database that
// a newer Kith has written. The caller keeps other processes out meanwhile.
func Apply(ctx context.Context, db *sql.DB, dialectName string) error {
	folder, err := fs.Sub(files, Folder(dialectName))
	if err != nil {
		return err
	}
	store, err := database.NewStore(goose.Dialect(dialectName), Table)
	if err != nil {
		return err
	}
	// The wrapper hides the store's optional methods, so goose checks for its table by selecting from it.
	// Otherwise goose would query the catalogue, with SQL that Vitess rewrites.
	provider, err := goose.NewProvider(goose.DialectCustom, db, folder, goose.WithStore(struct{ database.Store }{store}))
	if err != nil {
		return err
	}
	stored, known, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if stored > known {
		return fmt.Errorf("it has format %d, and this version of Kith knows formats up to %d: upgrade Kith", stored, known)
	}
	for {
		_, err = provider.Up(ctx)
		failed, ok := errors.AsType[*goose.PartialError](err)
		if !ok || !columnExists(failed.Err) {
			return err
		}
		if err := store.Insert(ctx, db, database.InsertRequest{Version: failed.Failed.Source.Version}); err != nil {
			return err
		}
	}
}

// columnExists reports whether a migration failed because it has run before. MySQL cannot commit
// a change to a table together with the record of it, so a crash can leave the change unrecorded,
// and MySQL has no ADD COLUMN IF NOT EXISTS. For this to be enough, a migration that adds
// columns must be a single statement.
func columnExists(err error) bool {
	const duplicateColumn = 1060
	refusal, ok := errors.AsType[*mysql.MySQLError](err)
	return ok && refusal.Number == duplicateColumn
}
