package importfile

import "fmt"

// survey is what the first pass learns from the rows taken together.
type survey struct {
	rows, skipped int
	firstSkip     *Skip
	// unskippable is the first indispensable row that cannot be read.
	unskippable *Skip
	// These count the rows that are not plain ASCII, by whether they are valid UTF-8.
	utf8Rows, garbledRows int
	firstGarbled          int
	dates                 dateEvidence
}

func (s *survey) add(r *row) {
	s.rows++
	if r.flaw != "" {
		s.skipped++
		if s.skipped == 1 {
			s.firstSkip = r.skip()
		}
		if r.indispensable && s.unskippable == nil {
			s.unskippable = r.skip()
		}
	} else {
		s.dates.add(r.dateHint)
	}
	switch r.encoding {
	case plainASCII:
	case validUTF8:
		s.utf8Rows++
	case garbled:
		s.garbledRows++
		if s.garbledRows == 1 {
			s.firstGarbled = r.line
		}
	}
}

// refusal returns an error if the whole file must be rejected, and not only single rows. One row of invalid
// UTF-8 is damage. Several that outnumber the valid non-ASCII rows mean another encoding, and skipping them
// would drop everyone with an accent in their name.
func (s *survey) refusal() error {
	if s.garbledRows > max(1, s.utf8Rows) {
		return fmt.Errorf("the file is not UTF-8 (%d rows, the first on line %d); save it again as UTF-8",
			s.garbledRows, s.firstGarbled)
	}
	if s.unskippable != nil {
		return fmt.Errorf("%s; that user may be private, suspended or deleted, so the row cannot be skipped: correct it", s.unskippable.Error())
	}
	if s.rows > 0 && s.skipped == s.rows {
		return fmt.Errorf("no row can be read; %s", s.firstSkip.Error())
	}
	return nil
}
