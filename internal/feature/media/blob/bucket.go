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

// bucket is a backend that uses an S3 API.
type bucket struct {
	client    *minio.Client
	transport *http.Transport
	name      string
	region    string
	exists    atomic.Bool
	log       *slog.Logger
	// keptVersions ensures that the warning about undeleted old versions is logged only once.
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
		// Another server created the bucket first, or the access key may only handle objects. If the bucket
		// is unusable, the write will fail.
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
	// GetObject sends no request, so a missing object is detected only by Stat.
	_, err = object.Stat()
	if err == nil {
		return object, nil
	}
	if isAbsent(err) || isDenied(err) && b.hidesAbsence(ctx, key) {
		err = errAbsent
	}
	return nil, errors.Join(err, object.Close())
}

// hidesAbsence reports whether Kith's access key is valid but may not list the bucket. For such a key, S3
// answers 403 when an object is missing. The answer to a HEAD has no body, so this second request is needed
// to distinguish that case from a wrong secret.
func (b *bucket) hidesAbsence(ctx context.Context, key string) bool {
	for object := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: key, MaxKeys: 1}) {
		return isDenied(object.Err)
	}
	return false
}

// versionsPerRemoval limits how many versions one call of remove deletes. If more remain, the call fails and
// the erasure is retried.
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
	// The iterator ends without an error when the context is cancelled.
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

// refusesVersions reports whether deleting a version failed because the access key lacks the permission, the
// object is locked, or the S3 API does not support it.
func refusesVersions(err error) bool {
	status := minio.ToErrorResponse(err).StatusCode
	return status == http.StatusForbidden || status == http.StatusBadRequest || status == http.StatusNotImplemented
}
