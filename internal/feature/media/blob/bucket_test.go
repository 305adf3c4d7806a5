package blob

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"

	"github.com/kith/kith/internal/base/fault"
)

// imitation starts a fake S3 server and returns its URL. Tests use it to answer as Amazon does to a
// restricted key.
func imitation(t *testing.T, answer http.HandlerFunc) string {
	server := httptest.NewServer(answer)
	t.Cleanup(server.Close)
	return "http://key:secret@" + server.Listener.Addr().String() + "/media"
}

func forbid(w http.ResponseWriter, code string) {
	w.WriteHeader(http.StatusForbidden)
	_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code></Error>", code)
}

func TestForbiddenMeansAbsentOnlyForAKeyThatMayNotList(t *testing.T) {
	for listing, wantAbsent := range map[string]bool{"AccessDenied": true, "SignatureDoesNotMatch": false, "allowed": false} {
		s := open(t, "", imitation(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Query().Has("list-type") && listing == "allowed" {
				_, _ = fmt.Fprint(w, "<ListBucketResult></ListBucketResult>")
			} else {
				forbid(w, listing)
			}
		}))
		if _, err := s.Open(t.Context(), "a"); errors.Is(err, fs.ErrNotExist) != wantAbsent || fault.Is(err, fault.Unavailable) == wantAbsent {
			t.Errorf("where listing is %s: %v", listing, err)
		}
		if s.Delete(t.Context(), "a") == nil {
			t.Errorf("where listing is %s, a delete that was refused passes for done", listing)
		}
	}
}

func TestAKeyThatMayNotDeleteVersionsHidesTheFileAndWarns(t *testing.T) {
	var hidden atomic.Bool
	var log strings.Builder
	s, err := Open("", imitation(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodHead:
			w.Header().Set("X-Amz-Version-Id", "1")
			w.Header().Set("Last-Modified", "Mon, 02 Jan 2006 15:04:05 GMT")
		case r.URL.Query().Has("versionId"):
			forbid(w, "AccessDenied")
		default:
			hidden.Store(r.Method == http.MethodDelete)
			w.WriteHeader(http.StatusNoContent)
		}
	}), slog.New(slog.NewTextHandler(&log, nil)))
	must(t, err)
	must(t, errors.Join(s.Delete(t.Context(), "a", "b"), s.Close()))
	if !hidden.Load() || strings.Count(log.String(), "s3:DeleteObjectVersion") != 1 {
		t.Errorf("hidden: %t; the log: %s", hidden.Load(), &log)
	}
}

func erasesEveryVersion(t *testing.T, s3URL string) {
	ctx, s := t.Context(), open(t, "", s3URL)
	b := s.backend.(*bucket)
	must(t, errors.Join(b.create(ctx), b.client.EnableVersioning(ctx, b.name)))
	warmUp(t, s)
	versions := func() (count int) {
		for version := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: "a", WithVersions: true, Recursive: true}) {
			must(t, version.Err)
			count++
		}
		return count
	}
	for range 3 {
		must(t, s.Put(ctx, "a", strings.NewReader("a"), 1, "image/png"))
	}
	before := versions()
	must(t, s.Delete(ctx, "a", "never"))
	if after := versions(); before != 3 || after != 0 {
		t.Errorf("%d versions before the delete, and %d after", before, after)
	}
}

func keepsTheFilesOfAnEarlierFolder(t *testing.T, s3URL string) {
	ctx, folder := t.Context(), t.TempDir()
	onDisk := open(t, folder, "")
	must(t, onDisk.Put(ctx, "old", strings.NewReader("old"), 3, "image/png"))
	both := open(t, folder, s3URL)
	warmUp(t, both)
	must(t, both.Put(ctx, "new", strings.NewReader("new"), 3, "image/png"))
	wantKeys(t, onDisk, "old")
	wantKeys(t, both, "new", "old")
	if got := string(serve(t, both, "old", "")) + string(serve(t, both, "new", "")); got != "oldnew" {
		t.Errorf("the files read %q", got)
	}
	must(t, both.Delete(ctx, "old", "new"))
	wantKeys(t, both)
}

func TestDeleteTakesWhatACrashLeftOfTheFile(t *testing.T) {
	folder := t.TempDir()
	partial := filepath.Join(folder, PartialFolder)
	must(t, errors.Join(os.Mkdir(partial, 0o700), os.WriteFile(filepath.Join(partial, "a.1"), nil, 0o600), os.WriteFile(filepath.Join(partial, "ab.1"), nil, 0o600)))
	must(t, open(t, folder, "").Delete(t.Context(), "a"))
	if left, err := os.ReadDir(partial); err != nil || len(left) != 1 || left[0].Name() != "ab.1" {
		t.Errorf("left: %v, %v", left, err)
	}
}
