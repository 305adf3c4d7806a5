// Package ratelimit limits each user, key and address with a token bucket that all servers share. A server
// draws tokens in small batches and spends them in process. So most requests need no round trip, and no
// request spends a token that did not come from the bucket.
package ratelimit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/netip"
	"sync"
	"time"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/memo"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/model"
)

const (
	// burstSeconds is how many seconds' worth of fields may come at once.
	burstSeconds = 10
	// drawsPerBucket is how many draws empty a full bucket. It bounds the share of a bucket that one server
	// can hold unspent.
	drawsPerBucket  = 50
	maxLocalBuckets = 100_000
	// guessesPerHour is how many passwords one address may try on one account.
	guessesPerHour = 30
	// longestIdentifier bounds the text that is passed to text.Fold. A longer identifier cannot name an
	// account.
	longestIdentifier = 1024
)

// Config holds the limits. Zero lifts that one limit.
type Config struct {
	// UserPerSecond, KeyPerSecond and AddressPerSecond count root fields.
	UserPerSecond, KeyPerSecond, AddressPerSecond int
	// SignInPerMinute counts the attempts of one address to sign up or in.
	SignInPerMinute int
}

// Limiter charges operations against the limits. A charge fails with RATE_LIMITED, or with LIMIT_EXCEEDED if
// it is larger than the whole bucket. An outage of the store never makes it fail.
type Limiter struct {
	cache                             *cache.Cache
	user, key, address, signIn, guess cache.Rate
	local                             memo.Cache[cache.Key, *localTokens]
}

// localTokens is the tokens that this server has drawn from a bucket and not yet spent.
type localTokens struct {
	mu     sync.Mutex
	tokens int
}

// New returns a limiter.
func New(config Config, c *cache.Cache) *Limiter {
	guesses := guessesPerHour
	if config.SignInPerMinute <= 0 {
		guesses = 0
	}
	return &Limiter{
		cache:   c,
		user:    rate(config.UserPerSecond, time.Second, burstSeconds*config.UserPerSecond),
		key:     rate(config.KeyPerSecond, time.Second, burstSeconds*config.KeyPerSecond),
		address: rate(config.AddressPerSecond, time.Second, burstSeconds*config.AddressPerSecond),
		signIn:  rate(config.SignInPerMinute, time.Minute, config.SignInPerMinute),
		guess:   rate(guesses, time.Hour, guesses/3),
		local:   memo.New(memo.Options[cache.Key, *localTokens]{Capacity: maxLocalBuckets}),
	}
}

// rate returns the zero Rate, which is no limit, unless tokens is positive.
func rate(tokens int, per time.Duration, burst int) cache.Rate {
	if tokens <= 0 {
		return cache.Rate{}
	}
	return cache.Rate{Every: max(per/time.Duration(tokens), time.Microsecond), Burst: burst}
}

// ChargeCaller charges a verified caller for root fields. A key pays for the user for whom it acts.
func (l *Limiter) ChargeCaller(ctx context.Context, who model.Principal, fields int) error {
	if who.Credential == model.ByKey {
		return l.charge(ctx, cache.Bucket.Of(who.Key), l.key, fields, "requests with this key")
	}
	return l.charge(ctx, cache.Bucket.Of(who.User), l.user, fields, "requests")
}

// ChargeAddress charges an address for root fields.
func (l *Limiter) ChargeAddress(ctx context.Context, from netip.Addr, fields int) error {
	return l.charge(ctx, bucketOf(from, "fields"), l.address, fields, "requests from this address")
}

// ChargeSignUp charges an address for creating an account, or for requesting a phone code.
func (l *Limiter) ChargeSignUp(ctx context.Context, from netip.Addr) error {
	return l.charge(ctx, bucketOf(from, "sign in"), l.signIn, 1, "attempts to sign up or in from this address")
}

// ChargeSignIn charges an address for trying a code, or the password of the account that identifier names. The
// bucket for passwords belongs to the address and the account together. With one for the account alone, anyone
// could lock its owner out.
func (l *Limiter) ChargeSignIn(ctx context.Context, from netip.Addr, identifier string) error {
	if err := l.ChargeSignUp(ctx, from); err != nil || identifier == "" || len(identifier) > longestIdentifier {
		return err
	}
	return l.charge(ctx, bucketOf(from, "guess "+text.Fold(identifier)), l.guess, 1, "attempts to sign in to this account from this address")
}

func bucketOf(from netip.Addr, purpose string) cache.Key {
	address := caller.Network(from).As16()
	hash := sha256.Sum256(append(address[:], purpose...))
	return cache.Bucket.Of(id.Read(hash[:]))
}

func (l *Limiter) charge(ctx context.Context, bucket cache.Key, rate cache.Rate, cost int, what string) error {
	if rate == (cache.Rate{}) {
		return nil
	}
	if cost > rate.Burst {
		return fault.TooMuch("", rate.Burst, "The rate limit allows at most %d root fields at once. Split the operation.", rate.Burst)
	}
	held, _ := l.local.ComputeIfAbsent(bucket, func() (*localTokens, bool) { return &localTokens{}, false })
	held.mu.Lock()
	defer held.mu.Unlock()
	if need := cost - held.tokens; need > 0 {
		taken, wait := l.cache.Take(ctx, bucket, rate, need, max(need, rate.Burst/drawsPerBucket))
		if taken == 0 {
			return &fault.Error{Code: fault.RateLimited, RetryAfter: wait, Message: fmt.Sprintf("Too many %s. Wait for retryAfterSeconds, then try again.", what)}
		}
		held.tokens += taken
	}
	held.tokens -= cost
	return nil
}

// Close stops the limiter's background goroutines.
func (l *Limiter) Close() { l.local.StopAllGoroutines() }
