package importer

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
)

// shownPerReason is how many rows of each reason are listed on Job.Out.
const shownPerReason = 20

type skip struct {
	line   int
	reason Reason
	detail string
}

func (s skip) String() string {
	if s.detail == "" {
		return fmt.Sprintf("line %d: %s", s.line, s.reason)
	}
	return fmt.Sprintf("line %d: %s: %s", s.line, s.reason, s.detail)
}

// quote shortens and escapes text from the file, so that it is safe to print on one line.
func quote(text string) string { return fmt.Sprintf("%.64q", text) }

// skipLog counts the rows that were skipped or lost a part, keeps the first few, and writes all to a file if
// the job names one.
type skipLog struct {
	batch, shown []skip
	counts       map[Reason]int
	file         *os.File
	all          *bufio.Writer
}

func newSkipLog(job Job) (log *skipLog, err error) {
	log = &skipLog{counts: map[Reason]int{}}
	if job.SkippedPath == "" {
		return log, nil
	}
	if sameFile(job.Path, job.SkippedPath) {
		return nil, errors.New("--skipped names the file being imported; give it another")
	}
	if log.file, err = os.OpenFile(job.SkippedPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		return nil, fmt.Errorf("cannot write the skipped rows: %w", err)
	}
	log.all = bufio.NewWriter(log.file)
	return log, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}

// add records a skipped row. The caller must pass any text from the file through quote.
func (l *skipLog) add(line int, reason Reason, detail string) {
	l.batch = append(l.batch, skip{line, reason, detail})
}

// flush ends a batch. It sorts the skipped rows by line, because different steps found them.
func (l *skipLog) flush() {
	slices.SortStableFunc(l.batch, func(a, b skip) int { return cmp.Compare(a.line, b.line) })
	for _, s := range l.batch {
		l.counts[s.reason]++
		if l.counts[s.reason] <= shownPerReason {
			l.shown = append(l.shown, s)
		}
		if l.all != nil {
			_, _ = fmt.Fprintln(l.all, s) // The writer keeps its error for close.
		}
	}
	l.batch = l.batch[:0]
}

// totals returns the counts of whole rows, and of parts.
func (l *skipLog) totals() (skipped, partial map[Reason]int) {
	skipped, partial = map[Reason]int{}, map[Reason]int{}
	for reason, count := range l.counts {
		if reason.isPartial() {
			partial[reason] = count
		} else {
			skipped[reason] = count
		}
	}
	return skipped, partial
}

func (l *skipLog) close() error {
	if l.file == nil {
		return nil
	}
	if err := errors.Join(l.all.Flush(), l.file.Close()); err != nil {
		return fmt.Errorf("cannot write the skipped rows: %w", err)
	}
	return nil
}

func (l *skipLog) print(out io.Writer) {
	for _, s := range l.shown {
		_, _ = fmt.Fprintln(out, s)
	}
	where := "--skipped FILE lists them all"
	if l.file != nil {
		where = "all are in " + l.file.Name()
	}
	for _, reason := range slices.Sorted(maps.Keys(l.counts)) {
		if more := l.counts[reason] - shownPerReason; more > 0 {
			printf(out, "and %d more: %s (%s)\n", more, reason, where)
		}
	}
}
