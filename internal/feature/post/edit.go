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
