package relation

import (
	"context"

	"github.com/kith/kith/ent/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/shard"
)

// List is one of a user's lists of other users, named by the column that orders it.
type List string

// The lists.
const (
	Following List = relation.FieldFollowingAt
	Followers List = relation.FieldFollowerAt
	Friends   List = relation.FieldFriendAt
)

// Scan answers ranges of users' lists.
func (s *Service) Scan(ctx context.Context, list List, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{
		Table: relation.Table, Owner: relation.FieldOwnerID, Position: string(list), Item: relation.FieldOtherID,
	}, ranges)
}
