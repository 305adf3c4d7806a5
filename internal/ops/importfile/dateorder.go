package importfile

import "fmt"

// DateOrder says whether 01/02/2024 is in February or in January. When it is
// empty the file decides, by a date such as 25/12/2024 that reads only one way.
type DateOrder string

// The orders, as --date-order spells them.
const (
	DayFirst   DateOrder = "dmy"
	MonthFirst DateOrder = "mdy"
)

// eitherOrder is the hint of a date that is valid in both orders, with different results.
const eitherOrder DateOrder = "either"

const dateOrderFix = "pass --date-order dmy if the day comes first, or --date-order mdy if the month does"

// dateHint is what one date reveals about the file's order of day and month. Most reveal nothing.
type dateHint struct {
	line  int
	value string
	shows DateOrder
}

func (h dateHint) String() string {
	return fmt.Sprintf("%s on line %d", quote(h.value), h.line)
}

// dateEvidence holds the first hint of each kind.
type dateEvidence map[DateOrder]dateHint

func (e dateEvidence) add(hint dateHint) {
	if _, seen := e[hint.shows]; !seen {
		e[hint.shows] = hint
	}
}

func (e dateEvidence) verdict() (order DateOrder, notes []string, err error) {
	day, dayFirst := e[DayFirst]
	month, monthFirst := e[MonthFirst]
	unclear, anyUnclear := e[eitherOrder]
	switch {
	case dayFirst && monthFirst:
		return "", nil, fmt.Errorf("the date %s has the day first, but %s the month; %s", day, month, dateOrderFix)
	case dayFirst:
		return DayFirst, []string{fmt.Sprintf("dates read with the day first, because of %s", day)}, nil
	case monthFirst:
		return MonthFirst, []string{fmt.Sprintf("dates read with the month first, because of %s", month)}, nil
	case anyUnclear:
		return "", nil, fmt.Errorf("the date %s can be read two ways; %s", unclear, dateOrderFix)
	default:
		return "", nil, nil
	}
}
