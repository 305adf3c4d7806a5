package recommend

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/kith/kith/internal/base/id"
)

// These sizes keep an encoded readerState within a Redis allocation of 3,584 bytes.
const (
	queueLength = 48
	logLength   = 128
	filterBytes = 1024
	// filterCapacity is how many posts the current filter takes before it replaces the older one. So at least
	// that many of the latest posts are remembered. A full filter has about 2% false positives.
	filterCapacity = 1000
)

// readerState is all that is stored about a reader. Its lists are padded with zeros.
type readerState struct {
	// Filters are Bloom filters of what was served: the current one, and the one before.
	Filters [2][filterBytes]byte
	// Served counts the posts in the current filter.
	Served uint16
	// Queue holds the posts that are ranked but not served yet.
	Queue [queueLength]id.ID
	// Log holds the latest pages that were requested with a cursor, newest first, so that a repeated request
	// gets the same page. Each entry is the cursor's post id, negated, followed by the page's ids.
	Log [logLength]id.ID
}

// decodeState returns an empty state for anything that encode did not write.
func decodeState(stored string) *readerState {
	state := &readerState{}
	if len(stored) == binary.Size(state) {
		_, _ = binary.Decode([]byte(stored), binary.BigEndian, state) // Only the size could be wrong.
	}
	return state
}

func (state *readerState) encode() string {
	encoded, _ := binary.Append(nil, binary.BigEndian, state) // Every field has a fixed size.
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

func (state *readerState) mayHaveServed(post id.ID) bool {
	bits := bitsOf(post)
	holds := func(filter *[filterBytes]byte) bool {
		return !slices.ContainsFunc(bits[:], func(bit uint64) bool { return filter[bit/8]&(1<<(bit%8)) == 0 })
	}
	return holds(&state.Filters[0]) || holds(&state.Filters[1])
}

// serve records that page was served after the cursor, and queues as much of rest as fits.
func (state *readerState) serve(after id.ID, page, rest []id.ID) {
	for _, post := range page {
		if state.Served == filterCapacity {
			state.Filters, state.Served = [2][filterBytes]byte{1: state.Filters[0]}, 0
		}
		for _, bit := range bitsOf(post) {
			state.Filters[0][bit/8] |= 1 << (bit % 8)
		}
		state.Served++
	}
	clear(state.Queue[copy(state.Queue[:], rest):])
	if after == 0 || len(page) == 0 {
		return
	}
	log := slices.Concat([]id.ID{-after}, page, state.Log[:])
	end := logLength
	for log[end] > 0 { // A page is kept whole or not at all.
		end--
	}
	clear(state.Log[copy(state.Log[:], log[:end]):])
}

// pageAfter returns the page that was served after a cursor, or nil if the log has none.
func (state *readerState) pageAfter(after id.ID) []id.ID {
	if at := slices.Index(state.Log[:], -after); after != 0 && at >= 0 {
		return unpadded(state.Log[at+1:])
	}
	return nil
}
