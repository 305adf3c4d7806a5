// Package blob owns where files live: in a folder, or behind any S3 API.
//
// Both behave alike. A file is there whole or not at all, is durable once Put
// has returned, and is never held in memory. A place that fails or falls silent
// gives UNAVAILABLE within a bounded time, and no error holds a secret.
package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"log/slog"
	"os"
	"regexp"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/scratch"
)

// validKey leaves no way to name a path, and no two keys that a case-blind
// file system would confuse.
var validKey = regexp.MustCompile(`^[a-z0-9_-]{1,200}$`)

var errAbsent = fmt.Errorf("no file has this key: %w", fs.ErrNotExist)

// place is a folder or a bucket. It is given valid keys only.
type place interface {
	put(ctx context.Context, key string, content *io.SectionReader, contentType string) error
	// open fails with errAbsent if there is no such file.
	open(ctx context.Context, key string) (io.ReadSeekCloser, error)
	remove(ctx context.Context, key string) error
	// list stops without an error when yield returns false.
	list(ctx context.Context, yield func(name string) bool) error
	// tidy removes what a crash has left.
	tidy()
	close()
}

// Store keeps files under keys of 1 to 200 of the characters a-z, 0-9, _ and -.
// It is safe for concurrent use.
type Store struct{ place place }

// Open returns the store at s3URL, or in the folder if s3URL is empty; the first Put creates it.
// Given both, it still reads and deletes the files that the folder has from before.
func Open(folder, s3URL string, log *slog.Logger) (*Store, error) {
	switch {
	case s3URL == "" && folder == "":
		return nil, errors.New("media needs a folder or an S3 URL")
	case s3URL == "":
		return &Store{&directory{root: folder}}, nil
	}
	b, err := newBucket(s3URL, silenceLimit, log)
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(folder); err == nil {
		return &Store{layers{current: b, former: &directory{root: folder}}}, nil
	}
	return &Store{b}, nil
}

// Put stores the next size bytes of r, in place of any file with that key.
// If r ends early, nothing changes.
func (s *Store) Put(ctx context.Context, key string, r io.Reader, size int64, contentType string) error {
	if !validKey.MatchString(key) || size < 0 {
		return fmt.Errorf("cannot store %d bytes under the key %q", size, key)
	}
	content, discard, err := whole(r, size)
	if err != nil {
		return outage(err)
	}
	defer discard()
	return outage(s.place.put(ctx, key, content, contentType))
}

// whole returns the next size bytes of r as a file of their own, which lasts until discard.
// A stream is first taken into a temporary file. So a crash leaves nothing of a slow upload
// in the place, and the S3 client can send the bytes again after a passing failure.
func whole(r io.Reader, size int64) (content *io.SectionReader, discard func(), err error) {
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if offset, err := file.Seek(0, io.SeekCurrent); err == nil {
			return io.NewSectionReader(file, offset, size), func() {}, nil
		}
	}
	spool, err := scratch.Create()
	if err != nil {
		return nil, nil, err
	}
	if _, err := io.CopyN(spool, r, size); err != nil {
		return nil, nil, errors.Join(err, spool.Close())
	}
	return io.NewSectionReader(spool, 0, size), func() { _ = spool.Close() }, nil
}

// Open returns a file to read for as long as ctx lives. An absent file, like a
// malformed key, gives an error that is fs.ErrNotExist.
func (s *Store) Open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	if !validKey.MatchString(key) {
		return nil, errAbsent
	}
	file, err := s.place.open(ctx, key)
	return file, outage(err)
}

// Delete removes the files that exist, and stops at the first failure.
func (s *Store) Delete(ctx context.Context, keys ...string) error {
	for _, key := range keys {
		if !validKey.MatchString(key) {
			continue
		}
		if err := s.place.remove(ctx, key); err != nil {
			return outage(err)
		}
	}
	return nil
}

// Keys yields every key in no stated order, and ends after an error. Files may
// be deleted meanwhile. Names that are not keys are left out.
func (s *Store) Keys(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		err := s.place.list(ctx, func(name string) bool { return !validKey.MatchString(name) || yield(name, nil) })
		if err != nil {
			yield("", outage(err))
		}
	}
}

// Tidy removes the half-written files that a crash has left.
func (s *Store) Tidy() { s.place.tidy() }

// Close drops idle connections.
func (s *Store) Close() error {
	s.place.close()
	return nil
}

func outage(err error) error {
	if err == nil || errors.Is(err, errAbsent) {
		return err
	}
	return fault.Down(err)
}
