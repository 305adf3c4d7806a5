package post

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/custom"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
)

// attached is the event of an edit that adds files to a post.
const attached outbox.Topic[attachment] = "post.attached"

type attachment struct {
	Post  id.ID   `json:"post"`
	Media []id.ID `json:"media"`
}

// Edit is a change to a post. A nil field is left unchanged.
type Edit struct {
	Post     id.ID
	Text     *string
	Area     model.Change[string]
	Audience *model.Audience
	Policy   *model.InteractionPolicy
	// Listed and the members of Lists together replace the post's list, unless both are nil.
	Listed, Lists []id.ID
	Custom        *custom.Patch
	// Media is the new list of files: any that the post has, and uploads that are attached to nothing.
	Media []id.ID
}

func (e Edit) setsAudience() bool { return e.Audience != nil || e.Listed != nil }

// Update edits one of the viewer's posts.
func (s *Service) Update(ctx context.Context, gate Gate, edit Edit) error {
	viewer, err := gate.ViewerID(ctx)
	err = cmp.Or(err, TextLimit().Check("text", *cmp.Or(edit.Text, new(""))), checkArea(edit.Area.Value), media.CheckIDs(edit.Media))
	if err != nil {
		return err
	}
	seen, err := gate.VisiblePost(ctx, edit.Post)
	if err != nil {
		return err
	}
	if seen.Author != viewer {
		return errNotAuthor()
	}
	if err := cmp.Or(mayChangeIn(ctx, gate, seen.Community), checkStaysInPlace(seen, edit.Audience)); err != nil {
		return err
	}
	if edit.Listed, err = s.withMembers(ctx, viewer, *cmp.Or(edit.Audience, &seen.Audience), edit.Listed, edit.Lists); err != nil {
		return err
	}
	// This runs before the row is locked. No edit changes the author or the given topics, and the mentions are
	// kept from the text that this edit was made to.
	edited := model.Content{Text: *cmp.Or(edit.Text, new(""))}
	texts := screen.Write("post", viewer, map[string]*string{"text": edit.Text, "area": edit.Area.Value}).WithCustom(edit.Custom.Written())
	readers, err := s.prepareContent(ctx, gate, seen, texts, &edited, content.Context{Topics: seen.Topics[:seen.GivenTopics], Replaced: seen.Content})
	if err != nil {
		return err
	}
	var hidden func(id.ID) bool
	if edit.setsAudience() {
		if hidden, err = gate.HiddenAmong(ctx, seen.Listed); err != nil {
			return err
		}
	}
	reserved, err := s.reserveAdded(ctx, seen, edit.Media)
	if err != nil {
		return err
	}
	return reserved.Settle(ctx, s.changeOwn(ctx, gate, edit.Post, readers, func(_ context.Context, tx *outbox.Tx, row *ent.Post) error {
		if row.DeletedAt != 0 {
			return fault.Missing("post")
		}
		if err := changeContent(tx, row, edit, edited, reserved.Files); err != nil {
			return err
		}
		row.InteractionPolicy = *cmp.Or(edit.Policy, &row.InteractionPolicy)
		if edit.setsAudience() {
			return changeAudience(row, edit, hidden)
		}
		return nil
	}))
}

// reserveAdded reserves those of the files that the post does not have yet. Overlapping attempts at the same
// edit share the reservation.
func (s *Service) reserveAdded(ctx context.Context, seen *model.Post, files []id.ID) (*media.Reservation, error) {
	kept := model.MediaIDs(seen.Media)
	added := slices.DeleteFunc(slices.Clone(files), func(file id.ID) bool { return slices.Contains(kept, file) })
	return s.pipeline.Files.Reserve(ctx, idempotency.Attempt{Key: new("edit"), User: seen.Author, Within: seen.ID, Input: id.Pack(files)}, added)
}

// changeContent applies to a locked row what the edit changes of its text, area, custom data and files.
func changeContent(tx *outbox.Tx, row *ent.Post, edit Edit, edited model.Content, reserved []model.Media) error {
	_, before := toPost(row)
	data, err := edit.Custom.Apply(before.Custom)
	if err != nil {
		return err
	}
	row.Custom = data.Column()
	if edit.Text != nil && edited.Text != row.Text {
		row.Text, row.Entities = edited.Text, model.Pack(edited.Entities)
	}
	if edit.Area.Set {
		row.Area = edit.Area.Value
	}
	if edit.Media != nil {
		if err := changeFiles(tx, row, edit.Media, before.Media, reserved); err != nil {
			return err
		}
	}
	switch _, after := toPost(row); {
	case before.IsPlainRepost() && !after.IsPlainRepost():
		return fault.BadInput(edit.blamed(), "A plain repost takes no text, media or custom data. Quote the original in a new post.")
	case after.IsEmpty() && !before.IsEmpty(), after.Original == 0 && after.IsBlank() && !before.IsBlank():
		return content.ErrBlank(edit.blamed())
	case !reflect.DeepEqual(before, after):
		row.EditedAt, row.Revision = tx.Began.UnixMilli(), row.Revision+1
	}
	return nil
}

// blamed names the input that made a post empty, or a plain repost not empty.
func (e Edit) blamed() string {
	switch {
	case e.Text != nil:
		return "text"
	case e.Media != nil:
		return "mediaIds"
	}
	return "custom"
}

func changeFiles(tx *outbox.Tx, row *ent.Post, wanted []id.ID, current, reserved []model.Media) error {
	files, err := media.Arrange(wanted, slices.Concat(current, reserved))
	if err != nil {
		return err
	}
	row.Media = model.Pack(files)
	media.Release(tx.Tx, slices.DeleteFunc(model.MediaIDs(current), func(file id.ID) bool { return slices.Contains(wanted, file) }), media.AddressLifetime)
	if len(reserved) > 0 {
		attached.Emit(tx, attachment{row.ID, model.MediaIDs(reserved)})
	}
	return nil
}
