package importfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// separators are those that a table may use, in order of preference.
const separators = ",\t;|"

// splitter cuts one row of CSV into cells. encoding/csv is not suitable: it turns CRLF inside quotes into LF,
// and after an unclosed quote it buffers the rest of the file.
type splitter struct {
	// separator is one character, and then any padding that may follow it.
	separator string
	in        *lines
	// current.text is what remains of the line being read.
	current line
	size    int
	row     *row
}

// splitRow reads the row that starts on first, and takes further lines from in
// while a quote is open.
func splitRow(first line, separator string, in *lines) (*row, error) {
	s := splitter{separator: separator, in: in, current: first, size: len(first.text)}
	s.row = &row{line: first.number, cells: make([]string, 0, 4)}
	for more := true; more; {
		var cell string
		if s.openQuote() {
			var err error
			if cell, more, err = s.quotedCell(); err != nil {
				return nil, err
			}
		} else {
			cell, more = s.bareCell()
		}
		s.row.cells = append(s.row.cells, cell)
	}
	return s.row, nil
}

// splitAlone returns the cells of a line that is a whole row, or nil.
func splitAlone(l line, separator string) []string {
	r, err := splitRow(l, separator, noLines())
	if err != nil {
		return nil
	}
	return r.cells
}

func (s *splitter) openQuote() bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(s.current.text, " "), `"`)
	if found {
		s.current.text = rest
	}
	return found
}

func (s *splitter) bareCell() (cell string, more bool) {
	cell, rest, more := strings.Cut(s.current.text, s.separator[:1])
	s.current.text = strings.TrimPrefix(rest, s.separator[1:])
	return cell, more
}

func (s *splitter) quotedCell() (cell string, more bool, err error) {
	opened := s.current.number
	if cell, err = s.untilClosingQuote(); err != nil {
		return "", false, err
	}
	stray, more := s.bareCell()
	switch {
	case isBlank(stray):
	case s.current.number == opened:
		s.row.fail(`text follows a closing quote; quote the whole cell and write a quote inside it as ""`)
	default:
		// The quote that seemed to close this cell really opens a cell of a later row. Going on would lose
		// the rows between.
		return "", false, unclosedQuote(opened)
	}
	return cell, more, nil
}

func (s *splitter) untilClosingQuote() (string, error) {
	opened := s.current.number
	var cell strings.Builder
	for {
		text, rest, found := strings.Cut(s.current.text, `"`)
		cell.WriteString(text)
		if !found {
			cell.WriteString(s.current.ending)
			if err := s.continueRow(opened); err != nil {
				return "", err
			}
			continue
		}
		var doubled bool
		s.current.text, doubled = strings.CutPrefix(rest, `"`)
		if !doubled {
			return cell.String(), nil
		}
		cell.WriteByte('"')
	}
}

func (s *splitter) continueRow(opened int) (err error) {
	s.current, err = s.in.next()
	if errors.Is(err, io.EOF) {
		return unclosedQuote(opened)
	}
	s.size += len(s.current.text) + len(s.current.ending)
	if s.size > MaxRowBytes {
		return fmt.Errorf("%w within the limit of %d MiB for a row", unclosedQuote(opened), MaxRowBytes>>20)
	}
	return err
}

func unclosedQuote(line int) error {
	return fmt.Errorf("the quote opened on line %d is not closed", line)
}

func anyFilled(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return !isBlank(cell) })
}

// cellAt returns cell i, or "" if the row is too short or the file has no such column (i < 0).
func cellAt(cells []string, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return cells[i]
}
