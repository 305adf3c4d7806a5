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

// storedCharset returns the character set that connections to a migrated database must use. db must be
// connected with the DSN's own character set.
//
// The result is utf8mb4 whatever the DSN says, with one exception. The first release used the DSN's
// character set, and text that it stored through latin1 reads correctly only through latin1. So a new
// database is marked with a comment on its migrations table. A database without the mark keeps the DSN's
// character set, unless that is one of compatibleCharsets.
func storedCharset(ctx context.Context, db *sql.DB) (string, error) {
	var asked, comment string
	var used bool
	// Read the placement before the comment. Another process that sets up this database writes the comment
	// first, so if its placement is visible here, its comment is too.
	if err := db.QueryRowContext(ctx, "SELECT @@character_set_client, EXISTS (SELECT 1 FROM "+placement.Table+")").Scan(&asked, &used); err != nil {
		return "", err
	}
	const commentOf = "SELECT table_comment FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?"
	err := db.QueryRowContext(ctx, commentOf, migrations.Table).Scan(&comment)
	switch {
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
