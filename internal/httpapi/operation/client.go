package operation

import (
	"context"
	"hash/maphash"
	"net/netip"

	"github.com/maypok86/otter/v2"

	"github.com/kith/kith/internal/caller"
)

// rememberedTokens bounds the memory of who is who at a few megabytes.
const rememberedTokens = 100_000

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
	accounts *otter.Cache[uint64, int64]
}

func newClients(identify func(context.Context, string) (int64, error), checksAtOnce int) *clients {
	return &clients{
		identify: identify, checking: newAdmission(checksAtOnce), seed: maphash.MakeSeed(),
		accounts: otter.Must(&otter.Options[uint64, int64]{MaximumSize: rememberedTokens}),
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
	if _, err := c.checking.enter(ctx, stranger); err != nil {
		return stranger
	}
	defer c.checking.leave(stranger)
	account, err := c.identify(ctx, from.Token)
	if err != nil {
		return stranger // The operation meets the same error, and reports it.
	}
	c.accounts.Set(key, account)
	return client{account: account}
}
