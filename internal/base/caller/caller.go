// Package caller carries what a transport knows of the client to the
// resolvers. Nothing here is verified yet.
package caller

import (
	"context"
	"net/netip"
)

// Caller is the client behind a request or a socket.
type Caller struct {
	// Token is the bearer token, or empty when the client sent none.
	Token     string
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
