package account

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

const (
	tokenPrefix = "kith_"
	tokenBytes  = id.Size + 28
)

// Token is a parsed bearer token, which is not to be trusted until Verify accepts it. A token
// contains its user's id, so that the login and the user's other cache keys can be read in one
// round trip.
type Token struct {
	model.Principal
	// hash is nil if the caller was authenticated in another way.
	hash []byte
}

// TokenFor returns a token for a principal who was already authenticated in another way. Verify
// still checks that the account is active and that the login has not ended.
func TokenFor(principal model.Principal) Token { return Token{Principal: principal} }

// Identify parses a bearer token. A malformed token gives the same error as one whose login has
// ended.
func (s *Service) Identify(ctx context.Context, snapshot *cache.Snapshot, bearer string) (Token, error) {
	encoded, ours := strings.CutPrefix(bearer, tokenPrefix)
	if !ours && s.config.Provider != nil {
		return s.identifyByProvider(ctx, snapshot, bearer)
	}
	if !ours || len(encoded) != base64.RawURLEncoding.EncodedLen(tokenBytes) {
		return Token{}, errInvalidToken()
	}
	raw, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || len(raw) != tokenBytes {
		return Token{}, errInvalidToken()
	}
	return tokenOf(raw), nil
}

func newToken(of id.ID) (bearer string, token Token) {
	raw := make([]byte, tokenBytes)
	_, _ = rand.Read(raw) // It never fails.
	of.Append(raw[:0])
	return tokenPrefix + base64.RawURLEncoding.EncodeToString(raw), tokenOf(raw)
}

func tokenOf(raw []byte) Token {
	user, hash := id.Read(raw), sha256.Sum256(raw)
	// The login's id is derived from the hash. So nobody can ask for a login before it is created,
	// which would get it cached as missing.
	login := (id.Read(hash[:]) & id.Max).InSlot(user.Slot())
	return Token{model.Principal{User: user, Credential: model.ByLogin, Login: login}, hash[:]}
}
