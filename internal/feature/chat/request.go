package chat

import (
	"context"
	"fmt"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/conversation"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/feature/relation"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/privacy"
	"github.com/kith/kith/internal/store/outbox"
)

// requestTexts is how many messages a stranger may send before their request is accepted.
const requestTexts = 3

func requestOf(row *ent.Conversation) model.MessageRequest {
	return model.MessageRequest{State: row.RequestState, From: row.RequesterID, AfterSeq: row.RequestAfterSeq}
}

// setRequest stores the request of a locked conversation, and tells the given users that their lists have changed.
func setRequest(tx *outbox.Tx, conversationID id.ID, to model.MessageRequest, tell ...id.ID) {
	tx.Queue(updateConversation(tx.Tx, conversationID).Set(conversation.FieldRequestState, to.State).
		Set(conversation.FieldRequesterID, to.From).Set(conversation.FieldRequestAfterSeq, to.AfterSeq))
	tx.Stale(cache.Roster.Of(conversationID))
	for _, user := range tell {
		tx.Signal(cache.ChatJoined.Of(user), conversationID)
	}
}

// checkSending fails unless the member may send a message now. isText says that it has no file and no red packet.
// A declined request gets the same answers as an open one.
func checkSending(own *model.ChatMembership, reach model.Reach, isText bool) error {
	switch {
	case privacy.WritesFreely(own.User, own.Request, reach):
		return nil
	case !privacy.MayWriteIn(own.User, own.Request, reach):
		return errMayNotWrite()
	case !isText:
		return fault.New(fault.Forbidden, "A message request holds only text. Files and red packets can be sent once it is accepted.")
	case own.Request.From != 0 && own.Head.Seq-own.Request.AfterSeq >= requestTexts:
		return fault.TooMuch("", requestTexts, "A message request holds at most %d messages. You can send more once it is accepted.", requestTexts)
	}
	return nil
}

// confirmReach corrects a reach that was read before the conversation was locked. A block or a friendship since then
// has run its hook already, and so would miss a request that this transaction begins or accepts. A later one waits for
// the lock. Friends and those who have accepted a request change no request, and are spared the read.
func confirmReach(ctx context.Context, tx *outbox.Tx, own *model.ChatMembership, reach model.Reach) (model.Reach, error) {
	if reach == model.ReachableAsFriend || reach == model.Unreachable || own.Request.State == model.RequestAccepted {
		return reach, nil
	}
	toPeer, err := relation.StandingIn(ctx, tx.Tx, own.User, own.Peer)
	switch {
	case !privacy.ListsUser(toPeer):
		return model.Unreachable, err
	case privacy.MayWriteTo(toPeer):
		return model.ReachableAsFriend, err
	}
	return reach, err
}

// beginRequest makes the member's next message the first of a request, unless they have begun one.
func beginRequest(tx *outbox.Tx, own *model.ChatMembership) {
	if own.Request.From == 0 {
		own.Request = model.MessageRequest{State: model.RequestOpen, From: own.User, AfterSeq: own.Head.Seq}
		setRequest(tx, own.ID, own.Request, own.User)
		if own.Request.AfterSeq > 0 { // Those of the earlier messages that were unread leave the recipient's total.
			tx.Signal(cache.ChatMessage.Of(own.Peer), own.ID)
		}
	}
}

// settleRequest ends a pending request, because a member writes freely. If that is its recipient, they accept it.
// Otherwise the two are friends, who need none.
func settleRequest(tx *outbox.Tx, own *model.ChatMembership) {
	settled := model.MessageRequest{}
	if own.Request.Awaits(own.User) {
		settled.State = model.RequestAccepted
	}
	own.Request = settled
	setRequest(tx, own.ID, settled, own.User, own.Peer)
}

// AnswerRequest accepts or declines a request that the viewer was sent. One that was declined may still be
// accepted. It is idempotent.
func (s *Service) AnswerRequest(ctx context.Context, gate Gate, conversationID id.ID, accept bool) error {
	before, err := s.viewerMembership(ctx, gate, conversationID)
	if err != nil {
		return err
	}
	reach, err := reachIn(ctx, gate, before)
	if err != nil {
		return err
	}
	return s.outbox.Write(ctx, conversationID.Slot(), func(ctx context.Context, tx *outbox.Tx) error {
		own, err := Lock(ctx, tx.Tx, conversationID, before.User)
		if err != nil {
			return err
		}
		reach, err := confirmReach(ctx, tx, own, reach)
		switch {
		case err != nil:
			return err
		case accept && own.Request.State == model.RequestAccepted:
			tx.Stale(cache.Roster.Of(conversationID))
		case !own.Request.Awaits(own.User):
			return fault.New(fault.Forbidden, "This conversation is not a message request that awaits your answer.")
		case !accept:
			own.Request.State = model.RequestDeclined
			setRequest(tx, conversationID, own.Request, own.User)
		case reach == model.Unreachable:
			return fault.Missing("message request")
		default:
			settleRequest(tx, own)
		}
		return nil
	})
}

// EndRequest is for the transaction in which one user blocks another, which is in the slot of their conversation.
// It declines an open request and withdraws an acceptance, so that unblocking brings back neither.
func EndRequest(ctx context.Context, tx *outbox.Tx, blocker, blocked id.ID) error {
	row, err := lockDirect(ctx, tx, blocker, blocked)
	if row == nil {
		return err
	}
	switch request := requestOf(row); request.State {
	case model.RequestOpen:
		request.State = model.RequestDeclined
		setRequest(tx, row.ID, request)
	case model.RequestAccepted:
		setRequest(tx, row.ID, model.MessageRequest{})
	default:
	}
	return nil
}

// WaiveRequest is for the transaction in which two users become friends. It makes a request between them an
// ordinary conversation.
func WaiveRequest(ctx context.Context, tx *outbox.Tx, one, other id.ID) error {
	row, err := lockDirect(ctx, tx, one, other)
	if row != nil && row.RequesterID != 0 {
		setRequest(tx, row.ID, model.MessageRequest{}, one, other)
	}
	return err
}

// ScanRequests is Scan for the requests that await the owner's answer.
func (s *Service) ScanRequests(ctx context.Context, r model.Range) (found []*model.ChatMembership, more bool, err error) {
	return s.scan(ctx, r, fmt.Sprintf("c.request_state = %d AND c.requester_id <> m.user_id", model.RequestOpen))
}
