package importfile

import (
	"slices"
	"strings"
	"unicode"
)

// sample is a row from the start of a follows file, used to decide whether the file has a header.
type sample struct {
	line  int
	cells []string
}

func (s sample) isNumbers() bool {
	cells := filled(s.cells)
	return len(cells) >= 2 && isNumber(cells[0]) && isNumber(cells[1])
}

func (s sample) isWords() bool {
	cells := filled(s.cells)
	return !isNumber(cellAt(cells, 0)) && !isNumber(cellAt(cells, 1))
}

func isNumber(cell string) bool {
	return isDigits(strings.TrimSuffix(trim(withoutComment(cell)), ".0"))
}

func (s sample) has(want role) bool {
	return slices.ContainsFunc(s.cells, func(cell string) bool { return roleOf(cell) == want })
}

// hasUsualNames reports whether the row has at least two usual column names. One alone may be somebody's
// handle.
func (s sample) hasUsualNames() bool {
	usual := 0
	for _, cell := range s.cells {
		if roleOf(cell) != unknownRole {
			usual++
		}
	}
	return usual >= 2
}

// resemblesAny reports whether other rows have numbered names like this row's. If so, "user1" and "user2" are
// accounts and not column names.
func (s sample) resemblesAny(rows []sample) bool {
	own := s.numberedNames()
	return slices.ContainsFunc(rows, func(r sample) bool {
		return !repeats(r.cells, s.cells) &&
			slices.ContainsFunc(r.numberedNames(), func(name string) bool { return slices.Contains(own, name) })
	})
}

// numberedNames returns "user" for each of a row's first two cells like "user7".
func (s sample) numberedNames() (names []string) {
	for _, cell := range s.cells[:min(2, len(s.cells))] {
		cell = trim(cell)
		if name := strings.TrimRightFunc(cell, unicode.IsDigit); name != "" && name != cell {
			names = append(names, name)
		}
	}
	return names
}
