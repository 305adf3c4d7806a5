package redpacket

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/kith/kith/cache"
	"github.com/kith/kith/ent"
	"github.com/kith/kith/ent/packet"
	"github.com/kith/kith/ent/transfer"
	"github.com/kith/kith/internal/base/fault"
	"github.com/kith/kith/internal/base/id"
	"github.com/kith/kith/internal/base/text"
	"github.com/kith/kith/internal/feature/chat"
	"github.com/kith/kith/internal/feature/content/screen"
	"github.com/kith/kith/internal/feature/wallet"
	"github.com/kith/kith/internal/model"
	"github.com/kith/kith/internal/store/idempotency"
	"github.com/kith/kith/internal/store/outbox"
	"github.com/kith/kith/internal/store/shard"
)

const (
	maxShares          = 500
	greetingCharacters = 300
)

// debited is the event of a new transfer.
const debited outbox.Topic[id.ID] = "redpacket.debited"

// Order describes a packet to send. Transfers store its JSON and idempotency receipts hash it,
// so a new field goes last and needs omitzero.
type Order struct {
	Conversation   id.ID                `json:"conversation"`
	Total          model.Amount         `json:"total"`
	ShareCount     int                  `json:"shares"`
	Split          model.RedPacketSplit `json:"split"`
	Greeting       string               `json:"greeting"`
	IdempotencyKey string               `json:"key"`
}

func (o Order) check() error {
	switch {
	case o.ShareCount > maxShares:
		return fault.TooMuch("shareCount", maxShares, "A red packet has at most %d shares.", maxShares)
	case o.ShareCount < 1:
		return fault.BadInput("shareCount", "shareCount must be at least 1.")
	case o.Total < model.Amount(o.ShareCount):
		return fault.BadInput("total", "total must be at least shareCount, so that each share is at least 1.")
	}
	return cmp.Or(o.Total.Check("total"), text.Characters(greetingCharacters).Check("greeting", o.Greeting))
}

// Send debits the viewer, and returns the id of the message that carries their packet.
func (s *Service) Send(ctx context.Context, gate chat.Gate, order Order) (id.ID, error) {
	sender, err := gate.ViewerID(ctx)
	if err = cmp.Or(err, order.check()); err != nil {
		return 0, err
	}
	refusal, err := s.chats.Admit(ctx, gate, order.Conversation, screen.Write("packet", sender, map[string]*string{"greeting": &order.Greeting}))
	if err != nil {
		return 0, err
	}
	transferID, err := s.debit(ctx, sender, order, refusal)
	if err != nil {
		return 0, err
	}
	made, err := s.deliver(ctx, transferID)
	if err != nil {
		return 0, err
	}
	switch fault.Code(made.Rejection) {
	case fault.NotFound:
		return 0, fault.Missing("conversation")
	case fault.Conflict:
		return 0, idempotency.Reused()
	default:
		return made.MessageID, nil
	}
}

// debit takes the total from the sender's wallet, creates the transfer, and returns its id. It returns
// refusal only if the order is not a retry of one that succeeded.
func (s *Service) debit(ctx context.Context, sender id.ID, order Order, refusal error) (transferID id.ID, err error) {
	stored, err := json.Marshal(order)
	if err != nil {
		return 0, err
	}
	// Within is negated because the message gets its own receipt for this key, perhaps in the same slot.
	attempt := idempotency.Attempt{Key: &order.IdempotencyKey, User: sender, Within: -order.Conversation, Input: stored}
	err = s.outbox.Write(ctx, sender.Slot(), func(ctx context.Context, tx *outbox.Tx) (err error) {
		transferID, err = idempotency.Once(ctx, tx.Tx, attempt, func(fresh id.ID) error {
			if refusal != nil {
				return refusal
			}
			debited.Emit(tx, fresh)
			row := &ent.Transfer{ID: fresh, SenderID: sender, ConversationID: order.Conversation, Total: order.Total, Request: stored}
			if err := tx.Create(ctx, row); err != nil {
				return err
			}
			return wallet.Enter(ctx, tx.Tx, debitOf(row).WalletEntry)
		})
		return err
	})
	return transferID, err
}

// deliver creates a transfer's packet in the conversation's slot, unless that is done already. It returns the
// packet, which may be a rejected one.
func (s *Service) deliver(ctx context.Context, transferID id.ID) (made *ent.Packet, err error) {
	senderDB := s.shards.For(transferID.Slot())
	t, err := senderDB.Transfer.Query().Where(shard.Keyed(transfer.FieldID, transferID)).Only(ctx)
	if err != nil {
		return nil, err
	}
	if !t.Arrived {
		if err := s.outbox.Write(ctx, t.ConversationID.Slot(), func(ctx context.Context, tx *outbox.Tx) error { return arrive(ctx, tx, t) }); err != nil {
			return nil, err
		}
		if err := senderDB.Transfer.Update().Where(shard.Keyed(transfer.FieldID, transferID)).SetArrived(true).ClearRequest().Exec(ctx); err != nil {
			return nil, err
		}
	}
	return packetOf(s.shards.For(t.ConversationID.Slot()), t).Only(ctx)
}

func packetOf(db *shard.DB, t *ent.Transfer) *ent.PacketQuery {
	return db.Packet.Query().Where(packet.Slot(t.ConversationID.Slot()), packet.TransferID(t.ID))
}

// arrive creates a transfer's packet and its message. If the sender has left the conversation or the
// idempotency key was used for another message, it creates a rejected packet, which is refunded.
func arrive(ctx context.Context, tx *outbox.Tx, t *ent.Transfer) error {
	own, refusal := chat.Lock(ctx, tx.Tx, t.ConversationID, t.SenderID)
	if refusal != nil && !fault.Is(refusal, fault.NotFound) {
		return refusal
	}
	if arrived, err := packetOf(tx.DB, t).Exist(ctx); arrived || err != nil {
		return err
	}
	var order Order
	if err := json.Unmarshal(t.Request, &order); err != nil {
		return err
	}
	fresh, messageID := tx.NewID(), id.ID(0)
	if refusal == nil {
		attempt := idempotency.Attempt{Key: &order.IdempotencyKey, User: t.SenderID, Within: t.ConversationID, Input: idempotency.Encode(t.ID)}
		messageID, refusal = idempotency.Once(ctx, tx.Tx, attempt, func(message id.ID) error {
			chat.Append(tx, own, model.Message{ID: message, Content: model.Content{Text: order.Greeting}, Packet: fresh, IdempotencyKey: order.IdempotencyKey})
			return nil
		})
	}
	var rejection fault.Code
	switch {
	case fault.Is(refusal, fault.NotFound):
		rejection = fault.NotFound
	case fault.Is(refusal, fault.Conflict):
		rejection = fault.Conflict
	case refusal != nil:
		return refusal
	}
	tx.Stale(cache.Packet.Of(fresh))
	if rejection != "" {
		closed.Emit(tx, fresh)
	}
	return tx.Create(ctx, &ent.Packet{
		ID: fresh, TransferID: t.ID, SenderID: t.SenderID, ConversationID: t.ConversationID, MessageID: messageID, InGroup: own != nil && own.IsGroup(),
		Total: t.Total, Shares: model.Pack(split(t.Total, order.ShareCount, order.Split)), ExpiresAt: tx.Began.Add(lifetime).UnixMilli(),
		Rejection: string(rejection), Closed: rejection != "",
	})
}
