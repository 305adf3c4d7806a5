package importer

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/bulk"
)

func postKey(fileID string) bulk.Key { return bulk.KeyOf("post", fileID) }

func (r *run) importPosts(ctx context.Context, from records[importfile.Post]) error {
	return inBatches(ctx, r, from, func(p importfile.Post) int {
		return rowBytes + len(p.ID) + len(p.Author) + len(p.Text) + len(p.Audience)
	}, r.loadPosts)
}

// postDraft is a row that has passed every rule, and has no id yet.
type postDraft struct {
	post.Imported
	row *importfile.Post
}

func (d *postDraft) moment() moment { return momentOf(d.row.CreatedAt, d.Author.Slot()) }

func (r *run) loadPosts(ctx context.Context, batch []importfile.Post) error {
	if err := r.people.find(ctx, slice.Map(batch, func(p importfile.Post) string { return p.Author })); err != nil {
		return err
	}
	var drafts []*postDraft
	for n := range batch {
		if draft := r.draftPost(&batch[n]); draft != nil {
			drafts = append(drafts, draft)
		}
	}
	drafts, err := r.newPosts(ctx, drafts)
	if err != nil {
		return err
	}
	ids, err := newBackdater(ctx, r.shards, slice.Map(drafts, (*postDraft).moment))
	if err != nil {
		return err
	}
	for _, draft := range drafts {
		if draft.ID, err = ids.take(ctx, draft.moment()); err != nil {
			return err
		}
	}
	if err := r.posts.Import(ctx, slice.Map(drafts, func(d *postDraft) *post.Imported { return &d.Imported })); err != nil {
		return err
	}
	r.countPosts(drafts)
	return nil
}

// draftPost returns nil for a row that it has skipped.
func (r *run) draftPost(row *importfile.Post) *postDraft {
	draft := &postDraft{row: row, Imported: post.Imported{Key: postKey(row.ID), Post: model.Post{Author: r.people.ids[row.Author], Content: model.Content{Text: row.Text}}}}
	if err := cmp.Or(draft.SetAudience(row.Audience), draft.Check()); err != nil {
		r.skips.add(row.Line, BadValue, err.Error())
		return nil
	}
	if !r.admitDate(row.Line, row.CreatedAt) || !r.admitUser(row.Line, row.Author) {
		return nil
	}
	return draft
}

// newPosts drops the drafts whose ids an earlier row or run has used.
func (r *run) newPosts(ctx context.Context, drafts []*postDraft) (fresh []*postDraft, err error) {
	known, err := imported(ctx, r, slice.Map(drafts, func(d *postDraft) bulk.Key { return d.Key }), r.posts.Stored)
	if err != nil {
		return nil, err
	}
	for _, draft := range drafts {
		switch earlier, used := known[draft.Key]; {
		case !used:
			known[draft.Key], fresh = &draft.Post, append(fresh, draft)
		case earlier == nil || draft.Repeats(earlier):
			r.report.Present++
		default:
			r.skips.add(draft.row.Line, DuplicateID, quote(draft.row.ID))
		}
	}
	return fresh, nil
}

func (r *run) countPosts(added []*postDraft) {
	r.report.Added += len(added)
	for _, draft := range added {
		if draft.row.Audience == "" {
			r.report.Defaulted++
		} else if model.Audience(draft.row.Audience) != draft.Audience {
			r.report.Narrowed++
		}
	}
}

// admitDate reports whether a row's date can be imported. If not, it records the row as skipped.
func (r *run) admitDate(line int, date time.Time) bool {
	switch {
	case date.Before(id.Earliest()):
		r.skips.add(line, BadDate, date.Format(time.RFC3339)+" is before "+id.Earliest().Format("2006"))
	case date.After(r.shards.Now()):
		r.skips.add(line, BadDate, date.Format(time.RFC3339)+" is in the future")
	default:
		return true
	}
	return false
}

// admitUser reports whether the handle has an account. If not, it records the row as skipped.
func (r *run) admitUser(line int, handle string) bool {
	if r.people.ids[handle] == 0 {
		r.skips.add(line, UnknownUser, quote(handle))
		return false
	}
	return true
}

// imported returns the rows that are stored under any of the keys. A key whose row has been deleted maps to
// nil.
func imported[Row any](ctx context.Context, r *run, keys []bulk.Key, read func(context.Context, []id.ID) (map[id.ID]*Row, error)) (map[bulk.Key]*Row, error) {
	ids, err := bulk.Find(ctx, r.shards, keys)
	if err != nil {
		return nil, err
	}
	stored := make(map[id.ID]*Row, len(ids))
	for chunk := range slices.Chunk(slices.Sorted(maps.Values(ids)), bulk.MaxRows) {
		rows, err := read(ctx, chunk)
		if err != nil {
			return nil, err
		}
		maps.Copy(stored, rows)
	}
	known := make(map[bulk.Key]*Row, len(keys))
	for key, found := range ids {
		known[key] = stored[found]
	}
	return known, nil
}
