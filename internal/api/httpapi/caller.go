package httpapi

import (
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/kith/kith/internal/api/bearer"
	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/base/caller"
)

func (s *Server) callerOf(r *http.Request) caller.Caller {
	return caller.Caller{
		Token:     bearer.Token(r.Header.Get("Authorization")),
		ActAs:     caller.ActAs(r.Header[caller.ActAsHeader]),
		Address:   s.addressOf(r),
		UserAgent: r.UserAgent(),
		Origin:    s.originOf(r),
		Country:   s.countryOf(r),
	}
}

func (s *Server) countryOf(r *http.Request) string {
	country := strings.ToUpper(r.Header.Get(s.config.CountryHeader))
	if len(country) != 2 || strings.Trim(country, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") != "" || !s.trusts(parseAddress(r.RemoteAddr)) {
		return ""
	}
	return country
}

const requestIDHeader = "X-Request-Id"

// requestIDOf keeps the id that a trusted proxy has given the request, so that both logs share it.
func (s *Server) requestIDOf(r *http.Request) string {
	const longest = 64
	if given := r.Header[requestIDHeader]; len(given) == 1 && given[0] != "" && len(given[0]) <= longest && s.trusts(parseAddress(r.RemoteAddr)) {
		return given[0]
	}
	return operation.NewRequestID()
}

func (s *Server) originOf(r *http.Request) string {
	switch {
	case s.config.PublicURL != "":
		return s.config.PublicURL
	case r.Header.Get("X-Forwarded-Proto") == "https" && s.trusts(parseAddress(r.RemoteAddr)):
		return "https://" + r.Host
	default:
		return "http://" + r.Host
	}
}

// addressOf follows X-Forwarded-For from its end for as long as the hop that
// wrote an entry is trusted. Anything further left is the client's own claim.
func (s *Server) addressOf(r *http.Request) netip.Addr {
	address := parseAddress(r.RemoteAddr)
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	for hops != "" && s.trusts(address) {
		comma := strings.LastIndexByte(hops, ',')
		previous := parseAddress(strings.TrimSpace(hops[comma+1:]))
		if !previous.IsValid() {
			break
		}
		address, hops = previous, hops[:max(comma, 0)]
	}
	return address
}

func (s *Server) trusts(address netip.Addr) bool {
	return slices.ContainsFunc(s.config.TrustedProxies, func(proxies netip.Prefix) bool { return proxies.Contains(address) })
}

// parseAddress parses an IP address, with or without a port, into one canonical form. For any other text it
// returns the invalid zero address.
func parseAddress(text string) netip.Addr {
	withPort, err := netip.ParseAddrPort(text)
	address := withPort.Addr()
	if err != nil {
		address, _ = netip.ParseAddr(text)
	}
	return address.Unmap().WithZone("")
}
