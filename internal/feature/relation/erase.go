package relation

import (
	"context"
	"slices"

	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/ent/relationchange"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/slice"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

const pairsPerEvent = 100

// nextOthers returns the next page of the users who have ever had a relation with the given user,
// in the order of their ids.
func (s *Service) nextOthers(ctx context.Context, of, after id.ID) ([]model.Run, error) {
	others := shard.List{Table: relation.Table, Owner: relation.FieldOwnerID, Position: relation.FieldOtherID, Item: relation.FieldOtherID}
	return s.shards.Scan(ctx, others, []model.Range{{Owner: of, Above: after, Below: id.Max, Ascending: true, Limit: pairsPerEvent}})
}

// Erase is an erasure step. It resets the user's pairs to empty, which corrects the other users'
// lists and counts as an unfollow would, and ends their friend requests. Then it deletes the user's change
// log.
func (s *Service) Erase(ctx context.Context, of, after id.ID) (id.ID, error) {
	runs, err := s.nextOthers(ctx, of, after)
	if err != nil {
		return 0, err
	}
	pairs, err := gatherPairs(ctx, s.shards, slice.Map(runs[0].Entries, func(e model.Entry) key { return key{of, e.Item} }))
	if err != nil {
		return 0, err
	}
	withRequests, err := pairsWithRequests(ctx, s.shards, of, model.Items(runs[0].Entries))
	if err != nil {
		return 0, err
	}
	inUse := slices.DeleteFunc(slices.Clone(runs[0].Entries), func(e model.Entry) bool {
		p := pairs[key{of, e.Item}.pair()]
		return p == nil || p.Sides[0].Acts|p.Sides[1].Acts == 0 && withRequests[e.Item] == nil
	})
	err = s.changeEach(ctx, of, inUse, func(e model.Entry, p *Pair) { p.Sides, p.request = emptyPair(of, e.Item).Sides, FriendRequest{} })
	if err != nil {
		return 0, err
	}
	if runs[0].More {
		return runs[0].Entries[len(runs[0].Entries)-1].Position, nil
	}
	_, err = s.shards.For(of.Slot()).RelationChange.Delete().Where(shard.Keyed(relationchange.FieldOwnerID, of)).Exec(ctx)
	return 0, err
}
