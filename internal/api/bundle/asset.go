// Package bundle serves a web page that is built into the binary, with its script and its style sheet.
package bundle

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"
)

// asset is a file of the bundle.
type asset struct {
	path, contentType string
	content           []byte
	// version is a hash of the content, so a URL that includes it can be cached for ever.
	version string
	// gzipped is made on first use: most servers never show the page.
	gzipped func() []byte
}

func newAsset(path, contentType string, content []byte) *asset {
	sum := sha256.Sum256(content)
	return &asset{
		path:        path,
		contentType: contentType,
		content:     content,
		version:     hex.EncodeToString(sum[:8]),
		gzipped:     sync.OnceValue(func() []byte { return compress(content) }),
	}
}

func (a *asset) url() string {
	return a.path + "?v=" + a.version
}

func (a *asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Type", a.contentType)
	h.Add("Vary", "Accept-Encoding")
	h.Set("Cache-Control", "no-cache")
	if r.URL.Query().Get("v") == a.version {
		h.Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	content, tag := a.content, a.version
	if acceptsGzip(r) {
		content, tag = a.gzipped(), tag+"-gzip"
		h.Set("Content-Encoding", "gzip")
	}
	h.Set("ETag", strconv.Quote(tag))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

func acceptsGzip(r *http.Request) bool {
	for coding := range strings.SplitSeq(strings.ReplaceAll(r.Header.Get("Accept-Encoding"), " ", ""), ",") {
		if name, weight, weighted := strings.Cut(coding, ";q="); name == "gzip" {
			return !weighted || strings.Trim(weight, "0.") != ""
		}
	}
	return false
}

func compress(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	// Writing to memory cannot fail.
	_, _ = w.Write(content)
	_ = w.Close()
	return packed.Bytes()
}
