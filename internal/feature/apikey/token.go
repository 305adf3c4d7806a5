package apikey

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

const (
	// tokenPrefix cannot start a login's token, whose first character after "kith_" encodes a positive id.
	tokenPrefix = "kith_key_"
	// tokenBytes is one byte for the key's slot, and then the secret.
	tokenBytes = 1 + 32
)

// Token is a parsed key, which is not to be trusted until Verify accepts it.
type Token struct {
	Key  id.ID
	hash [sha256.Size]byte
}

// Parse reads a bearer token, and reports whether it is meant as a key. Verify refuses one that is malformed.
func Parse(bearer string) (token Token, isKey bool) {
	encoded, isKey := strings.CutPrefix(bearer, tokenPrefix)
	if !isKey {
		return Token{}, false
	}
	if raw, err := base64.RawURLEncoding.DecodeString(encoded); err == nil && len(raw) == tokenBytes {
		return tokenOf(raw), true
	}
	return Token{}, true
}

func newToken(slot id.Slot) (bearer string, token Token) {
	raw := make([]byte, tokenBytes)
	_, _ = rand.Read(raw) // It never fails.
	raw[0] = byte(slot)
	return tokenPrefix + base64.RawURLEncoding.EncodeToString(raw), tokenOf(raw)
}

// tokenOf derives the key's id from its hash. So nobody can ask for a key before it is created, which would
// get it cached as missing.
func tokenOf(raw []byte) Token {
	hash := sha256.Sum256(raw)
	return Token{(id.Read(hash[:]) & id.Max).InSlot(id.Slot(raw[0])), hash}
}

func (t Token) matches(stored *ent.APIKey) bool {
	return stored != nil && subtle.ConstantTimeCompare(stored.TokenHash, t.hash[:]) == 1
}

// Verify returns the key as a principal without a user. It fails with UNAUTHENTICATED if the key is unknown or
// revoked.
func (s *Service) Verify(ctx context.Context, snapshot *cache.Snapshot, token Token) (model.Principal, error) {
	stored, err := s.keys.One(ctx, snapshot, token.Key)
	if err != nil {
		return model.Principal{}, err
	}
	if !token.matches(stored) {
		return model.Principal{}, fault.New(fault.Unauthenticated, "The key is not valid, or has been revoked. Make one with `kith key create`.")
	}
	s.noteUse(stored.ID, s.shards.Now().UnixMilli())
	return model.Principal{Credential: model.ByKey, Key: stored.ID, KeyName: stored.Name, Scopes: stored.Scopes}, nil
}

// WasValid reports whether the bearer token is a key that this server accepted when it last looked. It reads no
// store, and grants no access.
func (s *Service) WasValid(bearer string) bool {
	token, isKey := Parse(bearer)
	return isKey && token.matches(s.keys.Guess(token.Key))
}
