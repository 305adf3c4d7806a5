// Package blob owns where files live: in a folder, or behind any S3 API.
//
// Both backends behave alike. A file is stored completely or not at all, is durable once Put has returned,
// and is never held in memory. A backend that fails or stops answering gives UNAVAILABLE within a bounded
// time, and no error contains a secret.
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

// validKey ensures that a key cannot be a path, and that no two keys collide on a case-insensitive file
// system.
var validKey = regexp.MustCompile(`^[a-z0-9_-]{1,200}$`)

var errAbsent = fmt.Errorf("no file has this key: %w", fs.ErrNotExist)

// backend is a folder or a bucket. Store passes it only valid keys.
type backend interface {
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
type Store struct{ backend backend }

// Open returns the store at s3URL, or in the folder if s3URL is empty. The first Put creates the bucket or
// folder. If both are given, new files go to S3, and files that are already in the folder can still be read
// and deleted.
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
	content, discard, err := rereadable(r, size)
	if err != nil {
		return asUnavailable(err)
	}
	defer discard()
	return asUnavailable(s.backend.put(ctx, key, content, contentType))
}

// rereadable returns the next size bytes of r in a form that can be read again, until discard is called. A
// stream is first copied to a temporary file. So a crash during a slow upload leaves nothing in the backend,
// and the S3 client can send the bytes again after a transient failure.
func rereadable(r io.Reader, size int64) (content *io.SectionReader, discard func(), err error) {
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
	file, err := s.backend.open(ctx, key)
	return file, asUnavailable(err)
}

// Delete removes the files that exist, and stops at the first failure.
func (s *Store) Delete(ctx context.Context, keys ...string) error {
	for _, key := range keys {
		if !validKey.MatchString(key) {
			continue
		}
		if err := s.backend.remove(ctx, key); err != nil {
			return asUnavailable(err)
		}
	}
	return nil
}

// Keys yields every key in no stated order, and ends after an error. Files may
// be deleted meanwhile. Names that are not keys are left out.
func (s *Store) Keys(ctx context.Context) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		err := s.backend.list(ctx, func(name string) bool { return !validKey.MatchString(name) || yield(name, nil) })
		if err != nil {
			yield("", asUnavailable(err))
		}
	}
}

// Tidy removes the half-written files that a crash has left.
func (s *Store) Tidy() { s.backend.tidy() }

// Close drops idle connections.
func (s *Store) Close() error {
	s.backend.close()
	return nil
}

func asUnavailable(err error) error {
	if err == nil || errors.Is(err, errAbsent) {
		return err
	}
	return fault.Down(err)
}
