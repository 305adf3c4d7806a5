package kit

import (
	"hash/crc32"
	"testing"
)

// Fewer returns how many rounds of a random test to play: a quarter under -short, as the race
// detector's run asks for.
func Fewer(rounds int) int {
	if testing.Short() {
		return rounds / 4
	}
	return rounds
}

// someOf returns the backends to tell a story on. Under -short that is one, always the same
// for a test, so that the stories between them still cover each.
func someOf(t *testing.T, backends []Backend) []Backend {
	if !testing.Short() {
		return backends
	}
	return []Backend{backends[int(crc32.ChecksumIEEE([]byte(t.Name()))>>1)%len(backends)]}
}
