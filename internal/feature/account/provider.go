package account

import (
	"bytes"
	"context"
	"crypto/rand"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	row "github.com/kith/kith/ent/identity"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/account/identity"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// This file handles users who sign in through the app's own identity provider. Their account is
// created on their first request.

func readIdentities(ctx context.Context, db *shard.DB, ids []id.ID) ([]*ent.Identity, error) {
	return db.Identity.Query().Where(shard.Keyed(row.FieldID, ids...)).All(ctx)
}

func (s *Service) identifyByProvider(ctx context.Context, snapshot *cache.Snapshot, bearer string) (Token, error) {
	claims, err := s.config.Provider.Verify(bearer)
	if err != nil {
		return Token{}, err
	}
	subject := s.codeKey.Sum([]byte(claims.Issuer + "\x00" + claims.Subject))
	key := id.Read(subject) & id.Max
	known, err := s.identities.One(ctx, snapshot, key)
	if err == nil && (known == nil || s.mayCreateAgain(known, claims)) {
		known, err = s.createProviderAccount(ctx, key, subject, claims)
	}
	if err != nil {
		return Token{}, err
	}
	if known.UserID == 0 || !bytes.Equal(known.SubjectHash, subject) {
		return Token{}, errInvalidToken()
	}
	return TokenFor(model.Principal{User: known.UserID, Credential: model.ByProvider, Expires: claims.ExpiresAt.Time}), nil
}

// mayCreateAgain reports whether an identity whose account was deleted may get a new one. The token
// must have been issued after the deletion. Otherwise the requests that an app still sends after
// deleteAccount would create another account. A token without iat counts as a day old.
func (s *Service) mayCreateAgain(known *ent.Identity, claims *identity.Claims) bool {
	issued := s.shards.Now().Add(-day)
	if claims.IssuedAt != nil {
		issued = claims.IssuedAt.Add(-identity.ClockSkew)
	}
	return known.UserID == 0 && issued.UnixMilli() > known.EndedAt
}

// createProviderAccount creates the account in one transaction, under the identity's lock. An app
// sends its first requests all at once, and they must all get the same account. The handle and the
// display name that the provider suggests are set afterwards.
func (s *Service) createProviderAccount(ctx context.Context, key id.ID, subject []byte, claims *identity.Claims) (known *ent.Identity, err error) {
	var made bool
	err = s.outbox.Write(ctx, key.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		tx.Stale(cache.Identity.Of(key))
		tx.Queue(shard.OnlyNew(shard.Insert(tx.Tx, &ent.Identity{ID: key, SubjectHash: subject})))
		if known, err = tx.Identity.Query().Where(shard.Keyed(row.FieldID, key), shard.Locked).Only(ctx); err != nil {
			return err
		}
		made = known.UserID == 0 && (known.EndedAt == 0 || s.mayCreateAgain(known, claims))
		if !made {
			return nil
		}
		if known.UserID, err = insertUser(ctx, tx, nil, Registration{Handle: randomHandleInSlot(tx.Slot)}, ""); err != nil {
			return err
		}
		return tx.Identity.Update().Where(shard.Keyed(row.FieldID, key)).SetUserID(known.UserID).Exec(ctx)
	})
	if err == nil && made {
		// A name that is missing, invalid or taken is no reason to refuse the user.
		_ = s.UpdateProfile(ctx, known.UserID, ProfileChange{Handle: model.Change[string]{Set: true, Value: &claims.PreferredUsername}})
		_ = s.UpdateProfile(ctx, known.UserID, ProfileChange{DisplayName: model.Change[string]{Set: true, Value: &claims.Name}})
	}
	return known, err
}

// randomHandleInSlot returns a random handle whose claim is in the slot.
func randomHandleInSlot(slot id.Slot) string {
	for {
		if handle := "user_" + strings.ToLower(rand.Text()[:12]); handleClaim(handle).slot == slot {
			return handle
		}
	}
}
