package cache

import (
	"crypto/rand"

	"github.com/kith/kith/internal/base/id"
)

const tokenSize = 8

// newToken returns a random version. A counter would not be safe: after an eviction it would start again,
// and match stale rows that were cached under its earlier values.
func newToken(kind Kind) string {
	var token [tokenSize]byte
	_, _ = rand.Read(token[:]) // It never fails.
	if kind.hasParts() {
		token[0], token[1] = 0, 0 // The counters of its parts.
	}
	return string(token[:])
}

// versionOf adds the salt to a token, but not to the counters of its parts.
func versionOf(kind Kind, token string, salt Version) Version {
	plain := Version(id.Read(token)) //nolint:gosec // Only the bits matter.
	if !kind.hasParts() {
		return plain + salt
	}
	return plain&allParts.bits() | (plain+salt)&^allParts.bits()
}
