package redpacket

import (
	"math/rand/v2"

	"github.com/kith/kith/internal/model"
)

// split divides a total into count shares of at least 1, in an order that favours no position. Go's generator
// is ChaCha8, so known shares do not reveal the order of the rest.
func split(total model.Amount, count int, how model.RedPacketSplit) []model.Amount {
	shares := make([]model.Amount, count)
	for n := range shares {
		left := model.Amount(count - n)
		shares[n] = total / left
		if how == model.SplitAtRandom && left > 1 {
			// Draw up to twice the mean of what is left. That still leaves at least 1 for each other share.
			shares[n] = 1 + rand.N(2*total/left-1) //nolint:gosec // See above.
		}
		total -= shares[n]
	}
	// Shuffle, because later draws vary more than earlier ones, and an equal split gives its remainder to the
	// last shares.
	rand.Shuffle(count, func(a, b int) { shares[a], shares[b] = shares[b], shares[a] })
	return shares
}
