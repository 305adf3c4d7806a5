package chat

import (
	"cmp"
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// OpenDirect returns the direct conversation between the viewer and a friend, and creates it if there is
// none. Each pair of users has at most one.
func (s *Service) OpenDirect(ctx context.Context, gate Gate, peer id.ID) (opened id.ID, err error) {
	viewer, err := gate.ViewerID(ctx)
	if err == nil && peer == viewer {
		return 0, fault.BadInput("userId", "A direct conversation needs another user.")
	}
	if err = cmp.Or(err, gate.RequireFriends(ctx, []id.ID{peer})); err != nil {
		return 0, err
	}
	low, high := min(viewer, peer), max(viewer, peer)
	err = s.outbox.Write(ctx, id.SlotOf(id.Pack([]id.ID{low, high})), func(ctx context.Context, tx *outbox.Tx) error {
		opened = tx.NewID()
		added, err := tx.InsertNew(ctx, shard.Insert(tx.Tx, &ent.Conversation{ID: opened, LowID: low, HighID: high, UpdatedAt: opened}))
		if added == 1 {
			join(tx, opened, 1, map[id.ID]id.ID{viewer: peer, peer: viewer}, []id.ID{viewer, peer})
		} else if err == nil {
			opened, err = tx.Conversation.Query().Where(conversation.Slot(tx.Slot), conversation.LowID(low), conversation.HighID(high)).OnlyID(ctx)
		}
		return err
	})
	return opened, err
}
