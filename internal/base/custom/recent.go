package custom

import "github.com/kith/kith/internal/base/memo"

// Many viewers read the same data with the same query, and checking and selecting it anew each time would double
// the cost of a page. So recent results are kept. They are found by the data itself, and thus never go stale.

const (
	recentBytes = 16 << 20
	// largestRecent bounds a projection's shape and its result. Only aliases make either larger.
	largestRecent = 2 * maxBytes
	entryOverhead = 200
)

// reading is some data read as a type. With an empty shape it stands for the check alone.
type reading struct {
	object *Object
	data   Data
	shape  string
}

type recentReadings = memo.Cache[reading, string]

func newRecentReadings() recentReadings {
	return memo.New(memo.Options[reading, string]{Capacity: recentBytes, InCaller: true, Weigh: func(r reading, result string) uint32 {
		return uint32(entryOverhead + len(r.data) + len(r.shape) + len(result)) //nolint:gosec // Each is at most largestRecent.
	}})
}
