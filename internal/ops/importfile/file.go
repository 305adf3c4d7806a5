// Package importfile reads the files that `kith import` takes. It knows file
// formats and nothing of the database: whether a handle is allowed or a post
// exists is for the importer to say.
//
// A file is read twice. Opening it decides its layout and reads it to the end,
// so a file that cannot be understood is refused, with the cause, before the
// caller has written anything. Records then streams it, and a single bad row
// costs only that row. Neither pass holds more than a bounded part of the file.
//
// A column that is not known, and whose name suggests that some rows are not for
// everyone, makes the file unusable until Options.Map says what it means.
//
// Files are UTF-8, or UTF-16 with a byte-order mark, and may be gzipped.
package importfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
)

// Options decide what a file leaves ambiguous. With the zero value, everything is detected from the file.
type Options struct {
	// Header applies to files of pairs; the others always name their columns.
	Header Header
	// DateOrder applies to dates such as 01/02/2024.
	DateOrder DateOrder
	// Map has entries such as "body=text", which read a file's column as one of Kith's, and such as
	// "status=ignore".
	Map []string
	// ByExternalID says that rows name users by their external ids, and not by their handles.
	ByExternalID bool
	// NoCommunity, if set, is the community id that a file of posts writes for none.
	NoCommunity string
	// HasMedia says that the files which rows name are at hand. Without it, those columns are not read.
	HasMedia bool
	// HasClosedCommunities refuses a file of posts with an unknown column that may name their community.
	HasClosedCommunities bool
}

// Skip is a row that could not be read. The rows after it are unaffected.
type Skip struct {
	Line   int
	Reason string
}

func (s *Skip) Error() string {
	return fmt.Sprintf("line %d: %s", s.Line, s.Reason)
}

// File is a file of records of type T that has been read through once and
// understood. It holds nothing open.
type File[T any] struct {
	// Rows is how many records and skips Records yields together.
	Rows int
	// Notes tell the user what was decided on their behalf.
	Notes []string

	path         string
	info         fs.FileInfo
	matcher      *matcher
	layout       layout
	order        DateOrder
	byExternalID bool
	build        func(*row) T
}

// layout is one way of arranging rows in lines of text.
type layout interface {
	// next returns the next row, or io.EOF. Any other error means that the whole file is unusable.
	next(*lines) (*row, error)
	// notes are complete once next has reached the end.
	notes() []string
}

// Records yields the file's records in order. An error that is a *Skip stands
// for one bad row, and more follow. Any other error is the last thing yielded,
// and means that the file changed or became unreadable after it was opened.
func (f *File[T]) Records() iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		var none T
		if err := f.checkUnchanged(); err != nil {
			yield(none, err)
			return
		}
		err := f.eachRow(func(r *row) bool {
			record := f.build(r)
			if r.flaw != "" {
				return yield(none, r.skip())
			}
			return yield(record, nil)
		})
		if err != nil {
			yield(none, fmt.Errorf("%s: %w", f.path, err))
		}
	}
}

func open[T any](path string, options Options, m *matcher, build func(*row) T, detect func([]line) (layout, error)) (*File[T], error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	f := &File[T]{path: path, info: info, matcher: m, order: options.DateOrder, byExternalID: options.ByExternalID, build: build}
	if err := f.understand(detect); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return f, nil
}

// understand is the first pass. It detects the layout and the date order, and checks every row.
func (f *File[T]) understand(detect func([]line) (layout, error)) error {
	if !f.info.Mode().IsRegular() {
		return errors.New("not a regular file; an import reads its file twice, so save a pipe's output first")
	}
	if f.order != "" && f.order != DayFirst && f.order != MonthFirst {
		return fmt.Errorf("the date order is %s or %s, not %q", DayFirst, MonthFirst, f.order)
	}
	head, err := readHead(f.path)
	if err != nil {
		return err
	}
	if f.layout, err = detect(head); err != nil {
		return err
	}
	s := survey{dates: dateEvidence{}}
	if err := f.eachRow(func(r *row) bool { f.build(r); s.add(r); return true }); err != nil {
		return err
	}
	if err := f.matcher.refusal(); err != nil {
		return err
	}
	if err := s.refusal(); err != nil {
		return f.matcher.withMediaAdvice(err)
	}
	f.Rows, f.Notes = s.rows, f.layout.notes()
	if f.order == "" {
		var notes []string
		f.order, notes, err = s.dates.verdict()
		f.Notes = append(f.Notes, notes...)
	}
	return err
}

func (f *File[T]) eachRow(visit func(*row) bool) error {
	return withLines(f.path, func(in *lines) error {
		for {
			r, err := f.layout.next(in)
			if errors.Is(err, io.EOF) {
				return nil
			}
			if err != nil {
				return err
			}
			r.order, r.byExternalID = f.order, f.byExternalID
			r.checkEncoding()
			if !visit(r) {
				return nil
			}
		}
	})
}

func (f *File[T]) checkUnchanged() error {
	info, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	if info.Size() != f.info.Size() || !info.ModTime().Equal(f.info.ModTime()) {
		return fmt.Errorf("%s changed after it was checked", f.path)
	}
	return nil
}
