package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/api/console"
	"github.com/kith/kith/internal/api/httpapi"
	"github.com/kith/kith/internal/api/operation"
	"github.com/kith/kith/internal/api/playground"
	"github.com/kith/kith/internal/api/ratelimit"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/feature/link/visitor"
	"github.com/kith/kith/internal/ops/telemetry"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/resolvers"
)

// settleTimeout is how long a stopping server keeps working on its outbox events. Another server, or the next
// start, takes over the rest.
const settleTimeout = 5 * time.Second

// Serve answers on the listener until the context ends, and then stops gracefully.
// It calls ready just before the first request can be answered.
func (a *App) Serve(ctx context.Context, listener net.Listener, options ServeOptions, ready func()) error {
	options.Role = cmp.Or(options.Role, outbox.All)
	if err := options.check(a.sharesStore()); err != nil {
		return err
	}
	served, err := a.describeAPI(options)
	if err != nil {
		return err
	}
	countries, err := visitor.OpenCountries(options.CountryFile)
	if err != nil {
		return err
	}
	defer func() { _ = countries.Close() }()
	a.links.UseCountries(countries)
	if options.ShowExternalIDs {
		a.Gate.ShowExternalIDs()
	}
	ctx, stopServing := context.WithCancelCause(ctx)
	defer stopServing(nil)
	unlock, err := a.excludeOtherCaches(ctx, func() { stopServing(errReplaced) })
	if err != nil {
		return err
	}
	defer unlock()

	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()

	monitor, err := telemetry.New(ctx, telemetry.Config{
		TraceURL: options.TraceURL, TraceRatio: options.TraceRatio, LogOperations: options.LogOperations, Log: a.options.Log,
	})
	if err != nil {
		return err
	}
	defer monitor.Close()
	limiter := ratelimit.New(options.rates(), a.Cache)
	defer limiter.Close()
	server := a.httpServer(options, served, monitor, limiter)
	metrics := monitor.Metrics(telemetry.Sources{
		Shards: a.Shards, Cache: a.Cache, Outbox: a.Outbox, Redis: a.redis, Webhooks: a.webhookQueue, Pushes: a.PushQueue,
		Connections: server.Connections, Signals: a.hub.Signals, InboxRepairs: a.Feeds.Repairs, SearchBacklog: a.Search.Backlog,
	})
	if err := serveDebug(background, options.DebugListen, metrics, &running); err != nil {
		return err
	}
	a.startBackground(background, options.Role, &running)
	ready()
	err = server.Serve(ctx, listener)
	if errors.Is(context.Cause(ctx), errReplaced) {
		return errors.Join(errReplaced, err)
	}

	settling, cancel := context.WithTimeout(background, settleTimeout)
	defer cancel()
	_ = a.Outbox.Settle(settling)
	return err
}

// origin matches the Origin header of a browser, or a pattern with a wildcard. It allows any scheme, because
// apps in web views use their own.
var origin = regexp.MustCompile(`^(\*|null|[A-Za-z*][\w+.*-]*://[^/?#\s]+)$`)

func (o ServeOptions) check(sharesStore bool) error {
	for _, allowed := range o.AllowOrigin {
		if !origin.MatchString(allowed) {
			return fmt.Errorf("--allow-origin takes a scheme and a host with no path, such as http://localhost:5173, not %q", allowed)
		}
	}
	switch {
	case o.PublicURL != "" && !isWebURL(o.PublicURL):
		return errors.New("--public-url looks like https://api.example.com")
	case o.Role != outbox.All && !sharesStore:
		return fmt.Errorf("--role %s needs --redis, without which only one process can serve", o.Role)
	case o.TraceURL != "" && !isWebURL(o.TraceURL):
		return errors.New("--trace-url looks like http://collector:4318/v1/traces")
	case !(o.TraceRatio >= 0 && o.TraceRatio <= 1):
		return errors.New("--trace-ratio is a share from 0 to 1")
	case o.MaxInFlight < 0 || o.Drain < 0:
		return errors.New("--max-in-flight and --drain cannot be negative")
	}
	return nil
}

func (a *App) startBackground(ctx context.Context, role outbox.Role, running *sync.WaitGroup) {
	a.Outbox.SetRole(role)
	_ = a.Cache.Renew(ctx) // Cache.Run logs a failure. Until the cache recovers, reads go to the database.
	running.Go(func() { a.Cache.Run(ctx) })
	listening := make(chan struct{})
	running.Go(func() { a.hub.Run(ctx, func() { close(listening) }) })
	<-listening
	running.Go(func() { a.Outbox.Run(ctx, a.hub) })
	runs := map[feature.Servers]bool{feature.AllServers: true, feature.WithClients: role != outbox.Worker, feature.WithWorkers: role != outbox.API}
	if runs[feature.WithWorkers] {
		running.Go(func() { a.repeatChores(ctx) })
	}
	for _, f := range a.Definitions {
		for _, loop := range f.Loops {
			if runs[loop.On] {
				running.Go(loop.Start(ctx))
			}
		}
	}
}

func (o ServeOptions) rates() ratelimit.Config {
	if o.RateLimit == "off" {
		return ratelimit.Config{}
	}
	return ratelimit.Config{UserPerSecond: o.RateUser, KeyPerSecond: o.RateKey, AddressPerSecond: o.RateAddress, SignInPerMinute: o.RateSignIn}
}

// servedAPI is the schema that the flags ask for, and what clients may do with it.
type servedAPI struct {
	schema *ast.Schema
	policy operation.Policy
	config resolvers.Config
}

func (a *App) describeAPI(options ServeOptions) (api servedAPI, err error) {
	api.config = resolvers.Config{Types: a.Types, SignUpClosed: options.SignUp == "closed"}
	if api.schema, err = graph.Describe(a.Types, options.Federation); err != nil {
		return api, err
	}
	if options.Federation {
		if api.config.SubgraphSDL, err = graph.SubgraphSDL(a.Types); err != nil {
			return api, err
		}
	}
	api.policy, err = options.policy(api.schema)
	if err == nil && api.policy.Trusted != nil && options.Console != "off" {
		api.policy.Trusted.Add(console.Documents())
	}
	return api, err
}

func (a *App) httpServer(options ServeOptions, served servedAPI, monitor *telemetry.Telemetry, limiter *ratelimit.Limiter) *httpapi.Server {
	root := resolvers.New(a.api, limiter, served.config)
	extensions := []graphql.HandlerExtension{root}
	if !options.PlainExecutor {
		extensions = append(extensions, a.Writer)
	}
	pages := http.NewServeMux()
	pages.Handle("/", playground.Handler(playground.Options{Token: options.PlaygroundToken}))
	if options.Console != "off" {
		pages.Handle(console.Path, console.Handler(options.ConsoleToken))
	}
	for _, f := range a.Definitions {
		for pattern, handler := range f.Routes {
			pages.Handle(pattern, handler)
		}
	}
	options.Timeouts.Drain = options.Drain
	return httpapi.New(httpapi.Config{
		Schema:     graph.NewSchema(served.schema, root),
		Extensions: extensions,
		SignIn: func(ctx context.Context, token string, ended func()) (int64, error) {
			user, err := a.api.Streams.WatchLogin(ctx, token, caller.From(ctx).ActAs, ended)
			return int64(user), err
		},
		Identify: func(ctx context.Context, token string) (int64, error) {
			who, err := a.Gate.Lens(token).Caller(ctx)
			return int64(who.Client()), err
		},
		Pages:          pages,
		PublicURL:      strings.TrimSuffix(options.PublicURL, "/"),
		Ready:          a.Shards.Ping,
		Lacks:          a.lacks,
		HealthOnly:     options.Role == outbox.Worker,
		MaxInFlight:    options.MaxInFlight,
		Policy:         served.policy,
		Watch:          monitor.Watch,
		ContinueTrace:  monitor.Continue,
		AllowedOrigins: options.AllowOrigin,
		CountryHeader:  options.CountryHeader,
		TrustedProxies: options.TrustedProxy,
		Log:            a.options.Log,
		Timeouts:       options.Timeouts,
	})
}

func (a *App) lacks() string {
	if a.Cache.Snapshot().Trusted() {
		return ""
	}
	return "the cache"
}
