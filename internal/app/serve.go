package app

import (
	"context"
	"errors"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"

	"github.com/kith/kith/graph"
	"github.com/kith/kith/internal/httpapi"
	"github.com/kith/kith/internal/link/visitor"
	"github.com/kith/kith/internal/playground"
	"github.com/kith/kith/internal/ratelimit"
	"github.com/kith/kith/resolvers"
)

// settleTimeout is how long a stopping server goes on with its events. What is
// left then is taken over by another server, or by the next start.
const settleTimeout = 5 * time.Second

// Serve answers on the listener until the context ends, and then stops gracefully.
// It calls ready just before the first request can be answered.
func (a *App) Serve(ctx context.Context, listener net.Listener, options ServeOptions, ready func()) error {
	if options.PublicURL != "" && !isWebURL(options.PublicURL) {
		return errors.New("--public-url looks like https://api.example.com")
	}
	countries, err := visitor.OpenCountries(options.CountryFile)
	if err != nil {
		return err
	}
	defer func() { _ = countries.Close() }()
	unlock, err := a.excludeOtherCaches(ctx)
	if err != nil {
		return err
	}
	defer unlock()

	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	if err := serveProfiles(background, options.DebugListen, &running); err != nil {
		return err
	}
	a.startBackground(background, &running)

	limiter := ratelimit.New(options.rates(), a.Cache)
	defer limiter.Close()
	server := a.httpServer(options, limiter, countries)
	ready()
	err = server.Serve(ctx, listener)

	settling, cancel := context.WithTimeout(background, settleTimeout)
	defer cancel()
	_ = a.Outbox.Settle(settling)
	return err
}

func (a *App) startBackground(ctx context.Context, running *sync.WaitGroup) {
	_ = a.Cache.Renew(ctx) // Run reports a failure, and until it mends the database answers.
	listening := make(chan struct{})
	running.Go(func() { a.hub.Run(ctx, func() { close(listening) }) })
	<-listening
	running.Go(func() { a.Cache.Run(ctx) })
	running.Go(func() { a.Outbox.Run(ctx) })
	running.Go(func() { a.keepUp(ctx) })
	running.Go(func() { a.Presence.Run(ctx) })
	running.Go(func() { a.Links.Run(ctx) })
	running.Go(a.Feeds.Relay(ctx, a.hub))
}

func (o ServeOptions) rates() ratelimit.Config {
	if o.RateLimit == "off" {
		return ratelimit.Config{}
	}
	return ratelimit.Config{UserPerSecond: o.RateUser, AddressPerSecond: o.RateAddress, SignInPerMinute: o.RateSignIn}
}

func (a *App) httpServer(options ServeOptions, limiter *ratelimit.Limiter, countries *visitor.Countries) *httpapi.Server {
	root := resolvers.New(a.Features, a.Gate, limiter)
	extensions := []graphql.HandlerExtension{root}
	if !options.PlainExecutor {
		extensions = append(extensions, a.Writer)
	}
	pages := http.NewServeMux()
	pages.Handle("/", playground.Handler(playground.Options{Token: options.PlaygroundToken}))
	a.addRoutes(pages, countries)
	return httpapi.New(httpapi.Config{
		Schema:     graph.NewExecutableSchema(graph.Config{Resolvers: root}),
		Extensions: extensions,
		SignIn: func(ctx context.Context, token string) (int64, <-chan struct{}, error) {
			user, ended, err := a.Gate.WatchLogin(ctx, token)
			return int64(user), ended, err
		},
		Pages:          pages,
		PublicURL:      strings.TrimSuffix(options.PublicURL, "/"),
		Ready:          a.Shards.Ping,
		AllowedOrigins: options.AllowOrigin,
		CountryHeader:  options.CountryHeader,
		TrustedProxies: options.TrustedProxy,
		Log:            a.options.Log,
		Timeouts:       options.Timeouts,
	})
}
