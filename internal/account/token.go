package account

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"strings"

	"github.com/kith/kith/internal/id"
)

const (
	tokenPrefix = "kith_"
	tokenBytes  = id.Size + 28
)

// Token is what a bearer token claims. It holds its user's id, so that the login
// and the user's other keys are read in one round trip; only Verify says whether
// the claim is true.
type Token struct {
	User id.ID
	// Login is part of the hash, so nobody can name a login before it exists and
	// have its absence cached.
	Login id.ID
	hash  [sha256.Size]byte
}

// ParseToken reads a bearer token. A malformed one fails like one that has ended.
func ParseToken(bearer string) (Token, error) {
	encoded, ours := strings.CutPrefix(bearer, tokenPrefix)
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
	return Token{User: user, Login: (id.Read(hash[:]) & id.Max).InSlot(user.Slot()), hash: hash}
}
