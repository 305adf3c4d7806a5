package importer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/bulk"
)

// This file has what several kinds of row have in common.

var errEmpty = errors.New("the row has no text, file or custom data")

func contentBytes(c importfile.Content) int {
	return len(c.Text) + 2*len(c.Custom) + len(c.Media)*fileBytes
}

// parseCustom checks a row's custom data, which may be empty.
func (r *run) parseCustom(holder custom.Holder, text string) (custom.Data, error) {
	if text == "" {
		return "", nil
	}
	data, err := r.Types.Parse(holder, "custom", text)
	if err != nil {
		return "", err // Parse may return the data that does not fit.
	}
	return data, nil
}

// parseContent returns what a row says, without its files.
func (r *run) parseContent(holder custom.Holder, row importfile.Content) (content model.Content, err error) {
	content.Text = row.Text
	content.Custom, err = r.parseCustom(holder, row.Custom)
	if err == nil && content.IsEmpty() && len(row.Media) == 0 {
		err = errEmpty
	}
	return content, err
}

// dateFlaw says why no id can hold the date, or returns "".
func (r *run) dateFlaw(date time.Time) string {
	switch {
	case date.Before(id.Earliest()):
		return date.Format(time.RFC3339) + " is before " + id.Earliest().Format("2006")
	case date.After(r.Shards.Now()):
		return date.Format(time.RFC3339) + " is in the future"
	}
	return ""
}

// admitDate reports whether a row's date can be imported. If not, it records the row as skipped.
func (r *run) admitDate(line int, date time.Time) bool {
	flaw := r.dateFlaw(date)
	if flaw != "" {
		r.skips.add(line, BadDate, flaw)
	}
	return flaw == ""
}

// admitUser reports whether the name has an account. If not, it records the row as skipped.
func (r *run) admitUser(line int, name string) bool {
	if r.people.ids[name] == 0 {
		r.people.noteStranger(name)
		r.skips.add(line, UnknownUser, quote(name))
		return false
	}
	return true
}

// storedRows returns the row that is stored for each key. A key whose row has been erased maps to nil.
func storedRows[Row any](ctx context.Context, ids map[bulk.Key]id.ID, read func(context.Context, []id.ID) (map[id.ID]*Row, error)) (map[bulk.Key]*Row, error) {
	stored := make(map[id.ID]*Row, len(ids))
	for chunk := range slices.Chunk(slices.Sorted(maps.Values(ids)), bulk.MaxRows) {
		rows, err := read(ctx, chunk)
		if err != nil {
			return nil, err
		}
		maps.Copy(stored, rows)
	}
	known := make(map[bulk.Key]*Row, len(ids))
	for key, found := range ids {
		known[key] = stored[found]
	}
	return known, nil
}

// rehearsal holds the posts or comments as a dry run would have left them. It stays empty in a real run.
type rehearsal[Row any] map[bulk.Key]*Row

// overlay adds to the stored rows what the earlier batches would have stored under the keys.
func (rehearsed rehearsal[Row]) overlay(stored map[bulk.Key]*Row, keys []bulk.Key) {
	for _, key := range keys {
		if row := rehearsed[key]; row != nil {
			stored[key] = row
		}
	}
}
