package importer

import (
	"cmp"
	"context"
	"slices"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/bulk"
)

func commentKey(fileID string) bulk.Key { return bulk.KeyOf("comment", fileID) }

func commentBytes(c importfile.Comment) int {
	return rowBytes + rowBytes/4 + len(c.ID) + len(c.PostID) + len(c.Author) + len(c.ReplyTo) + contentBytes(c.Content)
}

// importComments never stores a reply before the comment that it answers. If that comment is in a later
// batch, the reply waits for another pass over the file. After a pass that stores nothing, the replies that
// still wait are skipped.
func (r *run) importComments(ctx context.Context, from records[importfile.Comment]) error {
	rehearsed := rehearsal[model.Comment]{}
	for pass := from; ; {
		var waiting []int
		stored := 0
		err := inBatches(ctx, r, pass, commentBytes, func(ctx context.Context, batch []importfile.Comment) error {
			t, err := r.loadComments(ctx, batch, rehearsed)
			if err == nil {
				waiting, stored = append(waiting, t.waitingLines()...), stored+len(t.fresh)
			}
			return err
		})
		if err != nil || len(waiting) == 0 {
			return err
		}
		slices.Sort(waiting)
		pass = only(from, func(row importfile.Comment) bool {
			_, waits := slices.BinarySearch(waiting, row.Line)
			return waits
		})
		if stored == 0 {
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

// commentDraft is a row that has passed every rule but those about other comments.
type commentDraft struct {
	interaction.ImportedComment
	row *importfile.Comment
}

func (d *commentDraft) moment() bulk.Moment { return bulk.MomentOf(d.row.CreatedAt, d.Post.Slot()) }

func (r *run) loadComments(ctx context.Context, batch []importfile.Comment, rehearsed rehearsal[model.Comment]) (*threads, error) {
	drafts, err := r.draftComments(ctx, batch)
	if err != nil {
		return nil, err
	}
	t, err := r.newThreads(ctx, drafts, rehearsed)
	for n := 0; n < len(drafts) && err == nil; n++ {
		err = t.offer(ctx, drafts[n])
	}
	// A known comment is amended last, since its parent may be a new one further down.
	for n := 0; err == nil && n < len(t.repeated); n++ {
		err = t.amend(ctx, t.repeated[n])
	}
	if err != nil {
		return nil, err
	}
	return t, t.store(ctx)
}

func (r *run) draftComments(ctx context.Context, batch []importfile.Comment) (drafts []*commentDraft, err error) {
	if err := r.people.find(ctx, slice.Map(batch, func(c importfile.Comment) string { return c.Author })); err != nil {
		return nil, err
	}
	keys := slice.Map(batch, func(c importfile.Comment) bulk.Key { return post.ExternalKey(c.PostID) })
	posts, _, err := r.Posts.FindImported(ctx, keys)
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
	draft := &commentDraft{row: row}
	draft.Key, draft.Post, draft.Author, draft.Deleted = commentKey(row.ID), postID, r.people.ids[row.Author], row.Deleted
	var err error
	if !row.Deleted {
		draft.Content, err = r.parseContent(custom.Comment, row.Content)
	}
	switch err := cmp.Or(err, draft.Check()); {
	case err != nil:
		r.skips.add(row.Line, BadValue, err.Error())
	case postID == 0:
		r.skips.add(row.Line, UnknownPost, quote(row.PostID))
	case r.admitDate(row.Line, row.CreatedAt) && (row.Deleted || r.admitUser(row.Line, row.Author)):
		return draft
	}
	return nil
}
