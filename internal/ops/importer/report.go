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
	Rows int
	// DeletedUsers are those of AccountsMade that only keep the place of a deleted user.
	AccountsMade, DeletedUsers int
	// Added counts the new rows of the file's kind, or the existing accounts that a users file
	// filled in. Requests counts the new follow requests.
	Added, Requests int
	// These count added posts: Defaulted those that named no audience and are PUBLIC, Narrowed those whose
	// audience needs a list and are ONLY_ME, and Private those that the file marks so.
	Defaulted, Narrowed, Private int
	// These count what existed: Completed the posts or comments that were filled in, Restricted the accounts
	// made private, posts or communities narrowed, comments deleted or members banned, and Suspended the accounts suspended.
	Completed, Restricted, Suspended int
	// Present counts what was there already, and is unchanged.
	Present int
	Files   int
	// Skipped counts whole rows, and Partial the parts that imported rows have lost.
	Skipped, Partial map[Reason]int
}

func (r *Report) usedAnyRow() bool {
	return r.AccountsMade+r.Added+r.Requests+r.Completed+r.Restricted+r.Suspended+r.Present > 0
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
	lineIfAny := func(count int, what string) {
		if count > 0 {
			line(count, what)
		}
	}
	line(r.Rows, "rows read")
	if kind == Users || kind == Follows || r.AccountsMade > 0 {
		line(r.AccountsMade, "accounts made")
	}
	lineIfAny(r.DeletedUsers, "of them suspended and without a profile, since the file marks them as deleted")
	if kind == Users {
		line(r.Added, "existing accounts filled in")
	} else {
		line(r.Added, string(kind)+" added")
	}
	lineIfAny(r.Defaulted, "of them PUBLIC, since they name no audience")
	lineIfAny(r.Narrowed, "of them ONLY_ME, since a file has no list for SELECTED_FRIENDS or FRIENDS_EXCEPT")
	lineIfAny(r.Private, "of them ONLY_ME, since the file marks them as private")
	lineIfAny(r.Requests, "follow requests added")
	lineIfAny(r.Completed, "existing "+string(kind)+" filled in")
	lineIfAny(r.Restricted, map[Kind]string{
		Users: "existing accounts made private", Posts: "existing posts given a narrower audience", Comments: "existing comments deleted",
		Communities: "existing communities given a narrower access", Memberships: "existing memberships turned into bans",
	}[kind])
	lineIfAny(r.Suspended, "existing accounts suspended")
	lineIfAny(r.Files, "files stored")
	line(r.Present, "already there")
	for _, reason := range slices.Sorted(maps.Keys(r.Partial)) {
		line(r.Partial[reason], "imported in part: "+string(reason))
	}
	for _, reason := range slices.Sorted(maps.Keys(r.Skipped)) {
		line(r.Skipped[reason], "skipped: "+string(reason))
	}
}

// printf prints numbers with thousands separators. It ignores write errors, so that a closed pipe does not
// stop an import.
func printf(out io.Writer, format string, args ...any) {
	_, _ = message.NewPrinter(language.English).Fprintf(out, format, args...)
}
