package stack

import (
	"context"
	"errors"
)

// TableSize returns how many rows a table has over all MySQL shards, and the bytes that they
// and their indexes take on disk.
func (k *Kith) TableSize(ctx context.Context, table string) (rows, bytes int64, err error) {
	for _, db := range k.databases {
		var ownRows, ownBytes int64
		_, err := db.ExecContext(ctx, "ANALYZE TABLE "+table)
		err = errors.Join(err, db.QueryRowContext(ctx, "SELECT (SELECT COUNT(*) FROM "+table+"), data_length + index_length "+
			"FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = ?", table).Scan(&ownRows, &ownBytes))
		if err != nil {
			return 0, 0, err
		}
		rows, bytes = rows+ownRows, bytes+ownBytes
	}
	return rows, bytes, nil
}
