package paging

import (
	"github.com/kith/kith/internal/base/cursor"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
)

const (
	// DefaultSize is the size of a page that the client gave no size for.
	DefaultSize = 20
	maxPageSize = 100
)

// Args is a connection's arguments as the client gave them. It is comparable, so
// that fields with the same arguments can share a load.
type Args struct {
	first, last   optional[int]
	after, before optional[string]
}

type optional[T comparable] struct {
	value T
	given bool
}

func optionalOf[T comparable](pointer *T) optional[T] {
	if pointer == nil {
		return optional[T]{}
	}
	return optional[T]{*pointer, true}
}

// Forwards returns the arguments of a list that is walked from its start.
func Forwards(first *int, after *string) Args { return BothWays(first, after, nil, nil) }

// BothWays returns the arguments of a list that is walked from either end.
func BothWays(first *int, after *string, last *int, before *string) Args {
	return Args{first: optionalOf(first), last: optionalOf(last), after: optionalOf(after), before: optionalOf(before)}
}

// backwards reports whether the list is read from its end. That includes before without first or after, which
// asks for the items just before the cursor.
func (p Args) backwards() bool {
	return p.last.given || p.before.given && !p.first.given && !p.after.given
}

// Size returns how many items are asked for.
func (p Args) Size() (int, error) {
	field, size := "first", p.first
	switch {
	case p.first.given && p.last.given:
		return 0, fault.BadInput("last", "Give first or last, not both.")
	case p.last.given:
		field, size = "last", p.last
	case !p.first.given:
		return DefaultSize, nil
	}
	if size.value < 0 || size.value > maxPageSize {
		return 0, fault.BadInput(field, "%s must be from 0 to %d.", field, maxPageSize)
	}
	return size.value, nil
}

// span returns what lies between the cursors, in the direction of the walk.
func (p Args) span(cursors cursor.List, owner id.ID, listAscends bool) (model.Range, error) {
	span := model.Range{Owner: owner, Below: id.Max, Ascending: listAscends != p.backwards()}
	start, end := &span.Below, &span.Above
	if listAscends {
		start, end = end, start
	}
	if err := decodeCursor(cursors, "after", p.after, start); err != nil {
		return span, err
	}
	err := decodeCursor(cursors, "before", p.before, end)
	return span, err
}

// decodeCursor leaves into as it is if no cursor was given.
func decodeCursor(cursors cursor.List, field string, text optional[string], into *id.ID) error {
	if !text.given {
		return nil
	}
	position, ok := cursors.Decode(text.value)
	if !ok {
		return fault.BadInput(field, "%s is not a cursor of this list. Use one from its edges or pageInfo.", field)
	}
	*into = position
	return nil
}

// HasAfter reports whether the client gave an after cursor.
func (p Args) HasAfter() bool { return p.after.given }

// After returns the position in the after cursor, or zero if there is none.
func (p Args) After(cursors cursor.List) (position id.ID, err error) {
	err = decodeCursor(cursors, "after", p.after, &position)
	return position, err
}

// MapCursors returns the arguments with each given cursor replaced by what convert makes of it.
func (p Args) MapCursors(convert func(text string, isBefore bool) (string, error)) (_ Args, err error) {
	if p.after.given {
		p.after.value, err = convert(p.after.value, false)
	}
	if p.before.given && err == nil {
		p.before.value, err = convert(p.before.value, true)
	}
	return p, err
}

// Position returns the position in a cursor that the named argument holds, or fallback if it is nil.
func Position(cursors cursor.List, field string, text *string, fallback id.ID) (id.ID, error) {
	err := decodeCursor(cursors, field, optionalOf(text), &fallback)
	return fallback, err
}
