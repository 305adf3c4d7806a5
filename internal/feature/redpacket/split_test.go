package redpacket

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kith/kith/internal/model"
)

func TestSharesAreEachAtLeastOneAndAddUp(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, maxShares).Draw(t, "count")
		total := rapid.OneOf(rapid.Int64Range(int64(count), int64(3*count)), rapid.Int64Range(int64(count), int64(model.MaxAmount))).Draw(t, "total")
		for _, how := range []model.RedPacketSplit{model.SplitAtRandom, model.SplitEqually} {
			shares := split(model.Amount(total), count, how)
			if len(shares) != count || sum(shares) != model.Amount(total) || slices.Min(shares) < 1 || how == model.SplitEqually && slices.Max(shares)-slices.Min(shares) > 1 {
				t.Fatalf("%s gave %v", how, shares)
			}
		}
	})
}

// Each place must be as likely as any other to hold the largest share, and the smallest. Without the
// shuffle the means are equal too, but the last places get the extremes, and chi-squared is in the thousands.
func TestNoPlaceInTheQueueHasAnAdvantage(t *testing.T) {
	// With 9 degrees of freedom, a fair split passes that bound less than once in 10^11 runs.
	const places, rounds, bound = 10, 100_000, 75
	for name, c := range map[string]struct {
		total model.Amount
		how   model.RedPacketSplit
		pick  func([]model.Amount) model.Amount
	}{
		"largest":            {1e12, model.SplitAtRandom, slices.Max[[]model.Amount]},
		"smallest":           {1e12, model.SplitAtRandom, slices.Min[[]model.Amount]},
		"an equal remainder": {101, model.SplitEqually, slices.Max[[]model.Amount]},
	} {
		var held [places]float64
		for range rounds {
			shares := split(c.total, places, c.how)
			held[slices.Index(shares, c.pick(shares))]++
		}
		chiSquared := 0.0
		for _, times := range held {
			chiSquared += (times - rounds/places) * (times - rounds/places) / (rounds / places)
		}
		if chiSquared > bound {
			t.Errorf("%s: the places held it %v times; chi-squared is %.0f", name, held, chiSquared)
		}
	}
}
