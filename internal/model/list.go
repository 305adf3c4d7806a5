package model

import (
	"cmp"
	"slices"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
)

// Entry is one place in an ordered list.
type Entry struct {
	// Position orders the list, is unique in it, and is what a cursor holds.
	Position id.ID
	// Item is the post, comment, user or notification in that place.
	Item id.ID
	// Author is set in lists of posts. It is the post's source, so for a community's post it is the community.
	Author id.ID
}

// Range asks for the next entries of one list.
type Range struct {
	// Owner is the user or post whose list it is.
	Owner id.ID
	// Above and Below bound the positions, and are themselves left out.
	Above, Below id.ID
	Ascending    bool
	Limit        int
}

// Newest returns the range of a list's highest positions.
func Newest(owner id.ID, limit int) Range { return Range{Owner: owner, Below: id.Max, Limit: limit} }

// Contains reports whether the position is within the bounds.
func (r Range) Contains(position id.ID) bool { return r.Above < position && position < r.Below }

// Past returns the part of the range that comes after the position, in the range's direction.
func (r Range) Past(position id.ID) Range {
	if r.Ascending {
		r.Above = position
	} else {
		r.Below = position
	}
	return r
}

// Before returns the part of the range that comes before the position, in the range's direction.
func (r Range) Before(position id.ID) Range {
	if r.Ascending {
		r.Below = position
	} else {
		r.Above = position
	}
	return r
}

// Run answers a Range with consecutive entries, in the order asked for.
type Run struct {
	Entries []Entry
	// More is false only if the range holds nothing past these entries. A run
	// with More may be shorter than the limit, but is never empty.
	More bool
}

// Merge merges the newest parts of several lists, each sorted newest first. A window with More lacks the
// entries below its last one. So the result stops at the highest such last position, below which it would
// have gaps.
func Merge(windows []*Run) Run {
	var floor id.ID
	for _, window := range windows {
		if window.More {
			floor = max(floor, window.Entries[len(window.Entries)-1].Position)
		}
	}
	merged := Run{More: floor != 0, Entries: slices.Concat(slice.Map(windows, func(window *Run) []Entry {
		above, _ := slices.BinarySearchFunc(window.Entries, floor-1, func(post Entry, bound id.ID) int { return cmp.Compare(bound, post.Position) })
		return window.Entries[:above]
	})...)}
	slices.SortFunc(merged.Entries, func(a, b Entry) int { return cmp.Compare(b.Position, a.Position) })
	merged.Entries = slices.Compact(merged.Entries)
	return merged
}

// Items returns the item of each entry.
func Items(entries []Entry) []id.ID { return slice.Map(entries, func(e Entry) id.ID { return e.Item }) }

// Entries returns the entries of a list that is ordered by its items' ids.
func Entries(items []id.ID) []Entry {
	return slice.Map(items, func(item id.ID) Entry { return Entry{Position: item, Item: item} })
}
