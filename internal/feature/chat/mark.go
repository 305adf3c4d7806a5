package chat

import (
	"context"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent/member"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Mark says that the viewer has received, or also read, the messages up to a number.
func (s *Service) Mark(ctx context.Context, gate Gate, in id.ID, seq int, read bool) error {
	own, err := s.own(ctx, gate, in)
	if err == nil && seq < 0 {
		return fault.BadInput("seq", "seq must not be negative.")
	} else if err != nil {
		return err
	}
	to := model.Marks{Delivered: min(seq, own.Head.Seq)}
	if read {
		to.Read = to.Delivered
	}
	if to.Read <= own.Marks.Read && (to.Delivered <= own.Marks.Delivered || own.IsGroup()) {
		return nil
	}
	return s.outbox.Write(ctx, in.Slot(), func(_ context.Context, tx *outbox.Tx) error {
		if !own.IsGroup() { // Each of the two writes both rows. A group's readers need not wait for each other.
			hold(tx.Tx, in)
		}
		setMarks(tx.Tx, own, to)
		signal(tx, cache.ChatChanged, own, own.User, own.Peer)
		return nil
	})
}

// setMarks moves a member's marks, and their peer's copy, forwards only.
func setMarks(tx *shard.Tx, own *model.Membership, to model.Marks) {
	raise := func(user id.ID, delivered, read string) {
		atLeast := func(column string, seq int) entsql.Querier { return entsql.Expr(shard.AtLeast(column, int64(seq))) }
		tx.Queue(tx.SQL().Update(member.Table).Set(delivered, atLeast(delivered, to.Delivered)).Set(read, atLeast(read, to.Read)).
			Where(entsql.And(shard.KeyedBy(member.FieldConversationID, own.ID), entsql.EQ(member.FieldUserID, user))))
	}
	raise(own.User, member.FieldDeliveredSeq, member.FieldReadSeq)
	if !own.IsGroup() {
		raise(own.Peer, member.FieldPeerDeliveredSeq, member.FieldPeerReadSeq)
	}
}
