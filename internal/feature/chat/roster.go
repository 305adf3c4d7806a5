package chat

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/member"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/store/shard"
)

// Roster maps each member of a conversation to the sequence number of the first message that they may read.
type Roster map[id.ID]int

func (s *Service) readRosters(ctx context.Context, conversations []id.ID) (map[id.ID]*Roster, error) {
	rosters := make(map[id.ID]*Roster, len(conversations))
	for _, conversationID := range conversations {
		db, roster := s.shards.For(conversationID.Slot()), Roster{}
		var user id.ID
		var first int
		query := db.SQL().Select(member.FieldUserID, member.FieldFirstSeq).From(entsql.Table(member.Table)).Where(shard.KeyedBy(member.FieldConversationID, conversationID))
		if err := db.Select(ctx, query, func() { roster[user] = first }, (*int64)(&user), &first); err != nil {
			return nil, err
		}
		rosters[conversationID] = &roster
	}
	return rosters, nil
}

// Roster returns all of a conversation's members.
func (s *Service) Roster(ctx context.Context, snapshot *cache.Snapshot, conversationID id.ID) (Roster, error) {
	roster, err := s.rosters.One(ctx, snapshot, conversationID)
	if err != nil {
		return nil, err
	}
	return *roster, nil
}

// FirstSeq returns the sequence number of the first message that a user may read, or zero if they are not a
// member. It needs no SQL while the cache is warm.
func (s *Service) FirstSeq(ctx context.Context, snapshot *cache.Snapshot, conversationID, user id.ID) (int, error) {
	if snapshot.Trusted() {
		roster, err := s.Roster(ctx, snapshot, conversationID)
		return roster[user], err
	}
	found, err := s.Membership(ctx, conversationID, user)
	if found == nil {
		return 0, err
	}
	return found.FirstSeq, nil
}
