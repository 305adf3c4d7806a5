package playground

import (
	"bytes"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"html/template"
	"net/http"
)

//go:embed page.html
var pageFile string

var pageTemplate = template.Must(template.New("page").Parse(pageFile))

// page is the HTML document. It may hold a token, so nothing may store it.
type page struct {
	script, style, token string
}

// settings are what web/playground/main.tsx reads from the page.
type settings struct {
	Token    string    `json:"token"`
	Examples []Example `json:"examples"`
}

func (p *page) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	nonce := rand.Text()
	html, err := p.render(nonce)
	if err != nil {
		http.Error(w, "The playground could not be shown.", http.StatusInternalServerError)
		return
	}
	h := w.Header()
	h.Set("Content-Type", "text/html; charset=utf-8")
	h.Set("Cache-Control", "no-store")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Content-Security-Policy", securityPolicy(nonce))
	_, _ = w.Write(html) // A client that has left needs no answer.
}

func (p *page) render(nonce string) ([]byte, error) {
	encoded, err := json.Marshal(settings{Token: p.token, Examples: Examples()})
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	err = pageTemplate.Execute(&html, struct{ Script, Style, Nonce, Settings string }{p.script, p.style, nonce, string(encoded)})
	return html.Bytes(), err
}

// securityPolicy has a nonce for the style element that GraphiQL's dialogs add.
func securityPolicy(nonce string) string {
	return "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-" + nonce + "'; " +
		"connect-src 'self'; font-src data:; img-src 'self' data:; " +
		"base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
}
