package blob

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/test/stores"
)

func TestFolder(t *testing.T) {
	keepsTheContract(t, open(t, filepath.Join(t.TempDir(), "media"), ""))
}

func TestS3(t *testing.T) {
	available, err := stores.S3Available()
	must(t, err)
	if !available {
		t.Skip("SeaweedFS (weed) is not on the PATH")
	}
	server, err := stores.StartS3()
	must(t, err)
	t.Cleanup(func() { must(t, server.Close()) })
	keepsTheContract(t, open(t, "", server.URL()))
	erasesEveryVersion(t, strings.Replace(server.URL(), "/media", "/versioned", 1))
	keepsTheFilesOfAnEarlierFolder(t, strings.Replace(server.URL(), "/media", "/later", 1))

	stranger := open(t, "", "http://kith:hunter2@"+server.Addr()+"/media")
	err = stranger.Put(t.Context(), "a", strings.NewReader("a"), 1, "image/png")
	if !fault.Is(err, fault.Unavailable) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("with a wrong secret: %v", err)
	}
}

func keepsTheContract(t *testing.T, s *Store) {
	ctx := t.Context()
	put := func(key, content string) error {
		return s.Put(ctx, key, strings.NewReader(content), int64(len(content)), "image/png")
	}
	wantKeys(t, s)
	wantAbsent(t, s, "a")
	must(t, s.Delete(ctx, "a"))

	warmUp(t, s)
	must(t, errors.Join(put("a", "old"), put("a", "0123456789"), put("b_2-x", "b"), put("empty", "")))
	for _, key := range []string{"", "../a", "A", "a/b", "a\n"} {
		if put(key, "x") == nil {
			t.Errorf("stored under %q", key)
		}
		wantAbsent(t, s, key)
	}
	for _, key := range []string{"a", "short"} {
		if s.Put(ctx, key, io.MultiReader(strings.NewReader("cut")), 100, "image/png") == nil {
			t.Errorf("stored 3 of 100 bytes under %q", key)
		}
	}
	wantKeys(t, s, "a", "b_2-x", "empty")
	for ranges, want := range map[string]string{"": "0123456789", "bytes=2-4": "234", "bytes=-2": "89", "bytes=7-": "789"} {
		if got := serve(t, s, "a", ranges); string(got) != want {
			t.Errorf("range %q: got %q, want %q", ranges, got, want)
		}
	}

	const large = 20 << 20
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	must(t, s.Put(ctx, "large", rand.NewChaCha8([32]byte{}), large, "video/mp4"))
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > large/4 {
		t.Errorf("storing %d bytes allocated %d", large, used)
	}
	want := make([]byte, large)
	_, _ = rand.NewChaCha8([32]byte{}).Read(want)
	if !bytes.Equal(serve(t, s, "large", ""), want) {
		t.Error("the large file came back changed")
	}

	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	var last error
	for _, last = range s.Keys(cancelled) {
		continue
	}
	if last == nil {
		t.Error("a cancelled listing passes for a complete one")
	}
	must(t, s.Delete(ctx, "a", "never", "large"))
	wantAbsent(t, s, "a")
	wantKeys(t, s, "b_2-x", "empty")
}

// warmUp makes a bucket's first write, under a name that is no key. A new SeaweedFS holds that write for about as
// long as silenceLimit. The client then tries again, and its first try can land after later writes.
func warmUp(t *testing.T, s *Store) {
	t.Helper()
	must(t, s.backend.put(t.Context(), "WARM-UP", io.NewSectionReader(strings.NewReader("?"), 0, 1), "image/png"))
}

func open(t *testing.T, folder, s3URL string) *Store {
	t.Helper()
	s, err := Open(folder, s3URL, slog.Default())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func serve(t *testing.T, s *Store, key, ranges string) []byte {
	t.Helper()
	file, err := s.Open(t.Context(), key)
	must(t, err)
	request, response := httptest.NewRequest(http.MethodGet, "/", nil), httptest.NewRecorder()
	request.Header.Set("Range", ranges)
	http.ServeContent(response, request, "", time.Time{}, file)
	must(t, file.Close())
	return response.Body.Bytes()
}

func wantAbsent(t *testing.T, s *Store, key string) {
	t.Helper()
	if _, err := s.Open(t.Context(), key); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("opening %q: got %v, want it absent", key, err)
	}
}

func wantKeys(t *testing.T, s *Store, want ...string) {
	t.Helper()
	var got []string
	for key, err := range s.Keys(t.Context()) {
		must(t, err)
		got = append(got, key)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("keys: got %q, want %q", got, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
