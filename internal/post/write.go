package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/fault"
	"github.com/kith/kith/internal/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/outbox"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/receipt"
	"github.com/kith/kith/internal/relation"
	"github.com/kith/kith/internal/shard"
	"github.com/kith/kith/internal/text"
)

const (
	textCharacters = 5000
	textBytes      = 128 << 10
	maxListed      = 1000
	listField      = "audienceUserIds"
)

// Created is the event of a new post.
const Created outbox.Topic[Creation] = "post.created"

// Creation names a new post.
type Creation struct {
	Post   id.ID `json:"post"`
	Author id.ID `json:"author"`
}

// Gate is the acting user's sight.
type Gate interface {
	ViewerID(context.Context) (id.ID, error)
	Circle(context.Context) (relation.Circle, error)
	// VisiblePost fails with NOT_FOUND unless the viewer sees the post.
	VisiblePost(context.Context, id.ID) (*model.Post, error)
}

// Draft is a post to be.
type Draft struct {
	Text     string
	Audience model.Audience
	// Listed may name anyone. Whether they exist is not checked, since the answer
	// would tell the author who blocks them.
	Listed         []id.ID
	IdempotencyKey *string
}

// Create stores the author's post and returns its id.
func (s *Service) Create(ctx context.Context, author id.ID, draft Draft) (created id.ID, err error) {
	listed, err := audienceList(draft.Audience, draft.Listed)
	if err = cmp.Or(checkText(draft.Text), err); err != nil {
		return 0, err
	}
	attempt := receipt.Attempt{Key: draft.IdempotencyKey, User: author, Input: fmt.Appendf(nil, "%s %x %s", draft.Audience, listed, draft.Text)}
	err = s.outbox.Write(ctx, author.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		created, err = receipt.Once(ctx, tx.Tx, attempt, func(fresh id.ID) error {
			Created.Emit(tx, Creation{Post: fresh, Author: author})
			tx.Queue(tx.SQL().Insert(post.Table).
				Columns(post.FieldID, post.FieldSlot, post.FieldAuthorID, post.FieldText, post.FieldAudience, post.FieldListed).
				Values(fresh, tx.Slot, author, draft.Text, draft.Audience, listed))
			return nil
		})
		tx.Stale(cache.Post.Of(created), cache.Timeline.Of(author))
		return err
	})
	return created, err
}

func checkText(body string) error {
	return text.Limit{Characters: textCharacters, Bytes: textBytes}.Require("text", body)
}

// audienceList returns the list as it is stored.
func audienceList(audience model.Audience, users []id.ID) ([]byte, error) {
	users = slices.Compact(slices.Sorted(slices.Values(users)))
	switch {
	case len(users) > maxListed:
		return nil, fault.TooMuch(listField, maxListed, "An audience list holds at most %d users.", maxListed)
	case len(users) > 0 && !audience.HasList():
		// Ignoring the list would show the post to more people than were meant.
		return nil, fault.BadInput(listField, "%s needs the audience SELECTED_FRIENDS or FRIENDS_EXCEPT, not %s.", listField, audience)
	}
	return id.Pack(users), nil
}

// Edit is a change to a post. What is nil stays as it is.
type Edit struct {
	Post     id.ID
	Text     *string
	Audience *model.Audience
	Listed   []id.ID
}

// Update edits one of the viewer's posts.
func (s *Service) Update(ctx context.Context, gate Gate, edit Edit) error {
	if edit.Text != nil {
		if err := checkText(*edit.Text); err != nil {
			return err
		}
	}
	circle, err := gate.Circle(ctx)
	if err != nil {
		return err
	}
	return s.changeOwn(ctx, gate, edit.Post, func(tx *outbox.Tx, row *ent.Post, update *ent.PostUpdate) error {
		if row.DeletedAt != 0 {
			return fault.Missing("post")
		}
		if edit.Text != nil && *edit.Text != row.Text {
			update.SetText(*edit.Text).SetEditedAt(tx.Began.UnixMilli()).AddRevision(1)
		}
		audience := *cmp.Or(edit.Audience, &row.Audience)
		update.SetAudience(audience)
		stored := id.Unpack(row.Listed)
		if audience == model.AudienceSelectedFriends && row.Audience != audience {
			// A list that kept someone out must not let them in where the author cannot see it.
			stored = slices.DeleteFunc(stored, func(user id.ID) bool { return !privacy.ListsUser(circle[user]) })
			update.SetListed(id.Pack(stored))
		}
		if edit.Listed == nil {
			return nil
		}
		listed, err := replaceList(audience, stored, edit.Listed, circle)
		update.SetListed(listed)
		return err
	})
}

// replaceList keeps the listed users whom the author cannot see, and so could not
// name again: dropping them from FRIENDS_EXCEPT would let them in one day.
func replaceList(audience model.Audience, stored, given []id.ID, circle relation.Circle) ([]byte, error) {
	if audience.HasList() {
		unseen := slices.DeleteFunc(stored, func(user id.ID) bool { return privacy.ListsUser(circle[user]) })
		given = append(unseen, given...)
	}
	return audienceList(audience, given)
}

// Delete hides one of the viewer's posts from everyone, and may be repeated.
func (s *Service) Delete(ctx context.Context, gate Gate, target id.ID) error {
	return s.changeOwn(ctx, gate, target, func(tx *outbox.Tx, row *ent.Post, update *ent.PostUpdate) error {
		update.SetDeletedAt(cmp.Or(row.DeletedAt, tx.Began.UnixMilli()))
		return nil
	})
}

var errNotOwn = errors.New("the post is not the viewer's")

// changeOwn lets change add to an update of the locked row. Someone else's post is
// FORBIDDEN if the viewer sees it, and NOT_FOUND if not.
func (s *Service) changeOwn(ctx context.Context, gate Gate, target id.ID, change func(*outbox.Tx, *ent.Post, *ent.PostUpdate) error) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	where := shard.Keyed(post.FieldID, target)
	err = s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		row, err := tx.Post.Query().Where(where, post.AuthorID(viewer), shard.Locked).Only(ctx)
		if err != nil {
			return cmp.Or(ent.MaskNotFound(err), errNotOwn)
		}
		update := tx.Post.Update().Where(where)
		if err := change(tx, row, update); err != nil {
			return err
		}
		tx.Stale(cache.Post.Of(target))
		return update.Exec(ctx)
	})
	if !errors.Is(err, errNotOwn) {
		return err
	}
	_, err = gate.VisiblePost(ctx, target)
	return cmp.Or[error](err, fault.New(fault.Forbidden, "Only its author may change or delete a post."))
}
