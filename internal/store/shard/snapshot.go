package shard

import (
	"context"
	"errors"
	"path/filepath"
)

// Snapshot copies the SQLite database, as of one commit, into a folder, which can then be used as a data
// folder. It does not block writers. The caller must sync the file to disk.
func (s *Set) Snapshot(ctx context.Context, folder string) error {
	e := s.shards[0].engine
	// Open a separate connection. The readers are query_only, which forbids writing any file, and the one
	// writer connection must stay free for writes.
	db, err := sqlitePool(e.name, e.timeout, 1, "mode=ro")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", filepath.Join(folder, sqliteFile))
	return errors.Join(err, db.Close())
}
