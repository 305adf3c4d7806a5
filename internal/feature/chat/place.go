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

// Sequence numbers have no gaps, so after a backup is restored, new messages reuse the numbers of the lost
// ones. An id is never reused and contains its time, so it still shows how far a client had read.

// Around returns the sequence numbers on either side of a message id: last is the highest that is not after
// it, and first is the lowest that is not before it. If the conversation has the message, both are its
// number.
func (s *Service) Around(ctx context.Context, own *model.ChatMembership, named id.ID) (last, first int, err error) {
	db := s.shards.For(own.ID.Slot())
	numbers, err := db.IDs(ctx, db.SQL().Select(message.FieldSeq).FromExpr(db.ByPrimaryKey(message.Table)).
		Where(entsql.And(shard.KeyedBy(message.FieldConversationID, own.ID), entsql.EQ(message.FieldID, named))))
	if len(numbers) > 0 {
		return int(numbers[0]), int(numbers[0]), err
	}
	// Binary search by id. Ids rise with sequence numbers, except among messages that were sent at almost the
	// same time.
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
