package app

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/kith/kith/internal/feature/media/blob"
	"github.com/kith/kith/internal/ops/importer"
	"github.com/kith/kith/internal/ops/transfer"
	"github.com/kith/kith/internal/store/shard"
)

// CopyTimeout is the StoreTimeout for `kith copy`. It is long because a copy counts the rows of whole tables.
const CopyTimeout = 6 * time.Hour

const (
	copiedFile    = "copied-to-mysql.txt"
	copiedWarning = "this data folder was copied to MySQL; to work on the copy, give --mysql and --redis; to go back to this folder, delete " + copiedFile
)

// warnIfCopied is for a command or a cron job that still has the old flags, and would succeed on data that nobody serves.
func (o Options) warnIfCopied() {
	if _, err := os.Stat(filepath.Join(o.Data, copiedFile)); err == nil && len(o.MySQL) == 0 {
		o.Log.Warn(copiedWarning)
	}
}

// Copy copies every row into the empty target shards, and the media files too if toS3 is given. It resumes a
// copy that was interrupted. While it runs, it locks servers, imports and other copies out of the source.
func (a *App) Copy(ctx context.Context, to []string, toS3 string, out, progress io.Writer) (err error) {
	for _, name := range []string{aloneLock, sharedLock, earlierLock, importer.Lock} {
		unlock, err := a.Shards.Lock(ctx, name)
		if errors.Is(err, shard.ErrLocked) {
			return errors.New("the source is being written to; stop its servers, and let any import, check or copy end")
		} else if err != nil {
			return err
		}
		defer unlock()
	}
	run := transfer.Copy{From: a.Shards, Out: out, Progress: progress}
	folder := filepath.Join(a.options.Data, "media")
	if toS3 != "" {
		if run.FromFiles, err = blob.Open(folder, a.options.S3, a.options.Log); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, run.FromFiles.Close()) }()
		if run.ToFiles, err = blob.Open("", toS3, a.options.Log); err != nil {
			return fmt.Errorf("--to-s3: %w", err)
		}
		defer func() { err = errors.Join(err, run.ToFiles.Close()) }()
	}
	run.To, err = shard.Open(ctx, shard.Config{
		MySQL: to, Connections: a.options.Connections, CopyOf: a.Shards, Timeout: CopyTimeout, Now: a.options.Now, Log: a.options.Log,
	})
	if err != nil {
		return fmt.Errorf("the target: %w", err)
	}
	if err := errors.Join(run.Run(ctx), run.To.Close()); err != nil {
		return err
	}
	if len(a.options.MySQL) == 0 {
		if err := os.WriteFile(filepath.Join(a.options.Data, copiedFile), []byte(copiedWarning+"\n"), 0o600); err != nil {
			return err
		}
	}
	if a.options.S3 != "" || toS3 != "" {
		return nil
	}
	_, err = fmt.Fprintf(out, "Media files are still in %s, which every server needs.\n", folder)
	return err
}

// Backup makes a data folder that holds the embedded store as it is now.
func (a *App) Backup(ctx context.Context, folder string) error {
	if len(a.options.MySQL) > 0 {
		return errors.New("kith backup is for the embedded store; docs/operations.md says how to back MySQL up")
	}
	return transfer.Backup(ctx, a.Shards, a.options.Data, folder)
}
