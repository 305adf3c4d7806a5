package blob

import (
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"sync/atomic"

	"github.com/minio/minio-go/v7"
)

// bucket is a place behind an S3 API.
type bucket struct {
	client    *minio.Client
	transport *http.Transport
	name      string
	region    string
	exists    atomic.Bool
}

func (b *bucket) put(ctx context.Context, key string, r io.Reader, size int64, contentType string) error {
	body, discard, err := rewindable(r, size)
	if err != nil {
		return err
	}
	defer discard()
	if err := b.create(ctx); err != nil {
		return err
	}
	// One request streams and is atomic. A multipart upload would buffer its
	// parts, and leave them behind after a crash.
	_, err = b.client.PutObject(ctx, b.name, key, body, size,
		minio.PutObjectOptions{ContentType: contentType, DisableMultipart: true})
	if isAbsent(err) {
		b.exists.Store(false)
	}
	return err
}

// rewindable returns the next size bytes of r as a file of their own, which lasts until discard.
// S3 may fail any request for a moment, and the client sends again only a body that it can
// rewind, to offset zero. So one that cannot be goes by way of a temporary file.
func rewindable(r io.Reader, size int64) (body *io.SectionReader, discard func(), err error) {
	if file, ok := r.(interface {
		io.ReaderAt
		io.Seeker
	}); ok {
		if offset, err := file.Seek(0, io.SeekCurrent); err == nil {
			return io.NewSectionReader(file, offset, size), func() {}, nil
		}
	}
	spool, err := os.CreateTemp("", "kith-upload-")
	if err != nil {
		return nil, nil, err
	}
	discard = func() { _, _ = spool.Close(), os.Remove(spool.Name()) } // A leftover costs only space.
	if _, err := io.CopyN(spool, r, size); err != nil {
		discard()
		return nil, nil, err
	}
	return io.NewSectionReader(spool, 0, size), discard, nil
}

func (b *bucket) create(ctx context.Context) error {
	if b.exists.Load() {
		return nil
	}
	found, err := b.client.BucketExists(ctx, b.name)
	if err == nil && !found {
		err = b.client.MakeBucket(ctx, b.name, minio.MakeBucketOptions{Region: b.region})
	}
	switch minio.ToErrorResponse(err).Code {
	case minio.BucketAlreadyOwnedByYou, minio.BucketAlreadyExists, minio.AccessDenied:
		// Another server was first, or the key may handle objects only. The write will tell.
		err = nil
	}
	b.exists.Store(err == nil)
	return err
}

func (b *bucket) open(ctx context.Context, key string) (io.ReadSeekCloser, error) {
	object, err := b.client.GetObject(ctx, b.name, key, minio.GetObjectOptions{})
	if err != nil {
		return nil, err
	}
	// GetObject sends nothing, so absence shows only here.
	if _, err = object.Stat(); err == nil {
		return object, nil
	}
	if isAbsent(err) {
		err = errAbsent
	}
	return nil, errors.Join(err, object.Close())
}

func (b *bucket) remove(ctx context.Context, key string) error {
	if err := b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{}); !isAbsent(err) {
		return err
	}
	return nil
}

func (b *bucket) list(ctx context.Context, yield func(string) bool) error {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Recursive: true}) {
		switch {
		case isAbsent(object.Err):
			return nil
		case object.Err != nil:
			return object.Err
		case !yield(object.Key):
			return nil
		}
	}
	// A cancelled listing ends as a complete one does.
	return ctx.Err()
}

func (b *bucket) close() { b.transport.CloseIdleConnections() }

func isAbsent(err error) bool {
	code := minio.ToErrorResponse(err).Code
	return code == minio.NoSuchKey || code == minio.NoSuchBucket
}
