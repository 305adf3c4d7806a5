package relation

import (
	"context"

	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/pair"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// StandingIn reads how a user stands to another, in a transaction of their pair's slot. It takes no lock, so a
// transaction may call it while it holds a row that a PairHook locks.
func StandingIn(ctx context.Context, tx *shard.Tx, user, other id.ID) (model.Standing, error) {
	row, err := tx.Pair.Query().Where(pair.Slot(tx.Slot), pair.LowID(min(user, other)), pair.HighID(max(user, other))).Only(ctx)
	if err != nil {
		return 0, ent.MaskNotFound(err)
	}
	between := pairOf(row)
	return between.standing(user), nil
}
