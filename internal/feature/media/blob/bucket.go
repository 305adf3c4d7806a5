package blob

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"sync"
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
	log       *slog.Logger
	// keptVersions warns once of a bucket that keeps what is erased.
	keptVersions sync.Once
}

func (b *bucket) put(ctx context.Context, key string, content *io.SectionReader, contentType string) error {
	if err := b.create(ctx); err != nil {
		return err
	}
	// One request streams and is atomic. A multipart upload would buffer its
	// parts, and leave them behind after a crash.
	_, err := b.client.PutObject(ctx, b.name, key, content, content.Size(),
		minio.PutObjectOptions{ContentType: contentType, DisableMultipart: true})
	if isAbsent(err) {
		b.exists.Store(false)
	}
	return err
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
	_, err = object.Stat()
	if err == nil {
		return object, nil
	}
	if isAbsent(err) || isDenied(err) && b.hidesAbsence(ctx, key) {
		err = errAbsent
	}
	return nil, errors.Join(err, object.Close())
}

// hidesAbsence reports whether Kith's key is genuine but may not list the bucket. S3 answers
// such a key with 403 for an absent object. The answer to a HEAD has no body, so it takes
// this second request to tell that from a wrong secret.
func (b *bucket) hidesAbsence(ctx context.Context, key string) bool {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: key, MaxKeys: 1}) {
		return isDenied(object.Err)
	}
	return false
}

// versionsPerRemoval bounds one call. Erasure tries again after a failure.
const versionsPerRemoval = 100

// remove deletes each version by its id, since in a versioned bucket a plain delete only hides the file.
func (b *bucket) remove(ctx context.Context, key string) error {
	for range versionsPerRemoval {
		newest, err := b.client.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
		switch {
		case isAbsent(err):
			return nil
		case err != nil && !isDenied(err):
			return err
		case newest.VersionID == "":
			return b.removeVersion(ctx, key, "")
		}
		err = b.removeVersion(ctx, key, newest.VersionID)
		if refusesVersions(err) {
			b.keptVersions.Do(func() {
				b.log.Warn("the bucket may keep old versions of erased files; allow s3:DeleteObjectVersion, or expire them by a lifecycle rule", "cause", err)
			})
			return b.removeVersion(ctx, key, "")
		} else if err != nil {
			return err
		}
	}
	return fmt.Errorf("the file %s still has versions after %d were deleted", key, versionsPerRemoval)
}

func (b *bucket) removeVersion(ctx context.Context, key, version string) error {
	if err := b.client.RemoveObject(ctx, b.name, key, minio.RemoveObjectOptions{VersionID: version}); !isAbsent(err) {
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

// tidy has nothing to do, since an object appears whole or not at all.
func (b *bucket) tidy() {}

func (b *bucket) close() { b.transport.CloseIdleConnections() }

func isAbsent(err error) bool {
	code := minio.ToErrorResponse(err).Code
	return code == minio.NoSuchKey || code == minio.NoSuchBucket
}

func isDenied(err error) bool { return minio.ToErrorResponse(err).Code == minio.AccessDenied }

// refusesVersions covers a key without the right, a locked object, and an S3 API that lacks the call.
func refusesVersions(err error) bool {
	status := minio.ToErrorResponse(err).StatusCode
	return status == http.StatusForbidden || status == http.StatusBadRequest || status == http.StatusNotImplemented
}
