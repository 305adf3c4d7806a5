package operation

import (
	"context"
	"hash/maphash"
	"net/netip"
	"time"

	"github.com/kith/kith/internal/base/caller"
	"github.com/kith/kith/internal/base/memo"
)

const (
	// rememberedTokens bounds the cache from tokens to accounts at a few megabytes.
	rememberedTokens = 100_000
	// After an address sends an invalid token, its unknown tokens are not checked for checkPause. The check
	// comes before any rate limit, so without the pause every made-up token would cost a lookup.
	checkPause = 100 * time.Millisecond
)

// client is the unit by which limited resources are shared: an account, however many logins it has, or else
// the address of a request without a valid token.
type client struct {
	account int64
	address netip.Addr
}

// clients finds the client that a request is from. A token is verified before it counts towards an account;
// otherwise anyone could use up that account's share. The result grants no access, because each operation
// verifies its token again. So it is harmless that a revoked token stays cached.
type clients struct {
	identify func(ctx context.Context, token string) (account int64, err error)
	// checking bounds the checks of tokens that this server has not seen.
	checking *admission
	seed     maphash.Seed
	accounts memo.Cache[uint64, int64]
	// pausedUntil maps the hash of an address to the end of its pause, in Unix milliseconds.
	pausedUntil memo.Cache[uint64, int64]
}

func newClients(identify func(context.Context, string) (int64, error), checksAtOnce int) *clients {
	return &clients{
		identify: identify, checking: newAdmission(checksAtOnce), seed: maphash.MakeSeed(),
		accounts:    memo.New(memo.Options[uint64, int64]{Capacity: rememberedTokens}),
		pausedUntil: memo.New(memo.Options[uint64, int64]{Capacity: rememberedTokens / 10}),
	}
}

func (c *clients) of(ctx context.Context) client {
	from := caller.From(ctx)
	byAddress := client{address: caller.Network(from.Address)}
	if from.Token == "" {
		return byAddress
	}
	key := maphash.String(c.seed, from.Token)
	if account, known := c.accounts.GetIfPresent(key); known {
		return client{account: account}
	}
	address := maphash.Comparable(c.seed, byAddress.address)
	if until, _ := c.pausedUntil.GetIfPresent(address); time.Now().UnixMilli() < until {
		return byAddress
	}
	if _, err := c.checking.enter(ctx, byAddress); err != nil {
		return byAddress
	}
	defer c.checking.leave(byAddress)
	account, err := c.identify(ctx, from.Token)
	if err != nil {
		c.pausedUntil.Set(address, time.Now().Add(checkPause).UnixMilli())
		return byAddress // The operation gets the same error when it runs, and reports it.
	}
	c.accounts.Set(key, account)
	return client{account: account}
}
