package cache

import "crypto/rand"

const tokenSize = 8

// newToken returns a version. A counter would not do: once evicted it starts
// again, and vouches for rows filed under its earlier values.
func newToken() string {
	var token [tokenSize]byte
	_, _ = rand.Read(token[:]) // It never fails.
	return string(token[:])
}
