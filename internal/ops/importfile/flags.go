package importfile

import (
	"fmt"
	"strings"
	"time"
)

// A flag is a column that restricts its row when it is set, such as deleted. Each has an opposite, such as
// not_deleted, to which a column like "active" can be mapped.
const opposite = "not_"

// flag returns a flag's column and its opposite. Each name is also read as is_NAME and NAME_at.
func flag(name string, otherNames ...string) columns {
	var spellings []string
	for _, n := range append(otherNames, name) {
		spellings = append(spellings, "is_"+n, n+"_at")
	}
	return columns{guarded(name, append(spellings, otherNames...)...), guarded(opposite + name)}
}

// flag reports whether any of the flag's columns restricts the row. A value that it does not know may do so,
// and makes the row unreadable.
func (r *row) flag(name string) (set bool) {
	for i := range r.columns {
		if !r.columns[i].guarded {
			continue
		}
		column, inverted := strings.CutPrefix(r.columns[i].name, opposite)
		if column != name {
			continue
		}
		value := strings.ToLower(trim(r.cells[i]))
		restricts, known := stateWord(value)
		if !known {
			restricts, known = truth(value)
			restricts = restricts != inverted || isFuture(value)
		}
		if !known {
			r.fail(fmt.Sprintf("%s %s is neither true, false nor a date", r.columns[i].name, quote(trim(r.cells[i]))))
		}
		set = set || restricts || !known
	}
	return set
}

// truth reads a boolean. A date is true, as in deleted_at, unless it is one that programs write for none.
func truth(value string) (yes, known bool) {
	switch value {
	case "true", "t", "yes", "y", "on", "x", "1", "1.0", "-1":
		return true, true
	case "false", "f", "no", "n", "off", "0", "0.0", "", "null", `\n`, "none", "nil", "nan", "nat", "na", "n/a", "-":
		return false, true
	}
	if strings.HasPrefix(value, "0000-00-00") {
		return false, true
	}
	date, _, err := parseTime(strings.ToUpper(value), "")
	return date.Year() > 1970, err == nil
}

// isFuture reports whether a value is a date that has yet to come, such as the published_at of a scheduled post.
func isFuture(value string) bool {
	date, _, err := parseTime(strings.ToUpper(value), "")
	return err == nil && date.After(time.Now())
}

// stateWord reads a value of a column such as status, and reports whether it restricts its row.
func stateWord(value string) (restricts, known bool) {
	switch value {
	case "public", "publish", "published", "active", "visible", "approved", "accepted", "enabled", "live", "normal", "ok":
		return false, true
	case "private", "protected", "draft", "hidden", "unlisted", "unpublished", "scheduled", "pending", "archived", "spam", "rejected",
		"deleted", "removed", "trash", "trashed", "banned", "suspended", "blocked", "disabled", "deactivated", "inactive":
		return true, true
	}
	return false, false
}

// followStatus reads a value of a follow's status column.
func followStatus(value string) (pending, ended, known bool) {
	switch strings.ToLower(value) {
	case "", "accepted", "approved", "active", "confirmed", "following", "follow", "followed", "friend", "friends", "mutual":
		return false, false, true
	case "pending", "requested", "request", "waiting", "invited":
		return true, false, true
	case "rejected", "declined", "denied", "ignored", "canceled", "cancelled", "blocked", "unfollowed", "removed", "deleted", "inactive":
		return false, true, true
	}
	return false, false, false
}
