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

// Token is what a bearer token claims. It holds its user's id, so that the login
// and the user's other keys are read in one round trip; only Verify says whether
// the claim is true.
type Token struct {
	model.Principal
	// hash is nil where something else has proved the claim.
	hash []byte
}

// Vouched returns a token for a principal whom something else has proved. Verify still checks
// that the account and the login are live.
func Vouched(principal model.Principal) Token { return Token{Principal: principal} }

// Identify reads a bearer token. A malformed one fails like one that has ended.
func (s *Service) Identify(ctx context.Context, snapshot *cache.Snapshot, bearer string) (Token, error) {
	encoded, ours := strings.CutPrefix(bearer, tokenPrefix)
	if !ours && s.config.Provider != nil {
		return s.identifyGuest(ctx, snapshot, bearer)
	}
	if !ours || len(encoded) != base64.RawURLEncoding.EncodedLen(tokenBytes) {
		return Token{}, errDeadToken()
	}
	raw, err := base64.RawURLEncoding.DecodeString(encoded)
	if err != nil || len(raw) != tokenBytes {
		return Token{}, errDeadToken()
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
	// The login's id comes from the hash, so nobody can name a login before it exists and have its absence cached.
	login := (id.Read(hash[:]) & id.Max).InSlot(user.Slot())
	return Token{model.Principal{User: user, Credential: model.ByLogin, Login: login}, hash[:]}
}
