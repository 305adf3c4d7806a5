package importfile

import (
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// roundedNumber is what a spreadsheet leaves of a long id: 1.23457E+18.
var roundedNumber = regexp.MustCompile(`^\d([.,]\d+[eE]\+?|[eE]\+)\d+$`)

// repeatedHeader is the flaw of a header in the middle of a file, as concatenating two files leaves it.
const repeatedHeader = "the header is repeated"

// row turns the cells of one row into values. A missing or invalid value marks the row as flawed, so that
// building a record needs no error handling.
type row struct {
	line int
	// cells are in the order of columns.
	cells        []string
	columns      columns
	order        DateOrder
	byExternalID bool

	// flaw is the first reason to skip the row.
	flaw string
	// lostRestriction is set if the part of the row that cannot be read may have said who can see it.
	lostRestriction bool
	// indispensable is set if skipping the row could show what the file keeps back.
	indispensable bool
	encoding      encoding
	dateHint      dateHint
}

type encoding int

const (
	plainASCII encoding = iota
	validUTF8
	garbled
)

func (r *row) fail(reason string) {
	if r.flaw == "" {
		r.flaw = reason
	}
}

func (r *row) skip() *Skip {
	return &Skip{Line: r.line, Reason: r.flaw}
}

func (r *row) checkEncoding() {
	for _, cell := range r.cells {
		if !utf8.ValidString(cell) {
			r.encoding, r.flaw = garbled, "the row is not UTF-8"
			return
		}
		if utf8.RuneCountInString(cell) < len(cell) {
			r.encoding = validUTF8
		}
	}
}

// cell returns a cell byte for byte, or "" if the file has no such column.
func (r *row) cell(name string) string {
	return cellAt(r.cells, r.columns.index(name))
}

func (r *row) trimmed(name string) string {
	i := r.columns.index(name)
	if i < 0 {
		return ""
	}
	cell := trim(r.cells[i])
	if r.columns[i].required {
		if cell == "" {
			r.fail(name + " is missing")
		}
	} else if isNull(cell) {
		return ""
	}
	return cell
}

// isNull reports whether a cell is how database exports write no value.
func isNull(cell string) bool { return cell == "NULL" || cell == `\N` }

func (r *row) id(name string) string { return r.asID(name, r.trimmed(name)) }

// asID reads a trimmed cell of the named column as an id.
func (r *row) asID(name, id string) string {
	// Data frames write whole numbers as 12.0 in any column that has a gap, so
	// a reply_to would not match its id.
	if whole, ok := strings.CutSuffix(id, ".0"); ok && isDigits(whole) {
		return whole
	}
	if strings.ContainsAny(id, "eE") && roundedNumber.MatchString(id) {
		r.fail(fmt.Sprintf("%s %s has lost digits to rounding; export the column as text", name, quote(id)))
	}
	return id
}

func (r *row) handle(name string) string {
	handle := strings.TrimPrefix(r.id(name), "@")
	if handle == "" {
		r.fail(name + " is missing")
	}
	return handle
}

// user returns a cell that names a user.
func (r *row) user(name string) string {
	if r.byExternalID {
		return r.id(name)
	}
	return r.handle(name)
}

// author returns who wrote a post or a comment. Many products blank the author of a deleted one.
func (r *row) author(deleted bool) string {
	if deleted && isBlank(r.cell("author")) {
		return ""
	}
	return r.user("author")
}

// constant spells a cell as a GraphQL enum value: "Only me" is ONLY_ME.
func constant(cell string) string {
	words := strings.Fields(strings.ReplaceAll(trim(cell), "-", " "))
	return strings.ToUpper(strings.Join(words, "_"))
}

func (r *row) time(name string) time.Time {
	t, flaw := r.timeOrFlaw(name)
	r.fail(flaw)
	return t
}

// optionalTime returns zero for an empty cell.
func (r *row) optionalTime(name string) time.Time {
	if r.trimmed(name) == "" {
		return time.Time{}
	}
	return r.time(name)
}

// words returns the cells of a guarded column that are not empty, each spelled as constant does.
func (r *row) words(name string) (words []string) {
	for i := range r.columns {
		if word := constant(r.cells[i]); r.columns[i].name == name && !isNull(r.cells[i]) && word != "" {
			words = append(words, word)
		}
	}
	return words
}

// timeOrFlaw returns why a date cannot be read, and leaves the row usable.
func (r *row) timeOrFlaw(name string) (t time.Time, flaw string) {
	value := r.trimmed(name)
	t, shown, err := parseTime(value, r.order)
	if err != nil {
		return time.Time{}, fmt.Sprintf("%s %s %v", name, quote(value), err)
	}
	r.dateHint = dateHint{line: r.line, value: value, shows: shown}
	return t, ""
}

// trim removes white space, and the invisible characters that pasting and joining files leave behind.
func trim(s string) string {
	return strings.TrimFunc(s, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
	})
}

func isDigits(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

// quote makes a value short and safe to print.
func quote(value string) string {
	const shown = 60
	if utf8.RuneCountInString(value) > shown {
		return fmt.Sprintf("%.*q...", shown, value)
	}
	return fmt.Sprintf("%q", value)
}
