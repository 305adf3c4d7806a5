package httpapi

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/rs/cors"
)

// origins decides which web pages may use the API. Cookies are never allowed:
// a login is a token that the page itself has to send.
type origins struct {
	// others is nil when no other origin is allowed. rs/cors would read an
	// empty list as all of them.
	others *cors.Cors
}

func newOrigins(allowed []string) origins {
	if len(allowed) == 0 {
		return origins{}
	}
	const preflightSeconds = 2 * 60 * 60 // The most that Chromium honours.
	return origins{others: cors.New(cors.Options{
		AllowedOrigins: allowed,
		AllowedMethods: []string{http.MethodGet, http.MethodPost},
		AllowedHeaders: []string{"*"}, // Clients add their own, for tracing and versions.
		MaxAge:         preflightSeconds,
	})}
}

// guard adds the CORS headers, without which a browser keeps other origins out.
func (o origins) guard(next http.Handler) http.Handler {
	if o.others == nil {
		return next
	}
	return o.others.Handler(next)
}

// allowSocket checks the origin of a WebSocket request, because browsers do not apply CORS to those. A client
// that sends no origin is not a browser.
func (o origins) allowSocket(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	if origin == "" {
		return true
	}
	if page, err := url.Parse(origin); err == nil && strings.EqualFold(page.Host, r.Host) {
		return true
	}
	return o.others != nil && o.others.OriginAllowed(r)
}
