package importer

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/ops/importfile"
	"github.com/kith/kith/internal/store/bulk"
)

func postBytes(p importfile.Post) int {
	return rowBytes + rowBytes/2 + len(p.ID) + len(p.Author) + len(p.Audience) + contentBytes(p.Content)
}

// checkNoCommunity refuses a --no-community that would put a real community's posts on their authors' profiles.
func checkNoCommunity(ctx context.Context, deps Deps, none string) error {
	if none == "" {
		return nil
	}
	found, err := deps.Communities.ByExternalIDs(ctx, []string{none})
	if err == nil && found[none] != nil {
		return fmt.Errorf("a community has the id %s, so it cannot also mean no community; leave out --no-community", quote(none))
	}
	return err
}

func (r *run) importPosts(ctx context.Context, from records[importfile.Post]) error {
	rehearsed, deleted := rehearsal[model.Post]{}, map[bulk.Key]bool{}
	return inBatches(ctx, r, from, postBytes, func(ctx context.Context, batch []importfile.Post) error {
		return (&postBatch{run: r, rehearsed: rehearsed, deleted: deleted, amended: map[id.ID]*model.Post{}}).load(ctx, batch)
	})
}

// postDraft is a row that has passed every rule, and has no id yet.
type postDraft struct {
	post.Imported
	row *importfile.Post
	// files is set if the row has files that are to be stored.
	files *attachment
}

func (d *postDraft) moment() bulk.Moment { return bulk.MomentOf(d.row.CreatedAt, d.Source().Slot()) }

// postBatch imports one batch of posts.
type postBatch struct {
	*run
	rehearsed rehearsal[model.Post]
	// deleted holds the ids that an earlier row of the file marks as deleted.
	deleted map[bulk.Key]bool
	// known holds the posts that are stored, or that an earlier row of the batch has.
	known       map[bulk.Key]*model.Post
	communities map[string]*model.Community
	fresh       []*postDraft
	amended     map[id.ID]*model.Post
}

func (b *postBatch) load(ctx context.Context, batch []importfile.Post) (err error) {
	if err := b.people.find(ctx, slice.Map(batch, func(p importfile.Post) string { return p.Author })); err != nil {
		return err
	}
	named := slices.DeleteFunc(slice.Map(batch, func(p importfile.Post) string { return p.Community }), func(name string) bool { return name == "" })
	if b.communities, err = b.Communities.ByExternalIDs(ctx, named); err != nil {
		return err
	}
	var drafts []*postDraft
	for n := range batch {
		if draft := b.draft(&batch[n]); draft != nil {
			drafts = append(drafts, draft)
		}
	}
	if err := b.readKnown(ctx, slice.Map(drafts, func(d *postDraft) bulk.Key { return d.Key })); err != nil {
		return err
	}
	if err := b.storeFiles(ctx, b.wantedFiles(drafts)...); err != nil {
		return err
	}
	for _, draft := range drafts {
		b.place(draft)
	}
	if b.job.DryRun {
		maps.Copy(b.rehearsed, b.known)
	} else if err := b.store(ctx); err != nil {
		return err
	}
	b.countFresh()
	return nil
}

// draft returns nil for a row that it has skipped.
func (b *postBatch) draft(row *importfile.Post) *postDraft {
	draft := &postDraft{row: row}
	draft.Key, draft.Author, draft.Kind = post.ExternalKey(row.ID), b.people.ids[row.Author], row.Kind
	if row.Deleted {
		b.deleted[draft.Key], draft.Audience = true, model.AudienceOnlyMe
		return draft
	}
	// A post that is listed both ways is ONLY_ME, whichever row comes first.
	if row.Private = row.Private || b.deleted[draft.Key]; row.Private {
		row.Audience = string(model.AudienceOnlyMe)
	}
	if text.CheckExternalID("id", row.ID) == nil { // A longer id still names its post in other files.
		draft.ExternalID = row.ID
	}
	var in id.ID
	if found := b.communities[row.Community]; found != nil {
		in = found.ID
	} else if row.Community != "" && !row.Private {
		b.skips.add(row.Line, UnknownCommunity, quote(row.Community))
		b.skippedCommunityZero = b.skippedCommunityZero || row.Community == importfile.ZeroID
		return nil
	}
	var err error
	draft.Content, err = b.parseContent(custom.Post, row.Content)
	if err := cmp.Or(err, draft.SetAudience(row.Audience, in), draft.Check()); err != nil {
		b.skips.add(row.Line, BadValue, err.Error())
		return nil
	}
	if !b.admitDate(row.Line, row.CreatedAt) || !b.admitUser(row.Line, row.Author) {
		return nil
	}
	return draft
}

func (b *postBatch) readKnown(ctx context.Context, keys []bulk.Key) (err error) {
	var ids map[bulk.Key]id.ID
	if b.job.DryRun {
		ids, _, err = b.Posts.FindImported(ctx, keys)
	} else {
		ids, err = b.Posts.FreeKeys(ctx, keys)
	}
	if err != nil {
		return err
	}
	if b.known, err = storedRows(ctx, ids, b.Posts.Stored); err == nil {
		b.rehearsed.overlay(b.known, keys)
	}
	return err
}

// wantedFiles returns the files of the new posts, and of the stored ones that were imported without theirs.
func (b *postBatch) wantedFiles(drafts []*postDraft) (wanted []*attachment) {
	seen := map[bulk.Key]bool{}
	for _, draft := range drafts {
		if len(draft.row.Media) == 0 || draft.row.Deleted || seen[draft.Key] {
			continue
		}
		seen[draft.Key] = true
		if earlier, used := b.known[draft.Key]; !used || earlier != nil && draft.Repeats(earlier) && post.Amendable(earlier) && len(earlier.Media) == 0 {
			draft.files = &attachment{owner: draft.Author, named: draft.row.Media}
			wanted = append(wanted, draft.files)
		}
	}
	return wanted
}

// place decides whether a draft is a new post, adds to a known one, or is skipped.
func (b *postBatch) place(draft *postDraft) {
	row := draft.row
	if draft.files != nil {
		draft.Media = draft.files.stored
	}
	earlier, used := b.known[draft.Key]
	switch {
	case row.Deleted:
		if !b.restrict(earlier, draft) {
			b.skips.add(row.Line, Deleted, quote(row.ID))
		}
	case !used && draft.files != nil && draft.files.flaw != "":
		b.skips.add(row.Line, BadFile, draft.files.flaw)
	case !used && len(draft.Media) == len(row.Media):
		b.known[draft.Key], b.fresh = &draft.Post, append(b.fresh, draft)
	case !used || earlier != nil && !draft.Repeats(earlier):
		if !b.restrict(earlier, draft) {
			b.skips.add(row.Line, DuplicateID, quote(row.ID))
		}
	case earlier == nil:
		b.report.Present++
	default:
		restricted := b.restrict(earlier, draft)
		if filled := b.fill(earlier, draft); !filled && !restricted {
			b.report.Present++
		}
	}
}

// mayAmend is post.Amendable, and is also true for a post that is not stored yet.
func mayAmend(p *model.Post) bool { return p.ID == 0 || post.Amendable(p) }

// restrict gives a known post the draft's audience if that is narrower, and reports whether it has. A draft by
// another user means another post. Only a deleted one can lack its author.
func (b *postBatch) restrict(earlier *model.Post, draft *postDraft) bool {
	if earlier == nil || draft.Author != 0 && draft.Author != earlier.Author {
		return false
	}
	audience := draft.Audience
	if draft.Community != 0 && draft.Community != earlier.Community { // It cannot move there, and must not show where it is.
		audience = model.AudienceOnlyMe
	}
	switch {
	case !post.Narrows(audience, earlier.Audience):
		return false
	case earlier.Community != 0 && earlier.ID != 0:
		b.skips.add(draft.row.Line, StaysInCommunity, quote(draft.row.ID))
		return false
	case !mayAmend(earlier):
		b.skips.add(draft.row.Line, StaysVisible, quote(draft.row.ID))
		return false
	}
	earlier.Audience, earlier.Community = audience, 0
	b.report.Restricted++
	b.amend(earlier)
	return true
}

// fill gives a known post what it lacks and the draft has, and reports whether there is any such thing.
func (b *postBatch) fill(earlier *model.Post, draft *postDraft) bool {
	if draft.files != nil && draft.files.flaw != "" {
		b.skips.add(draft.row.Line, NoFiles, draft.files.flaw)
	}
	before := *earlier
	earlier.ExternalID = cmp.Or(earlier.ExternalID, draft.ExternalID)
	if mayAmend(earlier) {
		earlier.Kind, earlier.Custom = cmp.Or(earlier.Kind, draft.Kind), cmp.Or(earlier.Custom, draft.Custom)
		earlier.Media = slices.Concat(earlier.Media, draft.Media)
	}
	if earlier.ExternalID == before.ExternalID && earlier.Kind == before.Kind && earlier.Custom == before.Custom && len(draft.Media) == 0 {
		return false
	}
	b.report.Completed++
	b.amend(earlier)
	return true
}

func (b *postBatch) amend(changed *model.Post) {
	if changed.ID != 0 {
		b.amended[changed.ID] = changed
	}
}

func (b *postBatch) store(ctx context.Context) error {
	if err := b.Posts.Amend(ctx, b.amended); err != nil {
		return err
	}
	ids, err := bulk.NewBackdater(ctx, b.Shards, slice.Map(b.fresh, (*postDraft).moment))
	for n := 0; n < len(b.fresh) && err == nil; n++ {
		b.fresh[n].ID, err = ids.Take(ctx, b.fresh[n].moment())
	}
	if err != nil {
		return err
	}
	if err := b.Posts.Import(ctx, slice.Map(b.fresh, func(d *postDraft) *post.Imported { return &d.Imported })); err != nil {
		return err
	}
	// A community's post is in another slot than its files. Those of every known one are bound, in case an earlier run was
	// killed in between.
	var attached []media.Attached
	for _, p := range b.known {
		if p != nil && p.Community != 0 && len(p.Media) > 0 {
			attached = append(attached, media.Attached{To: id.Post.Of(p.ID), Files: p.Media})
		}
	}
	return b.Files.BindImported(ctx, attached)
}

func (b *postBatch) countFresh() {
	b.report.Added += len(b.fresh)
	for _, draft := range b.fresh {
		switch {
		case draft.row.Private:
			b.report.Private++
		case draft.row.Audience == "" && draft.Audience == model.AudiencePublic:
			b.report.Defaulted++
		case model.Audience(draft.row.Audience).HasList():
			b.report.Narrowed++
		}
	}
}
