package kit

import "testing"

// Fewer returns how many rounds of a random test to play: a quarter under -short, as the race
// detector's run asks for.
func Fewer(rounds int) int {
	if testing.Short() {
		return rounds / 4
	}
	return rounds
}
