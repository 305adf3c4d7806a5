package blob

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/kith/kith/internal/base/scratch"
)

const (
	// PartialFolder holds files while they are being written. Each is named by its key and a random suffix.
	PartialFolder = "partial"
	// abandonedAfter is the age at which a partial file is assumed to be left by a crash. A younger one may
	// belong to another server that shares the folder.
	abandonedAfter = 10 * time.Minute
	subfolders     = 256
)

// directory is a backend on the local disk. It spreads files over subfolders, so that no folder grows too
// large to list.
type directory struct{ root string }

func (d *directory) subfolder(n byte) string {
	return filepath.Join(d.root, hex.EncodeToString([]byte{n}))
}

func (d *directory) partial() string { return filepath.Join(d.root, PartialFolder) }

// path must never change: stored files depend on it.
func (d *directory) path(key string) string {
	return filepath.Join(d.subfolder(sha256.Sum256([]byte(key))[0]), key)
}

func (d *directory) put(ctx context.Context, key string, content *io.SectionReader, _ string) error {
	partial, subfolder := d.partial(), filepath.Dir(d.path(key))
	if err := errors.Join(os.MkdirAll(partial, 0o700), os.MkdirAll(subfolder, 0o700)); err != nil {
		return err
	}
	file, err := os.CreateTemp(partial, key+".")
	if err != nil {
		return err
	}
	_, err = io.CopyN(file, content, content.Size())
	err = errors.Join(err, file.Sync(), file.Close(), ctx.Err())
	if err == nil {
		err = os.Rename(file.Name(), d.path(key))
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	// The subfolder itself may be new, so the root is synced too.
	return errors.Join(syncFolder(subfolder), syncFolder(d.root))
}

func (d *directory) open(_ context.Context, key string) (io.ReadSeekCloser, error) {
	// Unlike os.Open, this lets Windows delete the file while it is being served.
	file, err := os.OpenInRoot(filepath.Split(d.path(key)))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, errAbsent
	case err != nil:
		return nil, err
	}
	return file, nil
}

func (d *directory) remove(_ context.Context, key string) error {
	scratch.RemoveOld(d.partial(), 0, func(name string) bool { return strings.HasPrefix(name, key+".") })
	if err := os.Remove(d.path(key)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func (d *directory) list(ctx context.Context, yield func(string) bool) error {
	for n := range subfolders {
		if err := ctx.Err(); err != nil {
			return err
		}
		entries, err := os.ReadDir(d.subfolder(byte(n)))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if !yield(entry.Name()) {
				return nil
			}
		}
	}
	return nil
}

func (d *directory) close() {}

func (d *directory) tidy() {
	scratch.RemoveOld(d.partial(), abandonedAfter, func(string) bool { return true })
}

func syncFolder(path string) error {
	if runtime.GOOS == "windows" {
		return nil // Windows cannot sync a folder.
	}
	folder, err := os.Open(path) //nolint:gosec // The operator's folder, or a subfolder of it.
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}
