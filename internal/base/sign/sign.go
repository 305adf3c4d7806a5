// Package sign vouches for the ids in a URL, so that whoever holds it needs no token.
// A seal depends only on the deployment's secret, and so holds on every server.
package sign

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"

	"github.com/kith/kith/internal/base/id"
)

const macBytes = 16

// Key makes the seals of one purpose, which no other key accepts.
type Key []byte

// Derive returns the deployment's key for a purpose.
func Derive(secret []byte, purpose string) Key { return Key(secret).Sum([]byte(purpose)) }

// Sum returns a keyed hash, for what is too short to be safe behind a plain one.
func (k Key) Sum(of []byte) []byte {
	mac := hmac.New(sha256.New, k)
	mac.Write(of)
	return mac.Sum(nil)
}

// Seal returns text that holds the values, and needs no escaping in a URL.
func (k Key) Sign(values ...id.ID) string {
	packed := id.Pack(values)
	return base64.RawURLEncoding.EncodeToString(append(packed, k.Sum(packed)[:macBytes]...))
}

// Open puts the values of a seal into the targets, and reports whether it is genuine.
func (k Key) Verify(sealed string, into ...*id.ID) bool {
	size := len(into) * id.Size
	raw, err := base64.RawURLEncoding.Strict().DecodeString(sealed)
	if err != nil || len(raw) != size+macBytes || !hmac.Equal(raw[size:], k.Sum(raw[:size])[:macBytes]) {
		return false
	}
	for n, value := range id.Unpack(raw[:size]) {
		*into[n] = value
	}
	return true
}
