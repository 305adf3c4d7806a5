package shard

import (
	"context"
	"errors"
	"path/filepath"
)

// Snapshot writes the embedded database, as of one commit, into a folder that then is
// a data folder. Writers go on meanwhile. The caller syncs the file.
func (s *Set) Snapshot(ctx context.Context, folder string) error {
	e := s.shards[0].engine
	// The readers' connections may write no file at all, and the writer's is needed.
	db, err := sqlitePool(e.name, e.timeout, 1, "mode=ro")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "VACUUM INTO ?", filepath.Join(folder, sqliteFile))
	return errors.Join(err, db.Close())
}
