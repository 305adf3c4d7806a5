// Package sign signs the ids in a URL, so that whoever has the URL needs no token. A signature depends
// only on the deployment's secret, so it is valid on every server.
package sign

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"

	"github.com/kith/kith/internal/base/id"
)

const macBytes = 16

// Key signs and verifies for one purpose. A key for another purpose rejects its signatures.
type Key []byte

// Derive returns the deployment's key for a purpose.
func Derive(secret []byte, purpose string) Key { return Key(secret).Sum([]byte(purpose)) }

// Sum returns a keyed hash (HMAC-SHA256). Use it for values so short that a plain hash could be reversed
// by guessing.
func (k Key) Sum(of []byte) []byte {
	mac := hmac.New(sha256.New, k)
	mac.Write(of)
	return mac.Sum(nil)
}

// Sign returns text that holds the values and their signature, and needs no escaping in a URL.
func (k Key) Sign(values ...id.ID) string {
	packed := id.Pack(values)
	return base64.RawURLEncoding.EncodeToString(append(packed, k.Sum(packed)[:macBytes]...))
}

// Verify reports whether signed has a valid signature of this key. If so, it stores the signed values in
// the targets.
func (k Key) Verify(signed string, into ...*id.ID) bool {
	size := len(into) * id.Size
	raw, err := base64.RawURLEncoding.Strict().DecodeString(signed)
	if err != nil || len(raw) != size+macBytes || !hmac.Equal(raw[size:], k.Sum(raw[:size])[:macBytes]) {
		return false
	}
	for n, value := range id.Unpack(raw[:size]) {
		*into[n] = value
	}
	return true
}
