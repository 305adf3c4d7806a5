// Package playground serves GraphiQL, with example operations in its tabs.
//
// Everything that the page needs is embedded, and its content security policy
// lets it reach no other origin. The bundle in dist is generated from
// web/playground by `npm run build`, and committed so that building Kith needs
// no Node.
package playground

import (
	"net/http"
)

// Options configure the playground.
type Options struct {
	// Token signs the page in. Whoever can load the page can read it.
	Token string
}

// Handler serves the page at / and its assets under /playground/, and answers
// 404 to any other path. The page expects the API at /graphql.
func Handler(options Options) http.Handler {
	script := newAsset("playground.js", "text/javascript; charset=utf-8", scriptFile)
	style := newAsset("playground.css", "text/css; charset=utf-8", styleFile)
	licences := newAsset("LICENSES.txt", "text/plain; charset=utf-8", licencesFile)
	routes := map[string]http.Handler{
		"/":           &page{script: script.url(), style: style.url(), token: options.Token},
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
			http.Error(w, "This is the playground. The API is at /graphql.", http.StatusMethodNotAllowed)
		default:
			route.ServeHTTP(w, r)
		}
	})
}
