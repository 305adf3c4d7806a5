package importer

import (
	"context"

	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
)

// threads gives a batch's new comments their ids, in the file's order except that
// a reply follows the comment that it answers.
type threads struct {
	run   *run
	ids   *backdater
	known map[bulk.Key]*model.Comment
	// waiting holds replies by the key of the parent comment that they wait for.
	waiting map[bulk.Key][]*commentDraft
	fresh   []*interaction.ImportedComment
}

func (r *run) newThreads(ctx context.Context, drafts []*commentDraft) (t *threads, err error) {
	var keys []bulk.Key
	for _, draft := range drafts {
		keys = append(keys, draft.Key)
		if draft.row.ReplyTo != "" {
			keys = append(keys, commentKey(draft.row.ReplyTo))
		}
	}
	t = &threads{run: r, waiting: map[bulk.Key][]*commentDraft{}}
	if t.known, err = imported(ctx, r, keys, r.interactions.StoredComments); err != nil {
		return nil, err
	}
	t.ids, err = newBackdater(ctx, r.shards, slice.Map(drafts, (*commentDraft).moment))
	return t, err
}

// offer gives a new comment its id, unless it has to wait for its parent. It then does the same for the
// replies that waited for this comment.
func (t *threads) offer(ctx context.Context, first *commentDraft) (err error) {
	for queue := []*commentDraft{first}; len(queue) > 0; queue = queue[1:] {
		draft := queue[0]
		if !t.isNew(draft) || !t.link(draft) {
			continue
		}
		if draft.ID, err = t.ids.take(ctx, draft.moment()); err != nil {
			return err
		}
		t.known[draft.Key], t.fresh = &draft.Comment, append(t.fresh, &draft.ImportedComment)
		queue = append(queue, t.waiting[draft.Key]...)
		delete(t.waiting, draft.Key)
	}
	return nil
}

// isNew reports whether the draft's key is unused. If not, it counts the row as present or skips it as a
// duplicate.
func (t *threads) isNew(draft *commentDraft) bool {
	earlier, used := t.known[draft.Key]
	if earlier != nil && !draft.Repeats(earlier) {
		t.run.skips.add(draft.row.Line, DuplicateID, quote(draft.row.ID))
	} else if used {
		t.run.report.Present++
	}
	return !used
}

// link points a reply at its parent, and reports whether the draft can be stored now.
func (t *threads) link(draft *commentDraft) bool {
	if draft.row.ReplyTo == "" {
		return true
	}
	key := commentKey(draft.row.ReplyTo)
	switch parent := t.known[key]; {
	case parent == nil:
		t.waiting[key] = append(t.waiting[key], draft)
	case parent.Post != draft.Post:
		t.run.skips.add(draft.row.Line, ForeignParent, quote(draft.row.ReplyTo))
	default:
		draft.ReplyTo, draft.Answered = parent.ID, parent.Author
	}
	return draft.ReplyTo != 0
}

func (t *threads) waitingLines() (lines []int) {
	for _, replies := range t.waiting {
		for _, reply := range replies {
			lines = append(lines, reply.row.Line)
		}
	}
	return lines
}
