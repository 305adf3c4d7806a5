package importer

import (
	"cmp"
	"context"
	"errors"
	"iter"

	"github.com/kith/kith/internal/ops/importfile"
)

// batchBytes bounds an import's memory. A batch is spread over 256 slots with a commit
// for each, so it has to be large for the commits to be few.
const batchBytes = 64 << 20

// These estimate the memory that a row needs during an import, besides its text.
const (
	rowBytes  = 768
	likeBytes = 240
)

// records is the sequence that importfile.File.Records returns. It may be ranged over more than once.
type records[T any] = iter.Seq2[T, error]

// inBatches hands the records to load a batch at a time, and reports the rows that
// could not be read. size says how much memory a record will take.
func inBatches[T any](ctx context.Context, r *run, from records[T], size func(T) int, load func(context.Context, []T) error) error {
	var batch []T
	var rows, bytes int
	flush := func() error {
		if err := cmp.Or(load(ctx, batch), ctx.Err()); err != nil {
			return err
		}
		r.skips.flush()
		r.report.Rows = r.progress.advance(rows)
		batch, rows, bytes = batch[:0], 0, 0
		return nil
	}
	for record, err := range from {
		if bad := skipOf(err); bad != nil {
			r.skips.add(bad.Line, Unreadable, bad.Reason)
			bytes += rowBytes
		} else if err != nil {
			return err
		} else {
			batch, bytes = append(batch, record), bytes+size(record)
		}
		rows++
		if bytes >= batchBytes {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}

// only keeps the records that can be read and are wanted. It is for a later pass, after the first has reported
// the bad rows.
func only[T any](from records[T], wanted func(T) bool) records[T] {
	return func(yield func(T, error) bool) {
		for row, err := range from {
			keep := err == nil && wanted(row) || err != nil && skipOf(err) == nil
			if keep && !yield(row, err) {
				return
			}
		}
	}
}

// skipOf returns nil unless the error stands for one bad row.
func skipOf(err error) *importfile.Skip {
	bad, _ := errors.AsType[*importfile.Skip](err)
	return bad
}
