package recommend

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/kith/kith/internal/base/id"
)

// These keep a hand within Redis's allocation of 3,584 bytes.
const (
	queueLength = 48
	logLength   = 128
	filterBytes = 1024
	// filterCapacity is how many posts a filter takes before it is the older one, which
	// always holds that many. A full one mistakes about 2 in 100 for served.
	filterCapacity = 1000
)

// hand is all that is kept of a reader. Its lists are padded with zeros.
type hand struct {
	// Filters are Bloom filters of what was served: the current one, and the one before.
	Filters [2][filterBytes]byte
	Served  uint16
	Queue   [queueLength]id.ID
	// Log holds the latest pages that followed a cursor, newest first: the cursor's post, negated, and then the page.
	Log [logLength]id.ID
}

// decodeHand returns an empty hand for anything that encode did not write.
func decodeHand(stored string) *hand {
	h := &hand{}
	if len(stored) == binary.Size(h) {
		_, _ = binary.Decode([]byte(stored), binary.BigEndian, h) // Only the size could be wrong.
	}
	return h
}

func (h *hand) encode() string {
	encoded, _ := binary.Append(nil, binary.BigEndian, h) // Every field has a fixed size.
	return string(encoded)
}

func unpadded(list []id.ID) []id.ID {
	if end := slices.IndexFunc(list, func(p id.ID) bool { return p <= 0 }); end >= 0 {
		return list[:end]
	}
	return list
}

// bitsOf returns the four bits that stand for a post in a filter.
func bitsOf(post id.ID) (bits [4]uint64) {
	hash := xxhash.Sum64(post.Append(nil))
	for n := range bits {
		bits[n] = hash >> (16 * n) % (8 * filterBytes)
	}
	return bits
}

func (h *hand) mayHaveServed(post id.ID) bool {
	bits := bitsOf(post)
	holds := func(filter *[filterBytes]byte) bool {
		return !slices.ContainsFunc(bits[:], func(bit uint64) bool { return filter[bit/8]&(1<<(bit%8)) == 0 })
	}
	return holds(&h.Filters[0]) || holds(&h.Filters[1])
}

// serve records a page, and keeps what fits of the rest.
func (h *hand) serve(after id.ID, page, rest []id.ID) {
	for _, post := range page {
		if h.Served == filterCapacity {
			h.Filters, h.Served = [2][filterBytes]byte{1: h.Filters[0]}, 0
		}
		for _, bit := range bitsOf(post) {
			h.Filters[0][bit/8] |= 1 << (bit % 8)
		}
		h.Served++
	}
	clear(h.Queue[copy(h.Queue[:], rest):])
	if after == 0 || len(page) == 0 {
		return
	}
	log := slices.Concat([]id.ID{-after}, page, h.Log[:])
	end := logLength
	for log[end] > 0 { // A page is kept whole or not at all.
		end--
	}
	clear(h.Log[copy(h.Log[:], log[:end]):])
}

// pageAfter returns the page that followed a cursor, or nil if none did lately.
func (h *hand) pageAfter(after id.ID) []id.ID {
	if at := slices.Index(h.Log[:], -after); after != 0 && at >= 0 {
		return unpadded(h.Log[at+1:])
	}
	return nil
}
