package post

import (
	"cmp"
	"context"
	"reflect"
	"strings"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
)

// Edit is a change to a post. A nil field is left unchanged.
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
	err = cmp.Or(err, TextLimit().Check("text", *cmp.Or(edit.Text, new(""))), checkArea(edit.Area.Value))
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
	edited, readers, err := s.prepareEdit(ctx, gate, seen, edit)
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
		textChanged := edit.Text != nil && edited.Text != row.Text
		areaChanged := edit.Area.Set && !reflect.DeepEqual(edit.Area.Value, row.Area)
		if textChanged {
			row.Text, row.Entities = edited.Text, model.Pack(edited.Entities)
		}
		if areaChanged {
			row.Area = edit.Area.Value
		}
		if textChanged || areaChanged {
			row.EditedAt, row.Revision = tx.Began.UnixMilli(), row.Revision+1
		}
		row.InteractionPolicy = *cmp.Or(edit.Policy, &row.InteractionPolicy)
		if edit.setsAudience() {
			return changeAudience(row, edit, hidden)
		}
		return nil
	})
}

// prepareEdit validates an edit and returns the new content. It runs before the row is locked, so
// it relies only on what no edit changes: the post's author, files, given topics and kind.
func (s *Service) prepareEdit(ctx context.Context, gate Gate, seen *model.Post, edit Edit) (edited model.Content, readers content.Readers, err error) {
	if edit.Text != nil {
		edited.Text = *edit.Text
		blank := strings.TrimSpace(edited.Text) == ""
		if seen.IsPlainRepost() && !blank {
			return edited, nil, fault.BadInput("text", "A plain repost takes no text. Quote the original in a new post.")
		}
		if blank && len(seen.Media) == 0 && !seen.IsPlainRepost() {
			return edited, nil, fault.BadInput("text", "text must not be empty, unless there is media.")
		}
	}
	readers, err = s.prepareContent(ctx, gate, seen.Author, map[string]*string{"text": edit.Text, "area": edit.Area.Value}, &edited, seen.Topics[:seen.GivenTopics])
	return edited, readers, err
}
