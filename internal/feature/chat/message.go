package chat

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync/atomic"

	entsql "entgo.io/ent/dialect/sql"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/ent/message"
	"github.com/kith/kith/internal/base/budget"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

// Sent is the event of a new message.
const Sent outbox.Topic[Sending] = "chat.sent"

// Sending names a new message.
type Sending struct {
	Conversation id.ID   `json:"conversation"`
	Message      id.ID   `json:"message"`
	Sender       id.ID   `json:"sender"`
	Media        []id.ID `json:"media,omitempty"`
}

func toMessage(row *ent.Message) *model.Message {
	return &model.Message{
		Content: model.Content{Text: row.Text, Media: model.Unpack[model.Media](row.Media)},
		ID:      row.ID, Conversation: row.ConversationID, Sender: row.SenderID, Packet: row.PacketID,
		Seq: row.Seq, RecallSeq: row.RecallSeq, IdempotencyKey: row.IdempotencyKey,
	}
}

// Messages returns those of the messages that exist.
func (s *Service) Messages(ctx context.Context, ids []id.ID) (map[id.ID]*model.Message, error) {
	found, _, err := s.readMessages(ctx, ids, math.MaxInt64)
	return found, err
}

// unpaidBytes is how much of some messages is kept before the budget has been asked.
const unpaidBytes = 1 << 20

// MessagesWithinBudget is Messages for a response. Unlike posts, messages are not shared through
// the cache, so each copy counts. Long ones are measured first and read again, because waiting
// for the budget in the middle of a read would keep a connection from others.
func (s *Service) MessagesWithinBudget(ctx context.Context, ids []id.ID) (map[id.ID]*model.Message, error) {
	found, bytes, err := s.readMessages(ctx, ids, unpaidBytes)
	if err = cmp.Or(err, budget.SpendText(ctx, int(bytes))); err != nil {
		return nil, err
	}
	if bytes > unpaidBytes {
		return s.Messages(ctx, ids)
	}
	return found, nil
}

// readMessages returns the size of all the messages, and keeps only the first keepBytes of them.
func (s *Service) readMessages(ctx context.Context, ids []id.ID, keepBytes int64) (map[id.ID]*model.Message, int64, error) {
	var bytes atomic.Int64
	found, err := shard.ByID(s.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) (rows []*ent.Message, err error) {
		var m ent.Message
		query := db.SQL().Select(ent.MessageTable.ColumnNames()...).From(entsql.Table(message.Table)).Where(shard.KeyedBy(message.FieldID, ids...))
		err = db.Select(ctx, query, func() {
			if bytes.Add(int64(len(m.Text)+len(m.Media))) <= keepBytes {
				rows = append(rows, new(m))
			}
		}, m.Targets()...)
		return rows, err
	}, func(row *ent.Message) (id.ID, *model.Message) { return row.ID, toMessage(row) })(ctx, ids)
	return found, bytes.Load(), err
}

// ScanMessages answers ranges of conversations' messages, by their numbers.
func (s *Service) ScanMessages(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{
		Table: message.Table, Owner: message.FieldConversationID, Position: message.FieldSeq, Item: message.FieldID, Index: "message_conversation_id_seq",
	}, ranges)
}

// ScanRecalls answers a range of a conversation's recalled messages from a number on, in the order of their recall.
func (s *Service) ScanRecalls(ctx context.Context, firstSeq int, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{
		Table: message.Table, Owner: message.FieldConversationID, Position: message.FieldRecallSeq, Item: message.FieldID,
		Filter: fmt.Sprintf("%s >= %d", message.FieldSeq, firstSeq), Index: "message_conversation_id_recall_seq",
	}, ranges)
}

// ScanSent answers a range of the owner's messages, in every conversation.
func (s *Service) ScanSent(ctx context.Context, r model.Range) (model.Run, error) {
	return s.shards.ScanEverywhere(ctx, shard.List{Table: message.Table, Owner: message.FieldSenderID, Item: message.FieldID, Index: "message_sender_id_id"}, r)
}

// Admit fails with NOT_FOUND unless the viewer is in a conversation. Otherwise refusal says why
// they may not send those texts there, if so; it is for a write that has yet to see its receipt.
func (s *Service) Admit(ctx context.Context, gate Gate, in id.ID, kind string, texts map[string]*string) (refusal, err error) {
	own, err := s.own(ctx, gate, in)
	if err != nil {
		return nil, err
	}
	if !own.IsGroup() {
		refusal = gate.Befriends(ctx, []id.ID{own.Peer})
		if fault.Is(refusal, fault.NotFound) || fault.Is(refusal, fault.Forbidden) {
			refusal = fault.New(fault.Forbidden, "Only friends can write to each other. What you have written stays readable.")
		}
	}
	if refusal != nil {
		return refusal, nil
	}
	return s.pipeline.Screen.Check(ctx, screen.Write(kind, own.User, texts)), nil
}

// Send stores the viewer's message and returns its id.
func (s *Service) Send(ctx context.Context, gate Gate, in id.ID, draft content.Draft, idempotencyKey string) (sent id.ID, err error) {
	sender, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, draft.Require(post.TextLimit())); err != nil {
		return 0, err
	}
	refusal, err := s.Admit(ctx, gate, in, "message", map[string]*string{"text": &draft.Text})
	if err != nil {
		return 0, err
	}
	var own *model.Membership
	return s.pipeline.Create(ctx, content.Creation{
		Slot: in.Slot(), Media: draft.Media, Refusal: refusal,
		Attempt: idempotency.Attempt{Key: &idempotencyKey, User: sender, Within: in, Input: draft.Form().Spell()},
		Lock: func(ctx context.Context, tx *outbox.Tx) (err error) {
			own, err = Lock(ctx, tx.Tx, in, sender)
			return err
		},
		Store: func(_ context.Context, tx *outbox.Tx, created id.ID, files []model.Media) error {
			Append(tx, own, model.Message{ID: created, Content: model.Content{Text: draft.Text, Media: files}, IdempotencyKey: idempotencyKey})
			return nil
		},
	})
}

// Append gives a member's message the next number of a conversation that Lock has returned.
func Append(tx *outbox.Tx, own *model.Membership, m model.Message) {
	seq := own.Head.Seq + 1
	tx.Queue(shard.Insert(tx.Tx, &ent.Message{
		ID: m.ID, ConversationID: own.ID, Seq: seq, SenderID: own.User, Text: m.Text, Media: model.Pack(m.Media), PacketID: m.Packet, IdempotencyKey: m.IdempotencyKey,
	}))
	tx.Queue(change(tx.Tx, own.ID).Set(conversation.FieldLastSeq, seq).Set(conversation.FieldLastMessageID, m.ID).Set(conversation.FieldUpdatedAt, touched(tx.Tx, own)))
	setMarks(tx.Tx, own, model.Marks{Delivered: seq, Read: seq})
	if own.Marks.Read < own.Head.Seq {
		signal(tx, cache.ChatChanged, own, own.User, own.Peer)
	}
	announce(tx, own)
	Sent.Emit(tx, Sending{own.ID, m.ID, own.User, model.MediaIDs(m.Media)})
	tx.Record(model.MessageSent, own.User, id.Message.Of(m.ID))
}

// announce wakes a conversation's readers. A group has one signal, whatever its size.
func announce(tx *outbox.Tx, in *model.Membership) {
	if in.IsGroup() {
		signal(tx, cache.ChatMessage, in, in.ID)
	} else {
		signal(tx, cache.ChatMessage, in, in.User, in.Peer)
	}
}

func signal(tx *outbox.Tx, kind cache.Kind, in *model.Membership, to ...id.ID) {
	for _, listened := range to {
		if listened != 0 {
			tx.Signal(kind.Of(listened), in.ID)
		}
	}
}
