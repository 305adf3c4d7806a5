package post

import (
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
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

// Dependent deletes some of what another feature keeps in a post's slot for that post, and
// reports whether nothing is left.
type Dependent func(ctx context.Context, tx *outbox.Tx, post id.ID) (bare bool, err error)

// OnErase adds a dependent. They are all added before the service is used.
func (s *Service) OnErase(dependent Dependent) { s.dependents = append(s.dependents, dependent) }

// Erase is a step of an erasure. It deletes the user's posts.
func (s *Service) Erase(ctx context.Context, of, _ id.ID) (id.ID, error) {
	runs, err := s.scanTimelines(ctx, []model.Range{model.Newest(of, postsPerErasure)})
	if err != nil {
		return 0, err
	}
	for _, entry := range runs[0].Entries {
		if err := s.erase(ctx, entry.Item, func(*ent.Post) bool { return true }); err != nil {
			return 0, err
		}
	}
	return id.ID(len(runs[0].Entries)), nil
}

// erase deletes the row of a post that is still due, once nothing depends on it. One with
// much on it takes several calls.
func (s *Service) erase(ctx context.Context, target id.ID, due func(*ent.Post) bool) error {
	return s.outbox.Write(ctx, target.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		row, err := tx.Post.Query().Where(shard.Keyed(post.FieldID, target), shard.Locked).Only(ctx)
		if err != nil || !due(row) {
			return ent.MaskNotFound(err)
		}
		for _, dependent := range s.dependents {
			if bare, err := dependent(ctx, tx, target); err != nil || !bare {
				return err
			}
		}
		_, erased := toPost(row)
		tx.Stale(cache.Post.Of(target), cache.Timeline.Of(erased.Source()))
		tx.Queue(tx.SQL().Delete(importkey.Table).Where(shard.KeyedBy(importkey.FieldID, target)))
		tx.Queue(tx.SQL().Delete(discard.Table).Where(shard.KeyedBy(discard.FieldID, target)))
		tx.Queue(tx.SQL().Delete(post.Table).Where(shard.KeyedBy(post.FieldID, target)))
		announce(tx, erased, nil)
		record(tx, erased.Author, erased, absent())
		media.Release(tx.Tx, model.MediaIDs(erased.Media), 0)
		return reindex(ctx, tx.Tx, erased, absent())
	})
}
