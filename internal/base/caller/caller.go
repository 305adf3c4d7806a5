// Package caller carries what a transport knows of the client to the
// resolvers. Nothing here is verified yet.
package caller

import (
	"context"
	"net/netip"
)

// ActAsHeader names the user for whom a key acts. On a socket it is also a key of connection_init.
const ActAsHeader = "Kith-Act-As"

// ActAs returns the value for Caller.ActAs, given all values of the header. An empty or repeated one names nobody,
// and must not look like a request without the header.
func ActAs(values []string) string {
	switch {
	case len(values) == 0:
		return ""
	case len(values) > 1 || values[0] == "":
		return "nobody"
	}
	return values[0]
}

// Caller is the client behind a request or a socket.
type Caller struct {
	// Token is the bearer token, or empty when the client sent none.
	Token string
	// ActAs is the value of the header ActAsHeader, or empty.
	ActAs     string
	Address   netip.Addr
	UserAgent string
	// Origin is how the client reaches this server, such as https://api.example.com.
	Origin string
	// Country is the code of the client's country, if a trusted proxy gave one.
	Country string
	// Shed is set while the server is short of capacity: counts and recommendations are left out.
	Shed bool
}

// Network returns what counts as one address in a limit. For IPv6 that is its /64, since one
// client has all of that.
func Network(of netip.Addr) netip.Addr {
	of = of.Unmap()
	if of.Is6() {
		return netip.PrefixFrom(of, 64).Masked().Addr()
	}
	return of
}

type contextKey struct{}

// With returns a context that carries the caller.
func With(ctx context.Context, c Caller) context.Context {
	return context.WithValue(ctx, contextKey{}, c)
}

// From returns the context's caller, or an anonymous one.
func From(ctx context.Context) Caller {
	c, _ := ctx.Value(contextKey{}).(Caller)
	return c
}
