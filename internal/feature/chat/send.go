package chat

import (
	"cmp"
	"context"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/content"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/post"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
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
	// InRequest is set if the message is part of a request, which alerts nobody.
	InRequest bool `json:"inRequest,omitempty"`
	// Seq is the message's number. The first release gives neither it nor MemberCount.
	Seq         int `json:"seq,omitempty"`
	MemberCount int `json:"memberCount,omitempty"`
}

// Draft is a message as a client sends it.
type Draft struct {
	content.Draft
	// ReplyTo is the message that it answers, and Forward the one whose text and files it sends again. Either may be nil.
	ReplyTo, Forward *id.ID
}

func (d Draft) check() error {
	switch {
	case d.Forward == nil:
		return d.Require(post.TextLimit())
	case d.Text != "" || len(d.Media) > 0:
		return fault.BadInput("forwardId", "forwardId goes without text and mediaIds. Send those in a message of their own.")
	}
	return nil
}

func (d Draft) form() idempotency.Form {
	given := func(named *id.ID) string {
		if named == nil {
			return ""
		}
		return id.Message.Of(*named).String()
	}
	return d.Form().WithGiven("ReplyTo", given(d.ReplyTo)).WithGiven("Forward", given(d.Forward))
}

// Admit checks whether the viewer may send a red packet with the texts to a conversation. err is NOT_FOUND if they
// are not a member. Any other reason is returned as refusal. The caller reports that only after it has checked the
// idempotency receipt, so that a retry of a write that succeeded is not refused.
func (s *Service) Admit(ctx context.Context, gate Gate, conversationID id.ID, texts screen.Content) (refusal, err error) {
	own, err := s.viewerMembership(ctx, gate, conversationID)
	if err != nil {
		return nil, err
	}
	reach, refusal := reachIn(ctx, gate, own)
	if refusal = cmp.Or(refusal, checkSending(own, reach, false)); refusal != nil {
		return refusal, nil
	}
	return s.pipeline.Screen.Check(ctx, texts), nil
}

// Send stores the viewer's message and returns its id.
func (s *Service) Send(ctx context.Context, gate Gate, conversationID id.ID, draft Draft, idempotencyKey string) (sent id.ID, err error) {
	sender, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, draft.check()); err != nil {
		return 0, err
	}
	own, err := s.viewerMembership(ctx, gate, conversationID)
	if err != nil {
		return 0, err
	}
	attempt := idempotency.Attempt{Key: &idempotencyKey, User: sender, Within: conversationID, Input: draft.form().Encode()}
	reach, refusal := reachIn(ctx, gate, own)
	if refusal == nil {
		draft.Draft, refusal = s.compose(ctx, gate, own, reach, draft, attempt)
	}
	return s.pipeline.Create(ctx, content.Creation{
		Slot: conversationID.Slot(), Media: draft.Media, Refusal: refusal, Attempt: attempt,
		Lock: func(ctx context.Context, tx *outbox.Tx) (err error) {
			own, err = Lock(ctx, tx.Tx, conversationID, sender)
			return err
		},
		Store: func(ctx context.Context, tx *outbox.Tx, created id.ID, files []model.Media) error {
			reach, err := confirmReach(ctx, tx, own, reach)
			if err != nil {
				return err
			}
			if err := checkSending(own, reach, len(files) == 0); err != nil { // Another message may have come since compose.
				return err
			}
			m := model.Message{ID: created, Content: model.Content{Text: draft.Text, Media: files, Custom: draft.Custom}, IdempotencyKey: idempotencyKey}
			if draft.ReplyTo != nil {
				m.ReplyTo = *draft.ReplyTo
			}
			if privacy.WritesFreely(sender, own.Request, reach) {
				Append(tx, own, m)
			} else {
				beginRequest(tx, own)
				insert(tx, own, m)
			}
			return nil
		},
	})
}

// compose checks a draft and returns what is to be stored. For a forward, that has the text of the original and
// copies of its files, which belong to the sender and so outlive the original.
func (s *Service) compose(ctx context.Context, gate Gate, own *model.ChatMembership, reach model.Reach, draft Draft, attempt idempotency.Attempt) (content.Draft, error) {
	composed, original := draft.Draft, &model.Message{}
	var err error
	if draft.Forward != nil {
		if original, err = s.forwardable(ctx, gate, *draft.Forward); err != nil {
			return composed, err
		}
		composed.Text = original.Text
	}
	if err := checkSending(own, reach, len(draft.Media)+len(original.Media) == 0); err != nil {
		return composed, err
	}
	if draft.ReplyTo != nil {
		if err := s.checkReplyTo(ctx, gate, own, *draft.ReplyTo); err != nil {
			return composed, err
		}
	}
	err = s.pipeline.Screen.Check(ctx, screen.Write("message", own.User, map[string]*string{"text": &composed.Text}).WithCustom(draft.Custom))
	if err == nil && len(original.Media) > 0 {
		composed.Media, err = s.pipeline.Files.Copy(ctx, attempt, original.Media)
	}
	if err == nil && composed.IsBlank() {
		err = fault.BadInput("forwardId", "That message has no text and no file to forward.")
	}
	return composed, err
}

func (s *Service) forwardable(ctx context.Context, gate Gate, target id.ID) (*model.Message, error) {
	original, _, err := s.readable(ctx, gate, target)
	switch {
	case err != nil:
		return nil, err
	case original.RecallSeq != 0:
		return nil, errRecalled("forwarded")
	case original.Packet != 0:
		return nil, fault.New(fault.Forbidden, "A message that carries a red packet cannot be forwarded.")
	}
	return original, nil
}

func (s *Service) checkReplyTo(ctx context.Context, gate Gate, own *model.ChatMembership, target id.ID) error {
	answered, _, err := s.readable(ctx, gate, target)
	if err == nil && answered.Conversation != own.ID {
		return fault.BadInput("replyToId", "replyToId names a message of another conversation. Forward it instead.")
	}
	return err
}

// Append stores the message of a member who writes freely, which ends a pending request. own must come from Lock
// in the same transaction.
func Append(tx *outbox.Tx, own *model.ChatMembership, m model.Message) {
	if own.Request.IsPending() {
		settleRequest(tx, own)
	} else if own.Marks.Read < own.Head.Seq { // Sending marks the earlier messages read.
		signal(tx, cache.ChatChanged, own, own.User, own.Peer)
	}
	insert(tx, own, m)
}

// insert stores a message under the conversation's next sequence number.
func insert(tx *outbox.Tx, own *model.ChatMembership, m model.Message) {
	seq := own.Head.Seq + 1
	tx.Queue(shard.Insert(tx.Tx, &ent.Message{
		ID: m.ID, ConversationID: own.ID, Seq: seq, SenderID: own.User, Text: m.Text, Media: model.Pack(m.Media), Custom: m.Custom.Column(),
		PacketID: m.Packet, IdempotencyKey: m.IdempotencyKey, ReplyToID: m.ReplyTo,
	}))
	tx.Queue(updateConversation(tx.Tx, own.ID).Set(conversation.FieldLastSeq, seq).Set(conversation.FieldLastMessageID, m.ID).Set(conversation.FieldUpdatedAt, nextUpdatedAt(tx.Tx, own)))
	setMarks(tx.Tx, own, model.Marks{Delivered: seq, Read: seq})
	announce(tx, cache.ChatMessage, own)
	Sent.Emit(tx, Sending{own.ID, m.ID, own.User, model.MediaIDs(m.Media), own.Request.IsPending(), seq, own.MemberCount})
	tx.Count(model.NewMessages, 1)
	tx.Record(model.MessageSent, own.User, id.Message.Of(m.ID))
}
