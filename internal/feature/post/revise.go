package post

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/ent/predicate"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Changed is the event of a change to a repost or a quote, or of an edit that mentions new users.
// Other changes do not emit it.
const Changed outbox.Topic[Change] = "post.changed"

// Change names a post that was edited, deleted, restored or erased.
type Change struct {
	Post           id.ID `json:"post"`
	Author         id.ID `json:"author"`
	Original       id.ID `json:"original,omitempty"`
	OriginalAuthor id.ID `json:"originalAuthor,omitempty"`
	// Mentioned are the newly mentioned users who could see the post at the time of the edit.
	Mentioned []id.ID `json:"mentioned,omitempty"`
}

func emitChanged(tx *outbox.Tx, p *model.Post, mentioned []id.ID) {
	if p.Original != 0 || len(mentioned) > 0 {
		Changed.Emit(tx, Change{p.ID, p.Author, p.Original, p.OriginalAuthor, mentioned})
	}
}

// record tells the consumers of outbox.Changes how a post changed, if it did.
func record(tx *outbox.Tx, actor id.ID, before, after *model.Post) {
	subject := id.Post.Of(before.ID)
	switch {
	case after.Deleted && !before.Deleted:
		tx.Record(model.PostDeleted, actor, subject)
	case before.Deleted && !after.Deleted:
		tx.Record(model.PostRestored, actor, subject)
	case !after.Deleted && !reflect.DeepEqual(before, after):
		tx.Record(model.PostUpdated, actor, subject)
	}
}

func errNotAuthor() error {
	return fault.New(fault.Forbidden, "Only its author may change, delete or restore a post.")
}

// changeOwn calls revise on one of the viewer's own posts. For someone else's post it fails with
// FORBIDDEN if the viewer can see the post, and with NOT_FOUND if not.
func (s *Service) changeOwn(ctx context.Context, gate Gate, target id.ID, readers content.Readers, change revision) error {
	viewer, err := gate.ViewerID(ctx)
	if err != nil {
		return err
	}
	if found, err := s.revise(ctx, viewer, target, readers, change, post.Or(post.SourceID(viewer), post.ContributorID(int64(viewer)))); found || err != nil {
		return err
	}
	_, err = gate.VisiblePost(ctx, target)
	return cmp.Or(err, errNotAuthor())
}

// revision alters a locked row in memory.
type revision = func(context.Context, *outbox.Tx, *ent.Post) error

// revise locks a post, applies the change and stores it, along with its events, invalidation and
// index rows. readers may be nil if the text does not change. found is false if no post matches the
// id and the conditions.
func (s *Service) revise(ctx context.Context, actor, target id.ID, readers content.Readers, change revision, conditions ...predicate.Post) (found bool, err error) {
	where := shard.Keyed(post.FieldID, target)
	err = s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		row, err := tx.Post.Query().Where(where, shard.Locked).Where(conditions...).Only(ctx)
		found = err == nil
		if !found {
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
		if after.Deleted {
			dropPin(tx, after)
		}
		emitChanged(tx, after, mentioned)
		record(tx, actor, before, after)
		tx.Stale(cache.Post.Of(target))
		tx.Signal(cache.PostRevised.Of(target), target)
		tx.Queue(tx.SQL().Update(post.Table).Where(shard.KeyedBy(post.FieldID, target)).
			Set(post.FieldText, row.Text).Set(post.FieldEntities, row.Entities).Set(post.FieldArea, row.Area).
			Set(post.FieldMedia, row.Media).Set(post.FieldCustom, row.Custom).
			Set(post.FieldAudience, row.Audience).Set(post.FieldListed, row.Listed).Set(post.FieldInteractionPolicy, row.InteractionPolicy).
			Set(post.FieldEditedAt, row.EditedAt).Set(post.FieldDeletedAt, row.DeletedAt).Set(post.FieldRevision, row.Revision))
		return s.reindex(ctx, tx.Tx, before, after)
	})
	return found, err
}
