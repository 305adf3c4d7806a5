package importfile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// sample is a row from the start of a file of pairs, used to decide whether the file has a header.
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

var (
	// idColumn matches a name that hardly any user has.
	idColumn = regexp.MustCompile(`(?i:_u?id$)|\p{Ll}(Id|ID)$`)
	// columnWord matches a name that columns have often and users sometimes, and that says no direction.
	columnWord = regexp.MustCompile(`(?i)_(name|handle|at)$|^(u?id|username|status|state|date|since|timestamp|weight|type|` +
		`fan|idol|owner|member|contact|watcher|watched|leader|subject|object|who|whom|parent|child|left|right)$`)
)

// mayBeHeader reports whether a first row that was not recognised as a header could still be one: its names are
// like those of columns, and the other rows do not mention its two users. One such word is not enough, since
// it may be somebody's handle.
func (s sample) mayBeHeader(others []sample) bool {
	cells := filled(s.cells)
	for _, r := range others {
		if slices.ContainsFunc(r.cells, func(cell string) bool { return slices.Contains(cells[:2], cell) }) {
			return false
		}
	}
	words := 0
	for _, cell := range cells {
		cell = trim(cell)
		if idColumn.MatchString(cell) {
			return true
		}
		numbered := strings.TrimRightFunc(cell, unicode.IsDigit) != cell
		if columnWord.MatchString(cell) || !numbered && roleOf(cell) != unknownRole {
			words++
		}
	}
	return words >= 2
}

// setting matches a boolean or a date.
var setting = regexp.MustCompile(`(?i)^(true|false|yes|no)$|^\d{4}-\d\d-\d\d($|[T ])`)

func isSetting(cell string) bool { return setting.MatchString(cell) }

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
