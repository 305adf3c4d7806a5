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
	"github.com/kith/kith/internal/base/custom"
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

// Sending is the payload of Sent.
type Sending struct {
	Conversation id.ID   `json:"conversation"`
	Message      id.ID   `json:"message"`
	Sender       id.ID   `json:"sender"`
	Media        []id.ID `json:"media,omitempty"`
}

func toMessage(row *ent.Message) *model.Message {
	m := &model.Message{
		Content: model.Content{Text: row.Text, Media: model.Unpack[model.Media](row.Media)},
		ID:      row.ID, Conversation: row.ConversationID, Sender: row.SenderID, Packet: row.PacketID,
		Seq: row.Seq, RecallSeq: row.RecallSeq, IdempotencyKey: row.IdempotencyKey,
	}
	if row.RecallSeq == 0 { // A server of the first release recalls a message without clearing this column.
		m.Custom = custom.Data(row.Custom)
	}
	return m
}

// Messages returns those of the messages that exist.
func (s *Service) Messages(ctx context.Context, ids []id.ID) (map[id.ID]*model.Message, error) {
	found, _, err := s.readMessages(ctx, ids, math.MaxInt64)
	return found, err
}

// maxBytesBeforeBudget is how many bytes of messages a read may keep before it has charged the request's
// budget.
const maxBytesBeforeBudget = 1 << 20

// MessagesWithinBudget is like Messages, but charges the messages' size to the request's budget. Unlike
// posts, messages are not shared through the cache, so each copy counts. A large result is measured first and
// read again after the charge, because waiting for the budget in the middle of a read would hold a database
// connection.
func (s *Service) MessagesWithinBudget(ctx context.Context, ids []id.ID) (map[id.ID]*model.Message, error) {
	found, bytes, err := s.readMessages(ctx, ids, maxBytesBeforeBudget)
	if err = cmp.Or(err, budget.SpendText(ctx, int(bytes))); err != nil {
		return nil, err
	}
	if bytes > maxBytesBeforeBudget {
		return s.Messages(ctx, ids)
	}
	return found, nil
}

// readMessages returns the messages that fit in the first keepBytes, and the total size of all of them.
func (s *Service) readMessages(ctx context.Context, ids []id.ID, keepBytes int64) (map[id.ID]*model.Message, int64, error) {
	var bytes atomic.Int64
	found, err := shard.ByID(s.shards, func(ctx context.Context, db *shard.DB, ids []id.ID) (rows []*ent.Message, err error) {
		var m ent.Message
		query := db.SQL().Select(ent.MessageTable.ColumnNames()...).From(entsql.Table(message.Table)).Where(shard.KeyedBy(message.FieldID, ids...))
		err = db.Select(ctx, query, func() {
			total := bytes.Add(int64(len(m.Text) + len(m.Media) + len(m.Custom)))
			if total <= keepBytes {
				rows = append(rows, new(m))
			}
		}, m.Targets()...)
		return rows, err
	}, func(row *ent.Message) (id.ID, *model.Message) { return row.ID, toMessage(row) })(ctx, ids)
	return found, bytes.Load(), err
}

// ScanMessages reads ranges of conversations' messages, ordered by sequence number.
func (s *Service) ScanMessages(ctx context.Context, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{
		Table: message.Table, Owner: message.FieldConversationID, Position: message.FieldSeq, Item: message.FieldID, Index: "message_conversation_id_seq",
	}, ranges)
}

// ScanRecalls reads ranges of a conversation's recalled messages, in the order of their recall. It leaves out
// messages numbered below firstSeq.
func (s *Service) ScanRecalls(ctx context.Context, firstSeq int, ranges []model.Range) ([]model.Run, error) {
	return s.shards.Scan(ctx, shard.List{
		Table: message.Table, Owner: message.FieldConversationID, Position: message.FieldRecallSeq, Item: message.FieldID,
		Filter: fmt.Sprintf("%s >= %d", message.FieldSeq, firstSeq), Index: "message_conversation_id_recall_seq",
	}, ranges)
}

// ScanSent reads a range of the messages that the owner has sent, across all conversations.
func (s *Service) ScanSent(ctx context.Context, r model.Range) (model.Run, error) {
	return s.shards.ScanEverywhere(ctx, shard.List{Table: message.Table, Owner: message.FieldSenderID, Item: message.FieldID, Index: "message_sender_id_id"}, r)
}

// Admit checks whether the viewer may send the texts to a conversation. err is NOT_FOUND if they are not a
// member. Any other reason is returned as refusal. The caller reports that only after it has checked the
// idempotency receipt, so that a retry of a write that succeeded is not refused.
func (s *Service) Admit(ctx context.Context, gate Gate, conversationID id.ID, texts screen.Content) (refusal, err error) {
	own, err := s.viewerMembership(ctx, gate, conversationID)
	if err != nil {
		return nil, err
	}
	if !own.IsGroup() {
		refusal = gate.RequireFriends(ctx, []id.ID{own.Peer})
		if fault.Is(refusal, fault.NotFound) || fault.Is(refusal, fault.Forbidden) {
			refusal = fault.New(fault.Forbidden, "Only friends can write to each other. What you have written stays readable.")
		}
	}
	if refusal != nil {
		return refusal, nil
	}
	return s.pipeline.Screen.Check(ctx, texts), nil
}

// Send stores the viewer's message and returns its id.
func (s *Service) Send(ctx context.Context, gate Gate, conversationID id.ID, draft content.Draft, idempotencyKey string) (sent id.ID, err error) {
	sender, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, draft.Require(post.TextLimit())); err != nil {
		return 0, err
	}
	refusal, err := s.Admit(ctx, gate, conversationID, screen.Write("message", sender, map[string]*string{"text": &draft.Text}).WithCustom(draft.Custom))
	if err != nil {
		return 0, err
	}
	var own *model.ChatMembership
	return s.pipeline.Create(ctx, content.Creation{
		Slot: conversationID.Slot(), Media: draft.Media, Refusal: refusal,
		Attempt: idempotency.Attempt{Key: &idempotencyKey, User: sender, Within: conversationID, Input: draft.Form().Encode()},
		Lock: func(ctx context.Context, tx *outbox.Tx) (err error) {
			own, err = Lock(ctx, tx.Tx, conversationID, sender)
			return err
		},
		Store: func(_ context.Context, tx *outbox.Tx, created id.ID, files []model.Media) error {
			Append(tx, own, model.Message{ID: created, Content: model.Content{Text: draft.Text, Media: files, Custom: draft.Custom}, IdempotencyKey: idempotencyKey})
			return nil
		},
	})
}

// Append stores a member's message under the conversation's next sequence number. own must come from Lock in
// the same transaction.
func Append(tx *outbox.Tx, own *model.ChatMembership, m model.Message) {
	seq := own.Head.Seq + 1
	tx.Queue(shard.Insert(tx.Tx, &ent.Message{
		ID: m.ID, ConversationID: own.ID, Seq: seq, SenderID: own.User, Text: m.Text, Media: model.Pack(m.Media), Custom: m.Custom.Column(),
		PacketID: m.Packet, IdempotencyKey: m.IdempotencyKey,
	}))
	tx.Queue(updateConversation(tx.Tx, own.ID).Set(conversation.FieldLastSeq, seq).Set(conversation.FieldLastMessageID, m.ID).Set(conversation.FieldUpdatedAt, nextUpdatedAt(tx.Tx, own)))
	setMarks(tx.Tx, own, model.Marks{Delivered: seq, Read: seq})
	if own.Marks.Read < own.Head.Seq {
		signal(tx, cache.ChatChanged, own, own.User, own.Peer)
	}
	announce(tx, own)
	Sent.Emit(tx, Sending{own.ID, m.ID, own.User, model.MediaIDs(m.Media)})
	tx.Count(model.NewMessages, 1)
	tx.Record(model.MessageSent, own.User, id.Message.Of(m.ID))
}

// announce wakes a conversation's readers. A group has one signal, whatever its size.
func announce(tx *outbox.Tx, m *model.ChatMembership) {
	if m.IsGroup() {
		signal(tx, cache.ChatMessage, m, m.ID)
	} else {
		signal(tx, cache.ChatMessage, m, m.User, m.Peer)
	}
}

// signal sends a signal about the conversation to each of the ids, which name users or a group. It skips
// zero, which is the Peer of a group's member.
func signal(tx *outbox.Tx, kind cache.Kind, m *model.ChatMembership, to ...id.ID) {
	for _, listener := range to {
		if listener != 0 {
			tx.Signal(kind.Of(listener), m.ID)
		}
	}
}
