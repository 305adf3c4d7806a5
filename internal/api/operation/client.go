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
	// rememberedTokens bounds the memory of who is who at a few megabytes.
	rememberedTokens = 100_000
	// checkPause is how long an address's new tokens go unchecked after a bad one. A check comes
	// before any rate limit, so made-up tokens must not get one each.
	checkPause = 100 * time.Millisecond
)

// client is who gets one share of each scarce thing: an account, however many logins it has, or
// an address that sends no live token.
type client struct {
	account int64
	address netip.Addr
}

// clients tells which client a request is from. A token is checked before it counts for an
// account, or a stranger could use up that account's share. The answer grants nothing: each
// operation checks its token again, so one that has ended may stay in mind.
type clients struct {
	identify func(ctx context.Context, token string) (account int64, err error)
	// checking bounds the checks of tokens that this server has not seen.
	checking *admission
	seed     maphash.Seed
	accounts memo.Cache[uint64, int64]
	// pausedUntil is in Unix milliseconds, by the hash of an address.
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
	stranger := client{address: caller.Network(from.Address)}
	if from.Token == "" {
		return stranger
	}
	key := maphash.String(c.seed, from.Token)
	if account, known := c.accounts.GetIfPresent(key); known {
		return client{account: account}
	}
	address := maphash.Comparable(c.seed, stranger.address)
	if until, _ := c.pausedUntil.GetIfPresent(address); time.Now().UnixMilli() < until {
		return stranger
	}
	if _, err := c.checking.enter(ctx, stranger); err != nil {
		return stranger
	}
	defer c.checking.leave(stranger)
	account, err := c.identify(ctx, from.Token)
	if err != nil {
		c.pausedUntil.Set(address, time.Now().Add(checkPause).UnixMilli())
		return stranger // The operation meets the same error, and reports it.
	}
	c.accounts.Set(key, account)
	return client{account: account}
}
