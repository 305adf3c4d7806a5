package playground_test

import (
	"compress/gzip"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/kith/kith/internal/api/playground"
)

func TestPageCarriesAnyTokenIntact(t *testing.T) {
	const awkward = `"><script>alert('&')</script>`
	page := get(t, playground.Handler(playground.Options{Token: awkward}), "/", nil)

	if strings.Contains(page.Body.String(), "<script>alert") {
		t.Error("the token became markup")
	}
	var settings struct{ Token string }
	if err := json.Unmarshal([]byte(find(t, page, `data-settings="([^"]*)"`)), &settings); err != nil || settings.Token != awkward {
		t.Errorf("token %q, error %v", settings.Token, err)
	}
	if got := page.Header().Get("Cache-Control"); got != "no-store" {
		t.Errorf("Cache-Control is %q", got)
	}
	if got := page.Header().Get("Content-Security-Policy"); !strings.HasPrefix(got, "default-src 'none'") || strings.Contains(got, "unsafe") {
		t.Errorf("the policy is %q", got)
	}
}

func TestAssetsAreCompressedAndCacheable(t *testing.T) {
	handler := playground.Handler(playground.Options{})
	page := get(t, handler, "/", nil)
	for _, url := range []string{find(t, page, `src="([^"]*)"`), find(t, page, `"stylesheet" href="([^"]*)"`)} {
		plain := get(t, handler, url, http.Header{"Accept-Encoding": {"gzip;q=0"}})
		packed := get(t, handler, url, http.Header{"Accept-Encoding": {"br, gzip"}})
		reader, err := gzip.NewReader(packed.Body)
		if err != nil {
			t.Fatalf("%s: %v", url, err)
		}
		if unpacked, err := io.ReadAll(reader); err != nil || string(unpacked) != plain.Body.String() {
			t.Errorf("%s unpacks to something else: %v", url, err)
		}
		if !strings.Contains(plain.Header().Get("Cache-Control"), "immutable") {
			t.Errorf("%s is not cached", url)
		}
		if got := get(t, handler, url+"0", nil).Header().Get("Cache-Control"); got != "no-cache" {
			t.Errorf("%s is cached under another version: %s", url, got)
		}
		if got := get(t, handler, url, http.Header{"If-None-Match": {plain.Header().Get("ETag")}}).Code; got != http.StatusNotModified {
			t.Errorf("%s revalidates with status %d", url, got)
		}
	}
}

func TestOnlyThePageAndItsAssetsAreServed(t *testing.T) {
	handler := playground.Handler(playground.Options{})
	for path, want := range map[string]int{
		"/playground/LICENSES.txt": http.StatusOK,
		"/playground/":             http.StatusNotFound,
		"/playground/../page.html": http.StatusNotFound,
		"/index.html":              http.StatusNotFound,
	} {
		if got := get(t, handler, path, nil).Code; got != want {
			t.Errorf("%s: status %d, want %d", path, got, want)
		}
	}
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/", nil))
	if response.Code != http.StatusMethodNotAllowed {
		t.Errorf("POST: status %d", response.Code)
	}
}

func TestExamplesComeInOrderWithTheirVariables(t *testing.T) {
	var names []string
	for _, example := range playground.Examples() {
		if json.Valid([]byte(example.Variables)) {
			example.Name += "+variables"
		}
		names = append(names, example.Name)
	}
	if got := strings.Join(names, " "); got != "feed search communities poll+variables data viewer post live notifications profile like+variables register+variables people discover chat+variables" {
		t.Errorf("got %s", got)
	}
}

func get(t *testing.T, handler http.Handler, url string, header http.Header) *httptest.ResponseRecorder {
	t.Helper()
	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	request.Header = header
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func find(t *testing.T, page *httptest.ResponseRecorder, pattern string) string {
	t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(page.Body.String())
	if match == nil {
		t.Fatalf("the page has no %s", pattern)
	}
	return html.UnescapeString(match[1])
}
