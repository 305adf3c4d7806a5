package chat

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/member"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// Roster holds the first message that each member of a conversation may read.
type Roster map[id.ID]int

func (s *Service) readRosters(ctx context.Context, conversations []id.ID) (map[id.ID]*Roster, error) {
	rosters := make(map[id.ID]*Roster, len(conversations))
	for _, in := range conversations {
		db, roster := s.shards.For(in.Slot()), Roster{}
		var user id.ID
		var first int
		query := db.SQL().Select(member.FieldUserID, member.FieldFirstSeq).From(entsql.Table(member.Table)).Where(shard.KeyedBy(member.FieldConversationID, in))
		if err := db.Select(ctx, query, func() { roster[user] = first }, (*int64)(&user), &first); err != nil {
			return nil, err
		}
		rosters[in] = &roster
	}
	return rosters, nil
}

// Roster returns all of a conversation's members.
func (s *Service) Roster(ctx context.Context, snapshot *cache.Snapshot, in id.ID) (Roster, error) {
	roster, err := s.rosters.One(ctx, snapshot, in)
	if err != nil {
		return nil, err
	}
	return *roster, nil
}

// FirstSeq returns the first message that a user may read, or zero if they are no member. It
// needs no SQL while the cache is warm.
func (s *Service) FirstSeq(ctx context.Context, snapshot *cache.Snapshot, in, user id.ID) (int, error) {
	if snapshot.Trusted() {
		roster, err := s.Roster(ctx, snapshot, in)
		return roster[user], err
	}
	found, err := s.Membership(ctx, in, user)
	if found == nil {
		return 0, err
	}
	return found.FirstSeq, nil
}
