package httpapi

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"net/netip"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/internal/api/operation"
)

// Config describes a Server. Schema, SignIn and Identify are required.
type Config struct {
	Schema graphql.ExecutableSchema
	// Extensions see only valid operations within the size limits; the first is
	// outermost. An error of theirs reaches the client if it wraps a *fault.Error.
	Extensions []graphql.HandlerExtension
	// SignIn checks the token of a socket or of a subscription's event stream, whose caller is in ctx. It
	// returns the token's user. Until ctx is done, it calls ended when the login ends. It fails with a *fault.Error.
	SignIn func(ctx context.Context, token string, ended func()) (user int64, err error)
	// Identify checks a token and returns its user. The server's capacity is shared fairly among users.
	Identify func(ctx context.Context, token string) (user int64, err error)
	// Pages serves every path that is not the server's own, and finds a caller.Caller in the context.
	Pages http.Handler
	// PublicURL is the base of the URLs in responses. By default it is the request's own scheme and host.
	PublicURL string
	// Ready decides the answer of /readyz.
	Ready func(context.Context) error
	// Lacks names what a ready server is running without, such as the cache, or returns "". /readyz reports
	// it.
	Lacks func() string
	// HealthOnly leaves out all routes but /healthz and /readyz.
	HealthOnly bool
	// MaxInFlight is how many queries run at once; see operation.Config. Zero means any number.
	MaxInFlight int
	Watch       operation.Watcher
	Policy      operation.Policy
	// ContinueTrace reads the trace that a request belongs to from its headers.
	ContinueTrace func(context.Context, http.Header) context.Context
	// AllowedOrigins are the other origins whose pages may call the API and open
	// sockets. An entry may hold one "*", or be "*" for all.
	AllowedOrigins []string
	// TrustedProxies are the peers whose X-Forwarded-For is believed.
	TrustedProxies []netip.Prefix
	// CountryHeader is where those proxies give a client's country.
	CountryHeader string
	Log           *slog.Logger
	Timeouts      Timeouts
}

// Timeouts bound every wait. A zero field takes its default.
type Timeouts struct {
	Header    time.Duration // to send a request's headers; 10 s
	Read      time.Duration // to send a whole request; 30 s
	Operation time.Duration // to run a query, a mutation or an event; 15 s
	Upload    time.Duration // the same for one that is reading files; 30 min
	Write     time.Duration // to receive one response, message or event; 30 s
	Idle      time.Duration // between two requests on a connection; 2 min
	Init      time.Duration // from a socket's opening until it has signed in; 10 s
	Ping      time.Duration // between pings on a socket or a stream; 15 s
	Silence   time.Duration // without a message or a pong on a socket; 45 s
	Drain     time.Duration // for a balancer to see that the server is about to stop; none
	Shutdown  time.Duration // for requests to finish when the server stops; 20 s
}

func (c Config) withDefaults() Config {
	if c.Pages == nil {
		c.Pages = http.NotFoundHandler()
	}
	if c.Ready == nil {
		c.Ready = func(context.Context) error { return nil }
	}
	if c.Lacks == nil {
		c.Lacks = func() string { return "" }
	}
	if c.ContinueTrace == nil {
		c.ContinueTrace = func(ctx context.Context, _ http.Header) context.Context { return ctx }
	}
	c.Log = cmp.Or(c.Log, slog.Default())
	c.Timeouts = Timeouts{
		Header:    cmp.Or(c.Timeouts.Header, 10*time.Second),
		Read:      cmp.Or(c.Timeouts.Read, 30*time.Second),
		Operation: cmp.Or(c.Timeouts.Operation, 15*time.Second),
		Upload:    cmp.Or(c.Timeouts.Upload, 30*time.Minute),
		Write:     cmp.Or(c.Timeouts.Write, 30*time.Second),
		Idle:      cmp.Or(c.Timeouts.Idle, 2*time.Minute),
		Init:      cmp.Or(c.Timeouts.Init, 10*time.Second),
		Ping:      cmp.Or(c.Timeouts.Ping, 15*time.Second),
		Silence:   cmp.Or(c.Timeouts.Silence, 45*time.Second),
		Drain:     c.Timeouts.Drain,
		Shutdown:  cmp.Or(c.Timeouts.Shutdown, 20*time.Second),
	}
	return c
}
