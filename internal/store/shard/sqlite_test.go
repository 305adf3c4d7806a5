package shard

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

// Two slashes start a UNC path on Windows. Elsewhere they mean the same as one.
func TestSQLiteOpensAPathThatLooksLikeAURL(t *testing.T) {
	path := "/" + filepath.Join(t.TempDir(), "a b?c#d%41.db")
	pool, err := sqlitePool(path, time.Second, 1, "mode=rwc")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = pool.Close() }()
	if _, err := pool.ExecContext(t.Context(), "CREATE TABLE t (c)"); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); err != nil {
		t.Error(err)
	}
}
