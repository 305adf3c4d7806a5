// Package identity checks the JWTs of an app's own identity provider against its
// published keys, which it keeps fresh. It accepts only public-key signatures.
package identity

import (
	"cmp"
	"context"
	"encoding/json"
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

	"github.com/kith/kith/internal/base/fault"
)

const (
	// refreshInterval is how often the keys are fetched. A key that the provider has withdrawn
	// keeps working for up to this long.
	refreshInterval = 5 * time.Minute
	// A token with an unknown key triggers a fetch of the keys, at most once per
	// unknownKeyInterval.
	unknownKeyInterval = time.Second
	fetchTimeout       = 3 * time.Second
	// ClockSkew is how far the provider's clock may be ahead of ours. It does not extend a token's
	// expiry.
	ClockSkew = 30 * time.Second
	// Anyone can send a bad token, so refusals are logged at a limited rate: a burst of
	// loggedRefusals, and then one a second.
	loggedRefusals = 20
)

// AudienceClaim names the claim that says which app a token is for.
type AudienceClaim string

// The claims that can stand in for aud. Any other value means aud itself.
const (
	ClientID        AudienceClaim = "client_id"
	AuthorizedParty AudienceClaim = "azp"
)

// Config names a provider.
type Config struct {
	JWKS, Issuer, Audience string
	AudienceClaim          AudienceClaim
	Now                    func() time.Time
	Log                    *slog.Logger
}

// Provider verifies the tokens of one identity provider. It fetches the keys only when the first
// token arrives.
type Provider struct {
	parser  *jwt.Parser
	keys    func() (keyfunc.Keyfunc, error)
	lookups singleflight.Group
	config  Config
	// failedAt is when a fetch last failed.
	failedAt   atomic.Pointer[time.Time]
	refusalLog *rate.Limiter
	// Close stops the background refresh of the keys.
	Close func()
}

// Claims are what a valid token says.
type Claims struct {
	jwt.RegisteredClaims
	Name              string `json:"name"`
	PreferredUsername string `json:"preferred_username"`
}

// payload holds the claims that are read from a token. The alternatives to aud stay raw JSON, so
// that a malformed one causes an error only if it is the configured audience claim.
type payload struct {
	Claims
	ClientID        json.RawMessage `json:"client_id"`
	AuthorizedParty json.RawMessage `json:"azp"`

	audienceClaim AudienceClaim
}

// GetAudience gives the parser the claim that the operator has chosen.
func (p *payload) GetAudience() (audience jwt.ClaimStrings, err error) {
	var standIn json.RawMessage
	switch p.audienceClaim {
	case ClientID:
		standIn = p.ClientID
	case AuthorizedParty:
		standIn = p.AuthorizedParty
	default:
		return p.Audience, nil
	}
	if standIn != nil {
		err = json.Unmarshal(standIn, &audience)
	}
	return audience, err
}

// New returns the provider.
func New(config Config) *Provider {
	ctx, stop := context.WithCancel(context.Background())
	client := &http.Client{Transport: &keyFilter{Transport: http.DefaultTransport.(*http.Transport).Clone(), log: config.Log}}
	config.AudienceClaim = cmp.Or(config.AudienceClaim, "aud")
	p := &Provider{config: config, refusalLog: rate.NewLimiter(1, loggedRefusals), Close: func() { stop(); client.CloseIdleConnections() }}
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

// Issuer returns the issuer that every valid token names.
func (p *Provider) Issuer() string { return p.config.Issuer }

func (p *Provider) noteFailure(ctx context.Context, cause error) {
	if !errors.Is(ctx.Err(), context.Canceled) {
		p.failedAt.Store(new(time.Now()))
		p.config.Log.Warn("cannot fetch the identity provider's keys", "cause", cause)
	}
}

// Verify fails with UNAUTHENTICATED, or with UNAVAILABLE if the token's key is unknown
// and the provider cannot be asked.
func (p *Provider) Verify(bearer string) (*Claims, error) {
	claims := &payload{audienceClaim: p.config.AudienceClaim}
	_, err := p.parser.ParseWithClaims(bearer, claims, func(token *jwt.Token) (any, error) {
		keys, err := p.keys()
		if err != nil {
			return nil, err
		}
		// Concurrent tokens with the same new key share one fetch, instead of each waiting for its
		// own.
		key, err, _ := p.lookups.Do(fmt.Sprint(token.Header["alg"], " ", token.Header["kid"]), func() (any, error) { return keys.Keyfunc(token) })
		return key, err
	})
	failed := p.failedAt.Load()
	switch {
	case errors.Is(err, keyfunc.ErrKeyfunc) && failed != nil && time.Since(*failed) < fetchTimeout:
		return nil, fault.New(fault.Unavailable, "The identity provider's keys cannot be fetched. Try again shortly.")
	case errors.Is(err, jwt.ErrTokenExpired), err == nil && !p.config.Now().Before(claims.ExpiresAt.Time):
		return nil, p.refuse("has expired", err)
	case errors.Is(err, jwt.ErrTokenInvalidIssuer), errors.Is(err, jwt.ErrTokenInvalidAudience):
		return nil, p.refuse("is for another issuer or audience", err)
	case errors.Is(err, jwt.ErrTokenRequiredClaimMissing), err == nil && claims.Subject == "":
		return nil, p.refuse("lacks one of iss, "+string(p.config.AudienceClaim)+", sub and exp", err)
	case err != nil:
		return nil, p.refuse("is not valid", err)
	}
	return &claims.Claims, nil
}

// refuse returns a general reason for the client, and logs the detailed cause. The cause never
// contains the token. It may quote the key id, which the sender controls, so it is truncated.
func (p *Provider) refuse(why string, cause error) error {
	if p.refusalLog.Allow() {
		detail := why
		if cause != nil {
			detail = fmt.Sprintf("%.300s", cause)
		}
		p.config.Log.Info("refused a token that "+why, "cause", detail)
	}
	return fault.New(fault.Unauthenticated, "The token "+why+". Log in again.")
}
