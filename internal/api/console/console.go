// Package console serves the admin console, a web page that uses nothing but the public GraphQL API.
//
// The bundle in dist is generated from web/console by `npm run build`, and committed so that building Kith needs no Node.
package console

import (
	_ "embed"
	"html/template"
	"net/http"
	"strings"

	"github.com/kith/kith/internal/api/bundle"
)

// Path is where the console is served.
const Path = "/admin/"

// securityPolicy lets the page run only its own script, reach only its own origin, and be framed by nothing. With trusted
// types required and no policy allowed, the browser refuses to parse any string as markup or code.
const securityPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self' data:; media-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

var (
	//go:embed page.html
	pageFile string
	//go:embed dist/console.js
	scriptFile []byte
	//go:embed dist/console.css
	styleFile []byte
	//go:embed dist/LICENSES.txt
	licencesFile []byte
	//go:embed dist/documents.graphql
	documentsFile string
)

// Handler serves the page and its assets under Path. A token signs the page in, for whoever can load it.
func Handler(token string) http.Handler {
	return bundle.Bundle{
		Name: "console", Path: Path, AssetFolder: Path, Script: scriptFile, Style: styleFile, Licences: licencesFile,
		Page:    template.Must(template.New("page").Parse(pageFile)),
		Prepare: func() (map[string]string, string) { return map[string]string{"Token": token}, securityPolicy },
	}.Handler()
}

// Documents returns the text of every operation that the console sends. The file has one on each line.
func Documents() []string { return strings.Split(strings.TrimSpace(documentsFile), "\n") }
