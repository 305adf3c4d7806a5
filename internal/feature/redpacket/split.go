package redpacket

import (
	"math/rand/v2"

	"github.com/kith/kith/internal/model"
)

// split divides a total into count shares of at least 1, in an order that favours no place.
// Go's generator is ChaCha8, so the shares that are known tell nothing of the order of the rest.
func split(total model.Amount, count int, how model.RedPacketSplit) []model.Amount {
	shares := make([]model.Amount, count)
	for n := range shares {
		left := model.Amount(count - n)
		shares[n] = total / left
		if how == model.SplitAtRandom && left > 1 {
			// Up to double the mean of what is left, which still leaves each of the others 1.
			shares[n] = 1 + rand.N(2*total/left-1) //nolint:gosec // See above.
		}
		total -= shares[n]
	}
	// Later draws vary more than earlier ones, and an equal split leaves its remainder to the last.
	rand.Shuffle(count, func(a, b int) { shares[a], shares[b] = shares[b], shares[a] })
	return shares
}
