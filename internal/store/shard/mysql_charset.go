package shard

import (
	"context"
	"database/sql"
	"slices"

	"github.com/kith/kith/ent/migrations"
	"github.com/kith/kith/ent/placement"
)

const fullUTF8 = "utf8mb4"

// compatibleCharsets store text as utf8mb4 does, or refuse it.
var compatibleCharsets = []string{fullUTF8, "utf8mb3", "utf8", "ascii", "binary"}

// storedCharset returns the character set in which to talk to a migrated database. db has the DSN's own.
//
// That is utf8mb4 whatever the DSN says, with one exception. The first release obeyed the DSN, and
// what it stored through latin1 reads right only through latin1. So a new database gets a comment
// on its table of migrations, and one without the comment keeps a character set of that kind.
func storedCharset(ctx context.Context, db *sql.DB) (string, error) {
	var asked, comment string
	var used bool
	// The comment is read second, since another process writes it before the placement.
	if err := db.QueryRowContext(ctx, "SELECT @@character_set_client, EXISTS (SELECT 1 FROM "+placement.Table+")").Scan(&asked, &used); err != nil {
		return "", err
	}
	const commentOf = "SELECT table_comment FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?"
	switch err := db.QueryRowContext(ctx, commentOf, migrations.Table).Scan(&comment); {
	case err != nil:
		return "", err
	case comment == fullUTF8:
		return fullUTF8, nil
	case !used:
		_, err := db.ExecContext(ctx, "ALTER TABLE "+migrations.Table+" COMMENT = '"+fullUTF8+"'")
		return fullUTF8, err
	case slices.Contains(compatibleCharsets, asked):
		return fullUTF8, nil
	}
	return asked, nil
}
