package kit

import (
	"bytes"
	"encoding/json"
	"errors"
	"image"
	"image/png"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// UploadMedia sends $file, with $alt and $key if they are given.
const UploadMedia = `mutation($file: Upload!, $alt: String, $key: String) {
	uploadMedia(file: $file, altText: $alt, idempotencyKey: $key) { id kind contentType width height altText url thumbnailUrl feedUrl thumbHash } }`

// Picture returns a PNG of that size.
func Picture(width, height int) []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height))) // A buffer does not fail.
	return encoded.Bytes()
}

// SendFiles is like Do, but sends a multipart request. Each []byte variable is sent as a file, in
// the order of the variables' names.
func (u *User) SendFiles(query string, vars Vars) Response {
	u.world.t.Helper()
	u.world.Advance(time.Millisecond)
	plain, places := maps.Clone(vars), map[string][]string{}
	for name, value := range vars {
		if _, isFile := value.([]byte); isFile {
			plain[name], places[name] = nil, []string{"variables." + name}
		}
	}
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	part := func(name string) io.Writer {
		to, err := form.CreateFormFile(name, "picture.png")
		u.world.must(err)
		return to
	}
	u.world.must(json.NewEncoder(part("operations")).Encode(Vars{"query": query, "variables": plain}))
	u.world.must(json.NewEncoder(part("map")).Encode(places))
	for _, name := range slices.Sorted(maps.Keys(places)) {
		_, err := part(name).Write(vars[name].([]byte))
		u.world.must(err)
	}
	u.world.must(form.Close())
	headers := []string{"Content-Type", form.FormDataContentType()}
	if u.Token != "" {
		headers = append(headers, "Authorization", "Bearer "+u.Token)
	}
	if u.actAs != nil {
		headers = append(headers, "Kith-Act-As", *u.actAs)
	}
	_, answer := u.world.Fetch(http.MethodPost, u.server().URL+"/graphql", body.Bytes(), headers...) //nolint:bodyclose // Fetch does.
	return Response{gjson.ParseBytes(answer)}
}

// Upload stores a small picture and returns its id.
func (u *User) Upload() string {
	u.world.t.Helper()
	answer := u.SendFiles(UploadMedia, Vars{"file": Picture(4, 3)})
	if answer.Code() != "" {
		u.world.t.Fatalf("%s could not upload: %s", u.Handle, answer.Raw)
	}
	return answer.Get("data.uploadMedia.id").Str
}

// Fetch sends a plain HTTP request. headers alternates names and values. A URL that starts with the
// PublicURL option goes to the first server.
func (w *World) Fetch(method, url string, body []byte, headers ...string) (*http.Response, []byte) {
	w.t.Helper()
	if path, public := strings.CutPrefix(url, w.serve.PublicURL); public && w.serve.PublicURL != "" {
		url = w.Servers[0].URL + path
	}
	request, err := http.NewRequestWithContext(w.t.Context(), method, url, bytes.NewReader(body))
	w.must(err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	w.must(err)
	answer, err := io.ReadAll(response.Body)
	w.must(errors.Join(err, response.Body.Close()))
	return response, answer
}

// Upkeep runs one round of the first server's chores.
func (w *World) Upkeep() {
	w.t.Helper()
	_, err := w.App().Upkeep(w.t.Context())
	w.must(err)
}

// Files counts the files in the media folder.
func (w *World) Files() int {
	w.t.Helper()
	found, err := filepath.Glob(filepath.Join(w.Options.Data, "media", "*", "*"))
	w.must(err)
	return len(found)
}
