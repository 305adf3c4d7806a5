package stack

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/kith/kith/test/stores"
)

// LeaveSearchOff makes every later Kith index no posts, unless its flags say otherwise. It sets a variable, because an
// earlier binary would refuse the flag.
func LeaveSearchOff() error { return os.Setenv("KITH_POST_SEARCH", "off") }

// UseSearch makes later commands and servers index posts: in OpenSearch if it is given, and otherwise in the database.
func (k *Kith) UseSearch(openSearch *stores.OpenSearch) {
	if !k.indexes {
		k.storage = append(k.storage, "--post-search", "on")
	}
	if k.indexes, k.openSearch = true, openSearch; openSearch != nil {
		k.storage = append(k.storage, "--opensearch", openSearch.URL())
	}
}

// AwaitIndex waits until a server that has just started has indexed every post.
func (k *Kith) AwaitIndex(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Hour)
	defer cancel()
	engine := "database%"
	if k.openSearch != nil {
		engine = "OpenSearch%"
	}
	for isComplete := false; !isComplete; time.Sleep(200 * time.Millisecond) {
		err := k.databases[0].QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM backfills WHERE id = 'posts' AND below = 0 AND target LIKE ?)", engine).Scan(&isComplete)
		if err != nil {
			return fmt.Errorf("waiting for the search index: %w", err)
		}
	}
	return k.Settle(ctx)
}

// IndexBytes returns what the search index takes on disk, with the documents that the database keeps for it.
func (k *Kith) IndexBytes(ctx context.Context) (bytes int64, err error) {
	switch {
	case k.openSearch != nil:
		_, flushErr := k.openSearch.Call(ctx, http.MethodPost, "/_flush")
		stats, err := k.openSearch.Call(ctx, http.MethodGet, "/kith-*/_stats/store")
		return gjson.Get(stats, "_all.primaries.store.size_in_bytes").Int(), errors.Join(flushErr, err)
	case k.mysql == nil:
		err = k.databases[0].QueryRowContext(ctx, "SELECT SUM(pgsize) FROM dbstat WHERE aggregate = TRUE AND name IN ('search_documents', 'search_index_data', 'search_index_idx')").Scan(&bytes)
		return bytes, err
	}
	var folder string
	if err := k.databases[0].QueryRowContext(ctx, "SELECT @@datadir").Scan(&folder); err != nil {
		return 0, err
	}
	err = filepath.WalkDir(folder, func(_ string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasPrefix(entry.Name(), "FTS_") && entry.Name() != "search_documents.ibd" {
			return err
		}
		info, err := entry.Info()
		if err == nil {
			bytes += info.Size()
		}
		return err
	})
	return bytes, err
}
