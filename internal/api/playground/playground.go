// Package playground serves GraphiQL, with example operations in its tabs.
//
// Everything that the page needs is embedded, and its content security policy
// lets it reach no other origin. The bundle in dist is generated from
// web/playground by `npm run build`, and committed so that building Kith needs
// no Node.
package playground

import (
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"html/template"
	"net/http"

	"github.com/kith/kith/internal/api/bundle"
)

var (
	//go:embed page.html
	pageFile string
	//go:embed dist/playground.js
	scriptFile []byte
	//go:embed dist/playground.css
	styleFile []byte
	//go:embed dist/LICENSES.txt
	licencesFile []byte
)

// settings are what web/playground/main.tsx reads from the page.
type settings struct {
	Token    string    `json:"token"`
	Examples []Example `json:"examples"`
}

// Options configure the playground.
type Options struct {
	// Token signs the page in. Whoever can load the page can read it.
	Token string
}

// Handler serves the page at / and its assets under /playground/, and answers
// 404 to any other path. The page expects the API at /graphql.
func Handler(options Options) http.Handler {
	return bundle.Bundle{
		Name: "playground", Path: "/", AssetFolder: "/playground/", Script: scriptFile, Style: styleFile, Licences: licencesFile,
		Page: template.Must(template.New("page").Parse(pageFile)),
		Prepare: func() (map[string]string, string) {
			nonce := rand.Text()
			encoded, _ := json.Marshal(settings{Token: options.Token, Examples: Examples()}) //nolint:errchkjson // It holds only strings.
			return map[string]string{"Nonce": nonce, "Settings": string(encoded)}, securityPolicy(nonce)
		},
	}.Handler()
}

// securityPolicy has a nonce for the style element that GraphiQL's dialogs add.
func securityPolicy(nonce string) string {
	return "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + nonce + "'; " +
		"connect-src 'self'; font-src data:; img-src 'self' data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}
