package importfile

import (
	"cmp"
	"errors"
	"regexp"
	"strings"
	"time"
)

// clock matches a time of day with its zone, in lower case, wherever it stands
// in a date. A zone's name counts only beside an offset: CST and IST each name
// several zones.
var clock = regexp.MustCompile(`(?:^|[ t_])(\d\d?:\d\d)(:\d\d(?:[.,]\d+)?)?` + // 9:30:15.25
	`(?: ?([ap])\.?m\b\.?)?` + // pm
	`(?: ?(?:z|utc|gmt)\b)?` +
	`(?: ?([+-])(\d\d??):?(\d\d)?\b(?: [a-z]{3,5}$| \(.*\)$|\[.*\]$)?)?` + // +01:00 (cet)
	`( [a-z]{1,4}t\b)?`) // est

// cutClock takes the time of day out of value. It returns the date that is
// left, and the time since that date's midnight in UTC.
func cutClock(value string) (date string, sinceMidnight time.Duration, err error) {
	m := clock.FindStringSubmatch(value)
	if m == nil {
		return value, 0, nil
	}
	minutes, seconds, half, sign, offsetHours, offsetMinutes, word := m[1], m[2], m[3], m[4], m[5], m[6], m[7]
	if _, isDate := parseAny(word, " Jan", " Mon"); word != "" && !isDate {
		return "", 0, errors.New("names its time zone; write an offset such as -05:00 instead")
	}
	layout, text := "15:04:05", minutes+cmp.Or(seconds, ":00")
	if half != "" {
		layout, text = "3:04:05pm", text+half+"m"
	}
	t, ok := parseAny(text, layout)
	offset, err := time.ParseDuration(sign + cmp.Or(offsetHours, "0") + "h" + cmp.Or(offsetMinutes, "0") + "m")
	if !ok || err != nil || offset.Abs() > 14*time.Hour {
		return "", 0, errNotDate
	}
	midnight := time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
	return strings.TrimSpace(strings.Replace(value, m[0], " "+word, 1)), t.Sub(midnight) - offset, nil
}
