package bundle

import (
	"bytes"
	"html/template"
	"net/http"
)

// Bundle is a page with its assets.
type Bundle struct {
	// Name names the files of the script and the style sheet.
	Name string
	// Path is where the page is served, and AssetFolder where its assets are.
	Path, AssetFolder       string
	Script, Style, Licences []byte
	// Page is given the fields Script and Style, which are URLs, and Data.
	Page *template.Template
	// Prepare returns the page's Data and its content security policy, for one request.
	Prepare func() (data map[string]string, policy string)
}

// Handler answers 404 to any path that is not the bundle's.
func (b Bundle) Handler() http.Handler {
	script := newAsset(b.AssetFolder+b.Name+".js", "text/javascript; charset=utf-8", b.Script)
	style := newAsset(b.AssetFolder+b.Name+".css", "text/css; charset=utf-8", b.Style)
	licences := newAsset(b.AssetFolder+"LICENSES.txt", "text/plain; charset=utf-8", b.Licences)
	routes := map[string]http.Handler{
		b.Path:        http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { b.servePage(w, script.url(), style.url()) }),
		script.path:   script,
		style.path:    style,
		licences.path: licences,
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		switch route, found := routes[r.URL.Path]; {
		case !found:
			http.NotFound(w, r)
		case r.Method != http.MethodGet && r.Method != http.MethodHead:
			w.Header().Set("Allow", "GET, HEAD")
			http.Error(w, "This is the "+b.Name+". The API is at /graphql.", http.StatusMethodNotAllowed)
		default:
			route.ServeHTTP(w, r)
		}
	})
}

// servePage lets nothing store the page, since it may hold a token.
func (b Bundle) servePage(w http.ResponseWriter, script, style string) {
	data, policy := b.Prepare()
	var html bytes.Buffer
	err := b.Page.Execute(&html, struct {
		Script, Style string
		Data          map[string]string
	}{script, style, data})
	if err != nil {
		http.Error(w, "The "+b.Name+" could not be shown.", http.StatusInternalServerError)
		return
	}
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Cache-Control", "no-store")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Content-Security-Policy", policy)
	_, _ = w.Write(html.Bytes()) // A client that has left needs no answer.
}
