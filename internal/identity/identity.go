// Package identity checks the JWTs of an app's own identity provider against its
// published keys, which it keeps fresh. It accepts only public-key signatures.
package identity

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/MicahParks/keyfunc/v3"
	"github.com/golang-jwt/jwt/v5"
	"golang.org/x/sync/singleflight"
	"golang.org/x/time/rate"

	"github.com/kith/kith/internal/fault"
)

const (
	// refreshInterval is how long a key that the provider has withdrawn still works.
	refreshInterval = 5 * time.Minute
	// A token with an unknown key has the keys fetched, at most once in unknownKeyInterval.
	unknownKeyInterval = time.Second
	fetchTimeout       = 3 * time.Second
	// ClockSkew is how far the provider's clock may be ahead. A token's end has no such grace.
	ClockSkew = 30 * time.Second
)

// Config names a provider.
type Config struct {
	JWKS, Issuer, Audience string
	Now                    func() time.Time
	Log                    *slog.Logger
}

// Provider fetches nothing until it meets a token.
type Provider struct {
	parser  *jwt.Parser
	keys    func() (keyfunc.Keyfunc, error)
	lookups singleflight.Group
	config  Config
	// failedAt is when a fetch last failed.
	failedAt atomic.Pointer[time.Time]
	// Close ends the refreshing.
	Close func()
}

// Claims are what a valid token says.
type Claims struct {
	jwt.RegisteredClaims
	Name              string `json:"name"`
	PreferredUsername string `json:"preferred_username"`
}

// New returns the provider.
func New(config Config) *Provider {
	ctx, stop := context.WithCancel(context.Background())
	client := &http.Client{Transport: http.DefaultTransport.(*http.Transport).Clone()}
	p := &Provider{config: config, Close: func() { stop(); client.CloseIdleConnections() }}
	p.parser = jwt.NewParser(jwt.WithIssuer(config.Issuer), jwt.WithAudience(config.Audience), jwt.WithExpirationRequired(),
		jwt.WithTimeFunc(config.Now), jwt.WithLeeway(ClockSkew),
		jwt.WithValidMethods([]string{"RS256", "RS384", "RS512", "PS256", "PS384", "PS512", "ES256", "ES384", "ES512", "EdDSA"}))
	p.keys = sync.OnceValues(func() (keyfunc.Keyfunc, error) {
		return keyfunc.NewDefaultOverrideCtx(ctx, []string{config.JWKS}, keyfunc.Override{
			Client: client, HTTPTimeout: fetchTimeout, RefreshInterval: refreshInterval,
			RefreshUnknownKID: rate.NewLimiter(rate.Every(unknownKeyInterval), 1), RateLimitWaitMax: fetchTimeout,
			RefreshErrorHandlerFunc: func(string) func(context.Context, error) { return p.noteFailure },
		})
	})
	return p
}

func (p *Provider) noteFailure(ctx context.Context, cause error) {
	if !errors.Is(ctx.Err(), context.Canceled) {
		p.failedAt.Store(new(time.Now()))
		p.config.Log.Warn("cannot fetch the identity provider's keys", "cause", cause)
	}
}

// Verify fails with UNAUTHENTICATED, or with UNAVAILABLE if the token's key is unknown
// and the provider cannot be asked.
func (p *Provider) Verify(bearer string) (*Claims, error) {
	claims := &Claims{}
	_, err := p.parser.ParseWithClaims(bearer, claims, func(token *jwt.Token) (any, error) {
		keys, err := p.keys()
		if err != nil {
			return nil, err
		}
		// Tokens with a new key share its fetch, and do not each queue for one.
		key, err, _ := p.lookups.Do(fmt.Sprint(token.Header["alg"], " ", token.Header["kid"]), func() (any, error) { return keys.Keyfunc(token) })
		return key, err
	})
	failed := p.failedAt.Load()
	switch {
	case errors.Is(err, keyfunc.ErrKeyfunc) && failed != nil && time.Since(*failed) < fetchTimeout:
		return nil, fault.New(fault.Unavailable, "The identity provider's keys cannot be fetched. Try again shortly.")
	case errors.Is(err, jwt.ErrTokenExpired), err == nil && !p.config.Now().Before(claims.ExpiresAt.Time):
		return nil, refusal("has expired")
	case errors.Is(err, jwt.ErrTokenInvalidIssuer), errors.Is(err, jwt.ErrTokenInvalidAudience):
		return nil, refusal("is for another issuer or audience")
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing), err == nil && claims.Subject == "":
		return nil, refusal("lacks one of iss, aud, sub and exp")
	case err != nil:
		return nil, refusal("is not valid")
	}
	return claims, nil
}

func refusal(why string) error {
	return fault.New(fault.Unauthenticated, "The token "+why+". Log in again.")
}
