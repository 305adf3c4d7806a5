package kit

import "testing"

// Fewer returns how many rounds of a random test to run: all of them, or a quarter under -short.
// The run with the race detector uses -short.
func Fewer(rounds int) int {
	if testing.Short() {
		return rounds / 4
	}
	return rounds
}
