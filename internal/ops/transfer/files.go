package transfer

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/sync/errgroup"

	"github.com/kith/kith/internal/feature/media/blob"
)

const filesAtOnce = 8

// copyFiles copies the media files that the target lacks or has with other contents, and reads each back to
// verify it.
func (c *Copy) copyFiles(ctx context.Context, _ int64) error {
	if c.ToFiles == nil {
		return nil
	}
	var total int64
	for _, err := range c.FromFiles.Keys(ctx) {
		total++
		if err != nil {
			return fmt.Errorf("listing the files: %w", err)
		}
	}
	bar := newBar(c.Progress, "Copying", "files", total, 0)
	defer func() { _ = bar.Exit() }()
	group, copying := errgroup.WithContext(ctx)
	group.SetLimit(filesAtOnce)
	for key, err := range c.FromFiles.Keys(copying) {
		if err != nil {
			return fmt.Errorf("copying the files: %w", errors.Join(group.Wait(), err))
		}
		group.Go(func() error {
			if err := copyBlob(copying, c.FromFiles, c.ToFiles, key); err != nil {
				return fmt.Errorf("copying the file %s: %w; run the same command to go on from there", key, err)
			}
			return bar.Add(1)
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(c.Out, "Copied and verified %d files.\n", total)
	return err
}

// digest is the zero value for a file that is absent.
type digest struct {
	size int64
	hash [sha256.Size]byte
}

func copyBlob(ctx context.Context, from, to *blob.Store, key string) error {
	want, err := digestOf(ctx, from, key)
	if err != nil {
		return err
	}
	if got, err := digestOf(ctx, to, key); got == want || err != nil {
		return err
	}
	file, err := from.Open(ctx, key)
	if err != nil {
		return err
	}
	// The content type does not matter here: Kith serves a file with the type in its row.
	if err := errors.Join(to.Put(ctx, key, file, want.size, "application/octet-stream"), file.Close()); err != nil {
		return err
	}
	if got, err := digestOf(ctx, to, key); got == want || err != nil {
		return err
	}
	return errors.New("it reads back with other contents")
}

func digestOf(ctx context.Context, store *blob.Store, key string) (digest, error) {
	file, err := store.Open(ctx, key)
	if errors.Is(err, fs.ErrNotExist) {
		return digest{}, nil
	} else if err != nil {
		return digest{}, err
	}
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return digest{size, [sha256.Size]byte(hash.Sum(nil))}, errors.Join(err, file.Close())
}
