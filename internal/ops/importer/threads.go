package importer

import (
	"context"
	"maps"

	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/feature/interaction"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/bulk"
)

// threads gives a batch's new comments their ids, in the file's order except that
// a reply follows the comment that it answers.
type threads struct {
	*run
	rehearsed rehearsal[model.Comment]
	ids       *bulk.Backdater
	known     map[bulk.Key]*model.Comment
	// waiting holds replies by the key of the parent comment that they wait for.
	waiting map[bulk.Key][]*commentDraft
	fresh   []*interaction.ImportedComment
	// repeated are the drafts of comments that are known already.
	repeated []*commentDraft
	amended  map[id.ID]*model.Comment
}

func (r *run) newThreads(ctx context.Context, drafts []*commentDraft, rehearsed rehearsal[model.Comment]) (*threads, error) {
	var keys []bulk.Key
	for _, draft := range drafts {
		keys = append(keys, draft.Key)
		if draft.row.ReplyTo != "" {
			keys = append(keys, commentKey(draft.row.ReplyTo))
		}
	}
	ids, err := bulk.Find(ctx, r.Shards, keys)
	if err != nil {
		return nil, err
	}
	t := &threads{run: r, rehearsed: rehearsed, waiting: map[bulk.Key][]*commentDraft{}, amended: map[id.ID]*model.Comment{}}
	if t.known, err = storedRows(ctx, ids, r.Interactions.StoredComments); err != nil {
		return nil, err
	}
	rehearsed.overlay(t.known, keys)
	t.ids, err = bulk.NewBackdater(ctx, r.Shards, slice.Map(drafts, (*commentDraft).moment))
	return t, err
}

// offer gives a new comment its id, unless it has to wait for its parent. It then does the same for the
// replies that waited for this comment.
func (t *threads) offer(ctx context.Context, first *commentDraft) error {
	for queue := []*commentDraft{first}; len(queue) > 0; queue = queue[1:] {
		draft := queue[0]
		if !t.isNew(draft) || !t.link(draft) {
			continue
		}
		attached, err := t.attach(ctx, draft, BadFile)
		if err != nil {
			return err
		} else if !attached {
			continue
		}
		if draft.ID, err = t.ids.Take(ctx, draft.moment()); err != nil {
			return err
		}
		if draft.Deleted {
			t.skips.add(draft.row.Line, Deleted, quote(draft.row.ID))
		}
		t.known[draft.Key], t.fresh = &draft.Comment, append(t.fresh, &draft.ImportedComment)
		queue = append(queue, t.waiting[draft.Key]...)
		delete(t.waiting, draft.Key)
	}
	return nil
}

// isNew reports whether the draft's key is unused. If not, it notes the row as repeated or skips it as a
// duplicate.
func (t *threads) isNew(draft *commentDraft) bool {
	switch earlier, used := t.known[draft.Key]; {
	case !used:
		return t.admitUser(draft.row.Line, draft.row.Author) // A row without an author can only delete a known comment.
	case earlier == nil:
		t.report.Present++
	case draft.Repeats(earlier):
		t.repeated = append(t.repeated, draft)
	default:
		t.skips.add(draft.row.Line, DuplicateID, quote(draft.row.ID))
	}
	return false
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
		t.skips.add(draft.row.Line, ForeignParent, quote(draft.row.ReplyTo))
	default:
		draft.ReplyTo, draft.Answered = parent.ID, parent.Author
	}
	return draft.ReplyTo != 0
}

// attach stores the draft's files, if it has any. If they are unusable, it reports the row under the reason and
// returns false.
func (t *threads) attach(ctx context.Context, draft *commentDraft, reason Reason) (bool, error) {
	if len(draft.row.Media) == 0 || draft.Deleted {
		return true, nil
	}
	files := &attachment{owner: draft.Author, named: draft.row.Media}
	if err := t.storeFiles(ctx, files); err != nil {
		return false, err
	}
	if files.flaw != "" {
		t.skips.add(draft.row.Line, reason, files.flaw)
	}
	draft.Media = files.stored
	return files.flaw == "", nil
}

// amend deletes a known comment if its row says so, and otherwise gives it what it lacks and the row has.
func (t *threads) amend(ctx context.Context, draft *commentDraft) error {
	earlier := t.known[draft.Key]
	switch {
	case draft.Deleted && earlier.Deleted:
		t.skips.add(draft.row.Line, Deleted, quote(draft.row.ID))
		return nil
	case draft.Deleted:
		earlier.Deleted, t.amended[earlier.ID] = true, earlier
		t.report.Restricted++
		return nil
	case earlier.Deleted:
		t.report.Present++
		return nil
	}
	changed := earlier.ReplyTo == 0 && draft.row.ReplyTo != "" && t.linkLate(earlier, draft)
	if earlier.Custom.IsEmpty() && !draft.Custom.IsEmpty() {
		earlier.Custom, changed = draft.Custom, true
	}
	if len(earlier.Media) == 0 {
		if _, err := t.attach(ctx, draft, NoFiles); err != nil {
			return err
		}
		earlier.Media, changed = draft.Media, changed || len(draft.Media) > 0
	}
	if changed {
		t.amended[earlier.ID] = earlier
		t.report.Completed++
	} else {
		t.report.Present++
	}
	return nil
}

// linkLate points a comment that was imported without its parent at that parent. The parent has to be the
// older one, so that no two comments come to answer each other.
func (t *threads) linkLate(earlier *model.Comment, draft *commentDraft) bool {
	parent := t.known[commentKey(draft.row.ReplyTo)]
	if parent == nil || parent.Post != earlier.Post || parent.ID >= earlier.ID || parent.ReplyTo == earlier.ID {
		t.skips.add(draft.row.Line, StaysFlat, quote(draft.row.ReplyTo)+" is not an earlier comment on that post")
		return false
	}
	earlier.ReplyTo, earlier.Answered = parent.ID, parent.Author
	return true
}

// store writes the batch. It binds the files of every comment that it knows, in case an earlier run was killed
// between storing a comment and binding its files.
func (t *threads) store(ctx context.Context) error {
	if t.job.DryRun {
		maps.Copy(t.rehearsed, t.known)
	} else {
		if err := t.Interactions.ImportComments(ctx, t.fresh); err != nil {
			return err
		}
		if err := t.Interactions.AmendComments(ctx, t.amended); err != nil {
			return err
		}
		if err := t.Files.BindImported(ctx, t.attached()); err != nil {
			return err
		}
	}
	for _, c := range t.fresh {
		if !c.Deleted {
			t.report.Added++
		}
	}
	return nil
}

func (t *threads) attached() (all []media.Attached) {
	for _, c := range t.known {
		if c != nil && !c.Deleted && len(c.Media) > 0 {
			all = append(all, media.Attached{To: id.Comment.Of(c.ID), Files: c.Media})
		}
	}
	return all
}

func (t *threads) waitingLines() (lines []int) {
	for _, replies := range t.waiting {
		for _, reply := range replies {
			lines = append(lines, reply.row.Line)
		}
	}
	return lines
}
