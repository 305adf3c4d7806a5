// Command plan writes the migrations that the ent schema still lacks, by
// comparing it with scratch databases that have had all the others. Run it from
// the repository's root, as `make migration NAME=add_topics` does.
package main

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	atlas "ariga.io/atlas/sql/schema"
	"ariga.io/atlas/sql/sqlite"
	"ariga.io/atlas/sql/sqltool"
	"entgo.io/ent/dialect"
	entsql "entgo.io/ent/dialect/sql"
	"entgo.io/ent/dialect/sql/schema"
	"entgo.io/ent/entc"
	"entgo.io/ent/entc/gen"
	_ "github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite"

	"github.com/kith/kith/ent/migrations"
	"github.com/kith/kith/test/stores"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: plan NAME")
	}
	graph, err := entc.LoadGraph("./ent/schema", &gen.Config{})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	if err := errors.Join(planSQLite(ctx, graph, os.Args[1]), planMySQL(ctx, graph, os.Args[1])); err != nil {
		log.Fatal(err)
	}
}

func planSQLite(ctx context.Context, graph *gen.Graph, name string) error {
	db, err := sql.Open("sqlite", "file:plan?mode=memory&cache=shared&_pragma=foreign_keys(1)")
	if err != nil {
		return err
	}
	return errors.Join(plan(ctx, graph, db, dialect.SQLite, name), db.Close())
}

func planMySQL(ctx context.Context, graph *gen.Graph, name string) (err error) {
	server, err := stores.StartMySQL()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Close()) }()
	db, err := sql.Open("mysql", server.DSN("")+"?parseTime=true")
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	for _, statement := range []string{"CREATE DATABASE scratch", "USE scratch"} {
		if _, err := db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return errors.Join(plan(ctx, graph, db, dialect.MySQL, name), db.Close())
}

func plan(ctx context.Context, graph *gen.Graph, db *sql.DB, dialectName, name string) error {
	if err := migrations.Apply(ctx, db, dialectName); err != nil && !errors.Is(err, goose.ErrNoMigrations) {
		return fmt.Errorf("%s: %w", dialectName, err)
	}
	folder, err := sqltool.NewGooseDir(filepath.Join("ent", "migrations", migrations.Folder(dialectName)))
	if err != nil {
		return err
	}
	planner, err := schema.NewMigrate(entsql.OpenDB(dialectName, db),
		schema.WithDir(folder), schema.WithFormatter(sqltool.GooseFormatter), schema.WithIndent("  "),
		schema.WithForeignKeys(false), schema.WithDropColumn(true), schema.WithDropIndex(true),
		schema.WithDiffHook(adjustNewTables(dialectName)))
	if err != nil {
		return err
	}
	tables, err := graph.Tables()
	if err != nil {
		return err
	}
	return planner.NamedDiff(ctx, name, tables...)
}

// adjustNewTables lets MySQL, whose DDL is not transactional, finish a migration
// that was cut off, and has SQLite cluster rows by a composite key as MySQL does.
func adjustNewTables(dialectName string) schema.DiffHook {
	return func(next schema.Differ) schema.Differ {
		return schema.DiffFunc(func(current, desired *atlas.Schema) ([]atlas.Change, error) {
			for _, table := range desired.Tables {
				if dialectName == dialect.SQLite && len(table.PrimaryKey.Parts) > 1 {
					table.AddAttrs(&sqlite.WithoutRowID{})
				}
				if dialectName == dialect.SQLite { // In place of this index, a migration by hand has made an FTS5 table.
					table.Indexes = slices.DeleteFunc(table.Indexes, func(index *atlas.Index) bool { return index.Name == "searchdocument_terms" })
				}
			}
			changes, err := next.Diff(current, desired)
			for _, change := range changes {
				if added, ok := change.(*atlas.AddTable); ok && dialectName == dialect.MySQL {
					added.Extra = append(added.Extra, &atlas.IfNotExists{})
				}
			}
			return changes, err
		})
	}
}
