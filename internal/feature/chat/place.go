package chat

import (
	"cmp"
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/ent/message"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/shard"
)

// Numbers have no gaps, so after a backup is restored the lost messages' numbers go to new ones.
// An id is never given out again, and is dated, so it still tells where a client had got to.

// Around returns the numbers on either side of a message: the last that is not after it, and the
// first that is not before it. They are both its own, unless the conversation does not have it.
func (s *Service) Around(ctx context.Context, own *model.Membership, named id.ID) (last, first int, err error) {
	db := s.shards.For(own.ID.Slot())
	numbers, err := db.IDs(ctx, db.SQL().Select(message.FieldSeq).FromExpr(db.ByPrimaryKey(message.Table)).
		Where(entsql.And(shard.KeyedBy(message.FieldConversationID, own.ID), entsql.EQ(message.FieldID, named))))
	if len(numbers) > 0 {
		return int(numbers[0]), int(numbers[0]), err
	}
	// Ids rise with the numbers, but for messages that were sent within a moment of each other.
	last, first = own.FirstSeq-1, own.Head.Seq+1
	for err == nil && last+1 < first {
		middle := (last + first) / 2
		var at []id.ID
		at, err = db.IDs(ctx, db.SQL().Select(message.FieldID).From(entsql.Table(message.Table)).
			Where(entsql.And(shard.KeyedBy(message.FieldConversationID, own.ID), entsql.EQ(message.FieldSeq, middle))))
		if cmp.Or(at...) < named {
			last = middle
		} else {
			first = middle
		}
	}
	return last, first, err
}
