package importfile

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

var (
	errNotDate = errors.New("is not a date such as 2024-12-25T09:30:00Z")
	errOrder   = errors.New("does not fit the file's order of day and month")

	// ordinal matches "25th".
	ordinal = regexp.MustCompile(`(\d)(?:st|nd|rd|th)\b`)
	// shortYearWithDashes matches 24-01-02, whose year could be at either end.
	shortYearWithDashes = regexp.MustCompile(`^\d\d?-\d\d?-\d\d$`)
)

// parseTime reads an instant in any usual spelling, in UTC unless it gives an
// offset. It also returns what the value shows about the order of day and
// month. Without an order, a date that reads both ways is read day first.
func parseTime(value string, order DateOrder) (t time.Time, shows DateOrder, err error) {
	if t, err := time.Parse(time.RFC3339, value); err == nil {
		return t.UTC(), "", nil
	}
	if t, ok := parseCompact(value); ok {
		return t, "", nil
	}
	date, sinceMidnight, err := cutClock(strings.ToLower(strings.Join(strings.Fields(value), " ")))
	if err != nil {
		return time.Time{}, "", err
	}
	day, shows, err := parseDay(date, order)
	return day.Add(sinceMidnight), shows, err
}

func parseDay(date string, order DateOrder) (time.Time, DateOrder, error) {
	if shortYearWithDashes.MatchString(date) {
		return time.Time{}, "", errors.New("needs a year of four digits")
	}
	words := dateWords(date)
	if t, ok := parseAny(words, "2006 1 2", "2 Jan 2006", "Jan 2 2006", "2006 Jan 2", "2 Jan 06", "Jan 2 06"); ok {
		return t, "", nil
	}
	byDay, dayFits := parseAny(words, "2 1 2006", "2 1 06")
	byMonth, monthFits := parseAny(words, "1 2 2006", "1 2 06")
	switch {
	case dayFits && monthFits && byDay.Equal(byMonth):
		return byDay, "", nil
	case dayFits && monthFits && order == MonthFirst:
		return byMonth, eitherOrder, nil
	case dayFits && monthFits:
		return byDay, eitherOrder, nil
	case dayFits && order != MonthFirst:
		return byDay, DayFirst, nil
	case monthFits && order != DayFirst:
		return byMonth, MonthFirst, nil
	case dayFits || monthFits:
		return time.Time{}, "", errOrder
	default:
		return time.Time{}, "", errNotDate
	}
}

// dateWords reduces "wednesday, december 25th, 2024" to "dec 25 2024".
func dateWords(date string) string {
	words := strings.FieldsFunc(ordinal.ReplaceAllString(date, "$1"), func(r rune) bool {
		return unicode.IsSpace(r) || strings.ContainsRune("-/.,年月日", r)
	})
	words = slices.DeleteFunc(words, func(word string) bool {
		_, weekday := parseAny(word, "Mon", "Monday")
		return weekday || word == "at" || word == "of"
	})
	for i, word := range words {
		if _, month := parseAny(word, "January"); month || word == "sept" {
			words[i] = word[:3]
		}
	}
	return strings.Join(words, " ")
}

func parseAny(value string, layouts ...string) (time.Time, bool) {
	for _, layout := range layouts {
		if t, err := time.Parse(layout, value); err == nil {
			return t.UTC(), true
		}
	}
	return time.Time{}, false
}

// parseCompact reads ISO 8601 without its punctuation, and Unix time. Where
// digits could be either, only one reading falls in a likely year.
func parseCompact(value string) (time.Time, bool) {
	t, ok := parseAny(value, "20060102", "200601021504", "20060102150405", "20060102T150405", "20060102T150405Z0700")
	if ok && t.Year() >= 1970 && t.Year() < 2100 {
		return t, true
	}
	return parseUnix(value)
}

// parseUnix tells the unit by the number of digits, which works from 1973 on.
// A shorter number, such as a spreadsheet's count of days, is no date.
func parseUnix(value string) (time.Time, bool) {
	whole, fraction, _ := strings.Cut(value, ".")
	if !isDigits(whole + fraction) {
		return time.Time{}, false
	}
	var unit string
	switch len(whole) {
	case 9, 10:
		unit = "s"
	case 12, 13:
		unit = "ms"
	case 15, 16:
		unit = "us"
	case 18, 19:
		unit = "ns"
	default:
		return time.Time{}, false
	}
	since, err := time.ParseDuration(value + unit)
	return time.Unix(0, 0).Add(since).UTC(), err == nil
}
