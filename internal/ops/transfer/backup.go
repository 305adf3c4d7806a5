package transfer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/kith/kith/internal/feature/media/blob"
	"github.com/kith/kith/internal/store/shard"
)

const mediaFolder = "media"

// Backup makes a new data folder that holds the embedded database as of one commit, and
// the files of its media. The folder appears only once all of it is on disk.
func Backup(ctx context.Context, from *shard.Set, data, to string) error {
	to = filepath.Clean(to)
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s exists; name a new folder", to)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return fmt.Errorf("cannot make the backup's folder: %w", err)
	}
	partial, err := os.MkdirTemp(filepath.Dir(to), filepath.Base(to)+".partial-")
	if err != nil {
		return fmt.Errorf("cannot make the backup's folder: %w", err)
	}
	// Media is copied both before and after the snapshot. A file's bytes are written before its row describes
	// them, and deleted only after the row is marked as released. So a file that is in use in the snapshot
	// exists before the snapshot, or after it, or both.
	copyMedia := func() error {
		return copyNew(ctx, filepath.Join(data, mediaFolder), filepath.Join(partial, mediaFolder))
	}
	for _, step := range []func() error{
		copyMedia, func() error { return from.Snapshot(ctx, partial) }, copyMedia,
		func() error { return syncAll(partial) }, func() error { return os.Rename(partial, to) },
	} {
		if err := step(); err != nil {
			return errors.Join(err, os.RemoveAll(partial))
		}
	}
	return syncOne(filepath.Dir(to))
}

// copyNew copies the complete files that the target lacks. It skips files that are deleted meanwhile.
func copyNew(ctx context.Context, from, to string) error {
	return fs.WalkDir(os.DirFS(from), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == blob.PartialFolder && err == nil {
			return fs.SkipDir
		}
		if err == nil && entry.IsDir() {
			err = os.MkdirAll(filepath.Join(to, name), 0o700)
		} else if err == nil {
			err = copyFile(filepath.Join(from, name), filepath.Join(to, name))
		}
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrExist) {
			err = nil
		}
		return errors.Join(err, ctx.Err())
	})
}

func copyFile(from, to string) error {
	source, err := os.OpenInRoot(filepath.Split(from)) // On Windows, os.Open would keep a server from deleting the file.
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // The operator names it.
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

func syncAll(folder string) error {
	return filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return syncOne(path)
	})
}

func syncOne(path string) error {
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" { // Windows syncs only what is open for writing, which a folder cannot be.
		if info, err := os.Stat(path); err != nil || info.IsDir() {
			return err
		}
		mode = os.O_RDWR
	}
	file, err := os.OpenFile(path, mode, 0) //nolint:gosec // The operator names it.
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
