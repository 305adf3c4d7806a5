package importfile

import (
	"fmt"
	"slices"
)

// Relation says that From follows, blocks or mutes To.
type Relation struct {
	Line     int
	From, To string
	// Pending is set for a follow that has been asked for and not accepted.
	Pending bool
	// Deleted is set if the relation has ended, or was refused.
	Deleted bool
}

// verb names one kind of relation and its two sides.
type verb struct{ does, from, to string }

// OpenFollows checks a list of pairs of users, the follower first unless a header says otherwise.
func OpenFollows(path string, options Options) (*File[Relation], error) {
	return openPairs(path, options, verb{"follows", "follower", "followee"}, append(flag("pending"), guarded("status", "state")))
}

// OpenBlocks is OpenFollows for blocks.
func OpenBlocks(path string, options Options) (*File[Relation], error) {
	return openPairs(path, options, verb{"blocks", "blocker", "blocked"}, nil)
}

// OpenMutes is OpenFollows for mutes.
func OpenMutes(path string, options Options) (*File[Relation], error) {
	return openPairs(path, options, verb{"mutes", "muter", "muted"}, nil)
}

func openPairs(path string, options Options, v verb, more columns) (*File[Relation], error) {
	m, err := newMatcher(slices.Concat(columns{required(v.from), required(v.to)}, more, flag("deleted")), options)
	if err != nil {
		return nil, err
	}
	m.expected = v.to
	build := func(r *row) Relation {
		pending, ended := r.status()
		return Relation{Line: r.line, From: r.user(v.from), To: r.user(v.to), Pending: r.flag("pending") || pending, Deleted: r.flag("deleted") || ended}
	}
	return open(path, options, m, build, func(head []line) (layout, error) { return detectPairs(head, options, v, m) })
}

func (r *row) status() (pending, ended bool) {
	for i := range r.columns {
		if r.columns[i].name != "status" || isNull(r.cells[i]) {
			continue
		}
		waits, over, known := followStatus(trim(r.cells[i]))
		if !known {
			r.fail(fmt.Sprintf("status %s is not one such as accepted, pending or rejected (--map can read the column as pending or %spending, or ignore it)",
				quote(trim(r.cells[i])), opposite))
		}
		pending, ended = pending || waits, ended || over
	}
	return pending, ended
}
