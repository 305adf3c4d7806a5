// Package contact finds the users in an address book. It stores how many numbers each user has looked up, and
// never the numbers. The count is in SQL, so its limit holds across servers and without the rate limiter.
package contact

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/contactlookup"
	"github.com/kith/kith/ent/user"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature"
	"github.com/kith/kith/internal/feature/account"
	"github.com/kith/kith/internal/store/audit"
	"github.com/kith/kith/internal/store/shard"
)

const (
	numbersAtOnce = 1000
	numbersPerDay = 5000
	day           = 24 * time.Hour
)

// Service matches address books.
type Service struct {
	shards   *shard.Set
	accounts *account.Service
}

// New returns the service.
func New(shards *shard.Set, accounts *account.Service) *Service { return &Service{shards, accounts} }

// Match returns, for each number, the id of the user who has it and wants to be found by it, or zero. Every
// number counts against the asker's daily limit, unless the call is refused.
func (s *Service) Match(ctx context.Context, asker id.ID, phones []string) ([]id.ID, error) {
	if len(phones) > numbersAtOnce {
		return nil, fault.TooMuch("phones", numbersAtOnce, "matchContacts takes at most %d numbers at a time. Split the list.", numbersAtOnce)
	}
	if len(phones) == 0 {
		return []id.ID{}, nil
	}
	if err := s.spend(ctx, asker, len(phones)); err != nil {
		return nil, err
	}
	return s.accounts.FindByPhones(ctx, phones)
}

// spend records a lookup, or fails with RATE_LIMITED if the last 24 hours leave no room for it.
func (s *Service) spend(ctx context.Context, asker id.ID, numbers int) error {
	return s.shards.Tx(ctx, asker.Slot(), func(ctx context.Context, tx *shard.Tx) error {
		// The lock on the asker keeps concurrent calls from passing the limit together.
		if _, err := tx.User.Query().Where(shard.Keyed(user.FieldID, asker), shard.Locked).IDs(ctx); err != nil {
			return err
		}
		earlier, err := tx.ContactLookup.Query().Where(shard.Keyed(contactlookup.FieldOwnerID, asker), contactlookup.IDGTE(oldestCounted(tx.Began))).All(ctx)
		if err != nil {
			return err
		}
		slices.SortFunc(earlier, func(a, b *ent.ContactLookup) int { return cmp.Compare(b.ID, a.ID) })
		total := numbers
		for _, lookup := range earlier {
			total += lookup.Numbers
			if total > numbersPerDay { // There is room once this lookup is a day old.
				return &fault.Error{Code: fault.RateLimited, RetryAfter: lookup.ID.Time().Add(day).Sub(tx.Began), Message: fmt.Sprintf(
					"A user may look up %d phone numbers a day. Send fewer, or wait for retryAfterSeconds and try again.", numbersPerDay)}
			}
		}
		return tx.Create(ctx, &ent.ContactLookup{ID: tx.NewID(), OwnerID: asker, Numbers: numbers})
	})
}

// oldestCounted returns the lowest id of a lookup that is less than a day old.
func oldestCounted(now time.Time) id.ID { return id.First(now.Add(time.Millisecond - day)) }

// Definition registers the feature.
func (s *Service) Definition() feature.Definition {
	return feature.Definition{
		Erasure:    []feature.ErasureStep{{Name: "contact lookups", Tables: []string{contactlookup.Table}, Run: s.erase}},
		Invariants: []audit.Invariant{{Name: "contact lookups", Check: audit.Owned(contactlookup.Table, contactlookup.FieldOwnerID, user.Table).Check}},
		Chores:     []feature.Chore{{Name: "trim contact lookups", Run: s.trim}},
	}
}

func (s *Service) trim(ctx context.Context) error {
	return s.shards.Trim(ctx, contactlookup.Table, contactlookup.FieldID, int64(oldestCounted(s.shards.Now())))
}

func (s *Service) erase(ctx context.Context, owner, _ id.ID) (id.ID, error) {
	_, err := s.shards.For(owner.Slot()).ContactLookup.Delete().Where(shard.Keyed(contactlookup.FieldOwnerID, owner)).Exec(ctx)
	return 0, err
}
