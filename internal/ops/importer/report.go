package importer

import (
	"io"
	"maps"
	"slices"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Report is what an import did. Under Job.Mutual each row stands for two follows.
type Report struct {
	Rows         int
	AccountsMade int
	// Added counts the new follows, posts, likes or comments, or the existing
	// accounts that a users file filled in.
	Added int
	// Present counts what was there already.
	Present int
	// Defaulted counts the added posts that named no audience and are PUBLIC, and
	// Narrowed those whose audience needs a list and are ONLY_ME.
	Defaulted, Narrowed int
	Skipped             map[Reason]int
}

func (r *Report) count(added bool) {
	if added {
		r.Added++
	} else {
		r.Present++
	}
}

func (r *Report) print(out io.Writer, kind Kind) {
	line := func(count int, what string) { printf(out, "%11d  %s\n", count, what) }
	line(r.Rows, "rows read")
	if kind == Follows || kind == Users {
		line(r.AccountsMade, "accounts made")
	}
	if kind == Users {
		line(r.Added, "existing accounts filled in")
	} else {
		line(r.Added, string(kind)+" added")
	}
	if r.Defaulted > 0 {
		line(r.Defaulted, "of them PUBLIC, since they name no audience")
	}
	if r.Narrowed > 0 {
		line(r.Narrowed, "of them ONLY_ME, since a file has no list for SELECTED_FRIENDS or FRIENDS_EXCEPT")
	}
	line(r.Present, "already there")
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		line(r.Skipped[reason], "skipped: "+string(reason))
	}
}

// printf prints numbers with thousands separators. It ignores write errors, so that a closed pipe does not
// stop an import.
func printf(out io.Writer, format string, args ...any) {
	_, _ = message.NewPrinter(language.English).Fprintf(out, format, args...)
}
