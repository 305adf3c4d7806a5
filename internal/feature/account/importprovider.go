package account

import (
	"context"
	"errors"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/identity"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
)

// ErrProviderNeeded stops an import that could not recognise some accounts by their external ids.
var ErrProviderNeeded = errors.New("some accounts were made by an identity provider's tokens, and can be matched to external ids only " +
	"with that provider's flags; give the import the server's --jwks-url, --jwt-issuer and --jwt-audience")

// RequireProvider fails with ErrProviderNeeded if no identity provider is configured, and there are accounts
// that have only a hash of its issuer and their subject. An import would give each of those users a second
// account, or leave out their rows.
func (s *Service) RequireProvider(ctx context.Context) error {
	if s.config.Provider != nil {
		return nil
	}
	for _, db := range s.shards.All() {
		for after := id.ID(0); ; {
			page, err := db.Identity.Query().Where(identity.IDGT(after), identity.UserIDNEQ(0)).Order(ent.Asc(identity.FieldID)).Limit(claimsPerLookup).All(ctx)
			if err != nil {
				return err
			}
			if len(page) == 0 {
				break
			}
			after = page[len(page)-1].ID
			users, err := s.claimantsByID(ctx, slice.Map(page, func(known *ent.Identity) id.ID { return known.UserID }))
			if err != nil {
				return err
			}
			for _, u := range users {
				if u.ExternalID == nil && u.State != model.Deleted {
					return ErrProviderNeeded
				}
			}
		}
	}
	return nil
}
