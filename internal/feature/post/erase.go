package post

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/contribution"
	"github.com/kith/kith/ent/discard"
	"github.com/kith/kith/ent/importkey"
	"github.com/kith/kith/ent/post"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/media"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const postsPerErasure = 50

// Dependent deletes one batch of the rows that another feature keeps for a post, in the post's
// slot. It reports whether none are left.
type Dependent func(ctx context.Context, tx *outbox.Tx, post id.ID) (done bool, err error)

// OnErase registers a dependent. Call it at start-up, before the service is used.
func (s *Service) OnErase(dependent Dependent) { s.dependents = append(s.dependents, dependent) }

// Erase is an erasure step. It deletes the posts on the user's profile.
func (s *Service) Erase(ctx context.Context, of, _ id.ID) (id.ID, error) {
	runs, err := s.ScanTimelines(ctx, AnyKind, []model.Range{model.Newest(of, postsPerErasure)})
	if err != nil {
		return 0, err
	}
	return s.eraseEach(ctx, runs[0].Entries)
}

// EraseContributions is an erasure step. It deletes the user's posts in communities.
func (s *Service) EraseContributions(ctx context.Context, of, _ id.ID) (id.ID, error) {
	run, err := s.ScanContributions(ctx, model.Newest(of, postsPerErasure))
	if err != nil {
		return 0, err
	}
	return s.eraseEach(ctx, run.Entries)
}

func (s *Service) eraseEach(ctx context.Context, posts []model.Entry) (count id.ID, err error) {
	for _, entry := range posts {
		if err := s.erase(ctx, entry.Item, func(*ent.Post) bool { return true }); err != nil {
			return 0, err
		}
	}
	return id.ID(len(posts)), nil
}

// erase deletes a post for good, if due still returns true for its locked row. The dependents' rows
// go first, a batch at a time, so a post with many likes or comments takes several calls.
func (s *Service) erase(ctx context.Context, target id.ID, due func(*ent.Post) bool) error {
	return s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		row, err := tx.Post.Query().Where(shard.Keyed(post.FieldID, target), shard.Locked).Only(ctx)
		if err != nil || !due(row) {
			return ent.MaskNotFound(err)
		}
		for _, dependent := range s.dependents {
			if done, err := dependent(ctx, tx, target); err != nil || !done {
				return err
			}
		}
		_, erased := toPost(row)
		tx.Stale(cache.Post.Of(target), cache.Timeline.Of(erased.Source()))
		tx.Signal(cache.PostRevised.Of(target), target)
		tx.Queue(tx.SQL().Delete(importkey.Table).Where(shard.KeyedBy(importkey.FieldID, target)))
		tx.Queue(tx.SQL().Delete(discard.Table).Where(shard.KeyedBy(discard.FieldID, target)))
		if erased.Community != 0 {
			tx.Queue(tx.SQL().Delete(contribution.Table).Where(shard.KeyedBy(contribution.FieldID, target)))
		}
		tx.Queue(tx.SQL().Delete(post.Table).Where(shard.KeyedBy(post.FieldID, target)))
		dropPin(tx, erased)
		emitChanged(tx, erased, nil)
		record(tx, 0, erased, absent())
		if erased.ExternalID != "" {
			outbox.FormerIDs.Emit(tx, model.FormerID{Of: target, ExternalID: erased.ExternalID})
		}
		media.Release(tx.Tx, model.MediaIDs(erased.Media), 0)
		return s.reindex(ctx, tx.Tx, erased, absent())
	})
}
