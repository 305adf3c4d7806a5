package importer

import (
	"context"
	"slices"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/bulk"
)

func commentKey(fileID string) bulk.Key { return bulk.KeyOf("comment", fileID) }

func commentBytes(c importfile.Comment) int {
	return rowBytes + len(c.ID) + len(c.PostID) + len(c.Author) + len(c.Text) + len(c.ReplyTo)
}

// importComments never stores a reply before the comment that it answers. If that comment is in a later
// batch, the reply waits for another pass over the file. After a pass that adds nothing, the replies that
// still wait are skipped.
func (r *run) importComments(ctx context.Context, from records[importfile.Comment]) error {
	for pass := from; ; {
		var waiting []int
		addedBefore := r.report.Added
		err := inBatches(ctx, r, pass, commentBytes, func(ctx context.Context, batch []importfile.Comment) error {
			lines, err := r.loadComments(ctx, batch)
			waiting = append(waiting, lines...)
			return err
		})
		if err != nil || len(waiting) == 0 {
			return err
		}
		slices.Sort(waiting)
		pass = onLines(from, waiting)
		if r.report.Added == addedBefore {
			return inBatches(ctx, r, pass, commentBytes, r.skipReplies)
		}
	}
}

func (r *run) skipReplies(_ context.Context, batch []importfile.Comment) error {
	for _, row := range batch {
		r.skips.add(row.Line, UnknownParent, quote(row.ReplyTo))
	}
	return nil
}

// onLines keeps the records that start on one of the sorted lines.
func onLines(from records[importfile.Comment], lines []int) records[importfile.Comment] {
	return func(yield func(importfile.Comment, error) bool) {
		for row, err := range from {
			_, wanted := slices.BinarySearch(lines, row.Line)
			failed := err != nil && skipOf(err) == nil
			keep := wanted && err == nil || failed
			if keep && !yield(row, err) {
				return
			}
		}
	}
}

// commentDraft is a row that has passed every rule but those about other comments.
type commentDraft struct {
	interaction.ImportedComment
	row *importfile.Comment
}

func (d *commentDraft) moment() moment { return momentOf(d.row.CreatedAt, d.Post.Slot()) }

// loadComments returns the lines of the replies that have to wait.
func (r *run) loadComments(ctx context.Context, batch []importfile.Comment) (waiting []int, err error) {
	drafts, err := r.draftComments(ctx, batch)
	if err != nil {
		return nil, err
	}
	threads, err := r.newThreads(ctx, drafts)
	if err != nil {
		return nil, err
	}
	for _, draft := range drafts {
		if err := threads.offer(ctx, draft); err != nil {
			return nil, err
		}
	}
	if err := r.interactions.ImportComments(ctx, threads.fresh); err != nil {
		return nil, err
	}
	r.report.Added += len(threads.fresh)
	return threads.waitingLines(), nil
}

func (r *run) draftComments(ctx context.Context, batch []importfile.Comment) (drafts []*commentDraft, err error) {
	if err := r.people.find(ctx, slice.Map(batch, func(c importfile.Comment) string { return c.Author })); err != nil {
		return nil, err
	}
	keys := slice.Map(batch, func(c importfile.Comment) bulk.Key { return postKey(c.PostID) })
	posts, err := bulk.Find(ctx, r.shards, keys)
	if err != nil {
		return nil, err
	}
	for n := range batch {
		if draft := r.draftComment(&batch[n], posts[keys[n]]); draft != nil {
			drafts = append(drafts, draft)
		}
	}
	return drafts, nil
}

// draftComment returns nil for a row that it has skipped.
func (r *run) draftComment(row *importfile.Comment, postID id.ID) *commentDraft {
	draft := &commentDraft{row: row, ImportedComment: interaction.ImportedComment{
		Key: commentKey(row.ID), Comment: model.Comment{Post: postID, Author: r.people.ids[row.Author], Content: model.Content{Text: row.Text}},
	}}
	switch err := draft.Check(); {
	case err != nil:
		r.skips.add(row.Line, BadValue, err.Error())
	case postID == 0:
		r.skips.add(row.Line, UnknownPost, quote(row.PostID))
	default:
		admitted := r.admitDate(row.Line, row.CreatedAt) && r.admitUser(row.Line, row.Author)
		if admitted {
			return draft
		}
	}
	return nil
}
