package post

import (
	"cmp"
	"context"
	"time"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/discard"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/auditlog"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	trashLifetime = 30 * 24 * time.Hour
	postsPerRound = 200
)

// Delete moves one of the viewer's posts to their trash, even in a community that they have left. It is safe to
// repeat. A community's moderator may also delete other users' posts there, for good.
func (s *Service) Delete(ctx context.Context, gate Gate, target id.ID) error {
	err := s.changeOwn(ctx, gate, target, nil, func(_ context.Context, tx *outbox.Tx, row *ent.Post) error {
		moveToTrash(tx, row)
		return nil
	})
	if fault.Is(err, fault.Forbidden) {
		return s.removeAsModerator(ctx, gate, target, err)
	}
	return err
}

func moveToTrash(tx *outbox.Tx, row *ent.Post) {
	row.DeletedAt = cmp.Or(row.DeletedAt, tx.Began.UnixMilli())
	tx.Queue(shard.OnlyNew(shard.Insert(tx.Tx, &ent.Discard{ID: row.ID, OwnerID: authorOf(row), DiscardedAt: tx.NewID()})))
}

// Remove deletes a post for an official. It does not show in its author's trash, and cannot be restored. Remove
// reports whether that is new, and fails with NOT_FOUND if there is no such post.
func (s *Service) Remove(ctx context.Context, order model.Order, target id.ID) (removed bool, err error) {
	found, err := s.revise(ctx, order.By.Admin, target, nil, func(ctx context.Context, tx *outbox.Tx, row *ent.Post) (err error) {
		if removed, err = deleteForGood(ctx, tx, row); removed {
			auditlog.Write(tx.Tx, order, model.Deed{Action: model.RemovedPost, Subject: id.Post.Of(target), Owner: authorOf(row)})
		}
		return err
	})
	if err == nil && !found {
		return false, fault.Missing("post")
	}
	return removed, err
}

// removeFromCommunity is Remove for a community's moderator, or with a zero actor for the end of the community.
func (s *Service) removeFromCommunity(ctx context.Context, actor, target id.ID) error {
	_, err := s.revise(ctx, actor, target, nil, func(ctx context.Context, tx *outbox.Tx, row *ent.Post) error {
		_, err := deleteForGood(ctx, tx, row)
		return err
	})
	return err
}

// deleteForGood reports whether the post's author could still have had it back.
func deleteForGood(ctx context.Context, tx *outbox.Tx, row *ent.Post) (bool, error) {
	moveToTrash(tx, row)
	taken, err := tx.Discard.Update().Where(shard.Keyed(discard.FieldID, row.ID), discard.OwnerIDNEQ(0)).SetOwnerID(0).Save(ctx)
	return taken == 1, err
}

// Restore takes a post out of the viewer's trash, with its likes and comments. It is safe to
// repeat.
func (s *Service) Restore(ctx context.Context, gate Gate, target id.ID) error {
	if err := s.mayRestore(ctx, gate, target); err != nil {
		return err
	}
	return s.changeOwn(ctx, gate, target, nil, func(ctx context.Context, tx *outbox.Tx, row *ent.Post) error {
		if row.DeletedAt == 0 {
			return nil
		}
		taken, err := tx.Discard.Delete().
			Where(shard.Keyed(discard.FieldID, target), discard.OwnerID(authorOf(row)), discard.DiscardedAtGT(s.trashStart())).Exec(ctx)
		if taken == 0 {
			return cmp.Or[error](err, fault.Missing("post"))
		}
		row.DeletedAt = 0
		return nil
	})
}

func (s *Service) trashStart() id.ID { return id.First(s.shards.Now().Add(-trashLifetime)) }

// ScanTrash returns a range of a user's trash, ordered by the time of deletion. It asks every shard, because a
// community's post is in the community's slot.
func (s *Service) ScanTrash(ctx context.Context, r model.Range) (model.Run, error) {
	r.Above = max(r.Above, s.trashStart())
	return s.shards.ScanEverywhere(ctx, shard.List{
		Table: discard.Table, Owner: discard.FieldOwnerID, Position: discard.FieldDiscardedAt, Item: discard.FieldID, Index: "discard_owner_id_discarded_at",
	}, r)
}

// EmptyTrash erases the posts that have been deleted for long enough, until there are none
// or the context ends.
func (s *Service) EmptyTrash(ctx context.Context) error {
	start := s.trashStart()
	for ctx.Err() == nil {
		due, err := shard.Scatter(ctx, s.shards, func(ctx context.Context, db *shard.DB) ([]id.ID, error) {
			return db.Discard.Query().Where(discard.DiscardedAtLT(start)).Limit(postsPerRound).IDs(ctx)
		})
		for n := 0; n < len(due) && err == nil; n++ {
			err = s.erase(ctx, due[n], func(row *ent.Post) bool { return row.DeletedAt != 0 && row.DeletedAt <= start.Time().UnixMilli() })
		}
		if err != nil || len(due) == 0 {
			return err
		}
	}
	return ctx.Err()
}
