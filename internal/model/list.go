package model

import "github.com/kith/kith/internal/id"

// Entry is one place in an ordered list.
type Entry struct {
	// Position orders the list, is unique in it, and is what a cursor holds.
	Position id.ID
	// Item is the post, comment, user or notification in that place.
	Item id.ID
	// Author is set in lists of posts.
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

// Past returns what is left of the range once a walk has reached the position.
func (r Range) Past(position id.ID) Range {
	if r.Ascending {
		r.Above = position
	} else {
		r.Below = position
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
