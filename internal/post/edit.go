package post

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/internal/content"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/shard"
)

const (
	maxListed = 1000
	listField = "audienceUserIds"
)

// Changed is the event of a change that others have to hear of.
const Changed outbox.Topic[Change] = "post.changed"

// Change names a post that was edited, deleted, restored or erased.
type Change struct {
	Post           id.ID `json:"post"`
	Author         id.ID `json:"author"`
	Original       id.ID `json:"original,omitempty"`
	OriginalAuthor id.ID `json:"originalAuthor,omitempty"`
	// Mentioned are those whom it did not name before, and who saw it then.
	Mentioned []id.ID `json:"mentioned,omitempty"`
}

func announce(tx *outbox.Tx, p *model.Post, mentioned []id.ID) {
	if p.Original != 0 || len(mentioned) > 0 {
		Changed.Emit(tx, Change{p.ID, p.Author, p.Original, p.OriginalAuthor, mentioned})
	}
}

// audienceList returns the list as it is stored.
func audienceList(audience model.Audience, users []id.ID) ([]id.ID, error) {
	users = slices.Compact(slices.Sorted(slices.Values(users)))
	switch {
	case len(users) > maxListed:
		return nil, fault.TooMuch(listField, maxListed, "An audience list holds at most %d users.", maxListed)
	case len(users) > 0 && !audience.HasList():
		// Ignoring the list would show the post to more people than were meant.
		return nil, fault.BadInput(listField, "%s needs the audience SELECTED_FRIENDS or FRIENDS_EXCEPT, not %s.", listField, audience)
	}
	return users, nil
}

// Edit is a change to a post. What is nil stays as it is.
type Edit struct {
	Post     id.ID
	Text     *string
	Area     model.Change[string]
	Audience *model.Audience
	Policy   *model.InteractionPolicy
	Listed   []id.ID
}

func (e Edit) setsAudience() bool { return e.Audience != nil || e.Listed != nil }

// Update edits one of the viewer's posts.
func (s *Service) Update(ctx context.Context, gate Gate, edit Edit) error {
	viewer, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, TextLimit().Check("text", *cmp.Or(edit.Text, new(""))), checkArea(edit.Area.Value)); err != nil {
		return err
	}
	seen, err := gate.VisiblePost(ctx, edit.Post)
	if err != nil {
		return err
	}
	if seen.Author != viewer {
		return errNotAuthor()
	}
	said, readers, err := s.admitEdit(ctx, gate, seen, edit)
	if err != nil {
		return err
	}
	var hidden func(id.ID) bool
	if edit.setsAudience() {
		if hidden, err = gate.HiddenAmong(ctx, seen.Listed); err != nil {
			return err
		}
	}
	return s.changeOwn(ctx, gate, edit.Post, readers, func(_ context.Context, tx *outbox.Tx, row *ent.Post) error {
		if row.DeletedAt != 0 {
			return fault.Missing("post")
		}
		reworded, moved := edit.Text != nil && said.Text != row.Text, edit.Area.Set && !reflect.DeepEqual(edit.Area.Value, row.Area)
		if reworded {
			row.Text, row.Entities = said.Text, model.Pack(said.Entities)
		}
		if moved {
			row.Area = edit.Area.Value
		}
		if reworded || moved {
			row.EditedAt, row.Revision = tx.Began.UnixMilli(), row.Revision+1
		}
		row.InteractionPolicy = *cmp.Or(edit.Policy, &row.InteractionPolicy)
		if edit.setsAudience() {
			return changeAudience(row, edit, hidden)
		}
		return nil
	})
}

// admitEdit goes by what no edit changes: the post's author, files, given topics and kind.
func (s *Service) admitEdit(ctx context.Context, gate Gate, seen *model.Post, edit Edit) (said model.Content, readers content.Readers, err error) {
	if edit.Text != nil {
		said.Text = *edit.Text
		if blank := strings.TrimSpace(said.Text) == ""; seen.IsPlainRepost() && !blank {
			return said, nil, fault.BadInput("text", "A plain repost takes no text. Quote the original in a new post.")
		} else if blank && len(seen.Media) == 0 && !seen.IsPlainRepost() {
			return said, nil, fault.BadInput("text", "text must not be empty, unless there is media.")
		}
	}
	readers, err = s.admit(ctx, gate, seen.Author, map[string]*string{"text": edit.Text, "area": edit.Area.Value}, &said, seen.Topics[:seen.GivenTopics])
	return said, readers, err
}

// changeAudience keeps the listed users whom the author cannot see, and so could not
// name again: dropping them from FRIENDS_EXCEPT would let them in one day.
func changeAudience(row *ent.Post, edit Edit, hidden func(id.ID) bool) (err error) {
	audience, listed := *cmp.Or(edit.Audience, &row.Audience), id.Unpack(row.Listed)
	if audience == model.AudienceSelectedFriends && row.Audience != audience {
		// A list that kept someone out must not let them in where the author cannot see it.
		listed = slices.DeleteFunc(listed, hidden)
	}
	if edit.Listed != nil {
		kept := slices.DeleteFunc(listed, func(user id.ID) bool { return !hidden(user) || !audience.HasList() })
		listed, err = audienceList(audience, append(kept, edit.Listed...))
	}
	row.Audience, row.Listed = audience, id.Pack(listed)
	return err
}

func errNotAuthor() error {
	return fault.New(fault.Forbidden, "Only its author may change, delete or restore a post.")
}

// changeOwn is revise for the viewer. Someone else's post is FORBIDDEN if the viewer
// sees it, and NOT_FOUND if not.
func (s *Service) changeOwn(ctx context.Context, gate Gate, target id.ID, readers content.Readers, change revision) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	if found, err := s.revise(ctx, target, readers, change, post.AuthorID(viewer)); found || err != nil {
		return err
	}
	_, err = gate.VisiblePost(ctx, target)
	return cmp.Or(err, errNotAuthor())
}

// revision alters a locked row in memory.
type revision = func(context.Context, *outbox.Tx, *ent.Post) error

// revise stores a change of a post, with all that follows from it. readers is nil where the text stays.
func (s *Service) revise(ctx context.Context, target id.ID, readers content.Readers, change revision, conditions ...predicate.Post) (found bool, err error) {
	where := shard.Keyed(post.FieldID, target)
	err = s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		row, err := tx.Post.Query().Where(where, shard.Locked).Where(conditions...).Only(ctx)
		if found = err == nil; !found {
			return ent.MaskNotFound(err)
		}
		_, before := toPost(row)
		if err := change(ctx, tx, row); err != nil {
			return err
		}
		_, after := toPost(row)
		var mentioned []id.ID
		if readers != nil {
			mentioned = slices.DeleteFunc(readers(after), func(user id.ID) bool { return slices.Contains(before.Mentioned(), user) })
		}
		announce(tx, after, mentioned)
		tx.Stale(cache.Post.Of(target))
		tx.Queue(tx.SQL().Update(post.Table).Where(shard.KeyedBy(post.FieldID, target)).
			Set(post.FieldText, row.Text).Set(post.FieldEntities, row.Entities).Set(post.FieldArea, row.Area).
			Set(post.FieldAudience, row.Audience).Set(post.FieldListed, row.Listed).Set(post.FieldInteractionPolicy, row.InteractionPolicy).
			Set(post.FieldEditedAt, row.EditedAt).Set(post.FieldDeletedAt, row.DeletedAt).Set(post.FieldRevision, row.Revision))
		return reindex(ctx, tx.Tx, before, after)
	})
	return found, err
}
