package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/model"
)

func amount(name string) ent.Field { return field.Int64(name).GoType(model.Amount(0)) }

// Wallet has the same id and slot as its owner. It remains after their account is deleted.
type Wallet struct{ ent.Schema }

// Fields of the Wallet.
func (Wallet) Fields() []ent.Field { return []ent.Field{snowflake(), slot(), amount("balance")} }

// WalletEntry is a line of a wallet's ledger. It is never changed or deleted.
type WalletEntry struct{ ent.Schema }

// Fields of the WalletEntry. Its cause is an adjustment, a Transfer, a PacketClaim or a Packet.
func (WalletEntry) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"), field.String("kind").GoType(model.WalletEntryKind("")).MaxLen(32), ref("cause_id"), amount("amount"),
	}
}

// Indexes of the WalletEntry. The unique index on cause_id prevents paying anything twice.
func (WalletEntry) Indexes() []ent.Index {
	return []ent.Index{index.Fields("cause_id").Unique(), index.Fields("owner_id", "id")}
}

// Transfer is money that has left its sender's wallet for a red packet, in the sender's slot.
type Transfer struct{ ent.Schema }

// Fields of the Transfer.
func (Transfer) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("sender_id"), ref("conversation_id"), amount("total"),
		field.Bytes("request").Optional().Comment("What the packet is to be, as JSON, until it has arrived."),
		field.Bool("arrived").Default(false),
	}
}

// Indexes of the Transfer.
func (Transfer) Indexes() []ent.Index { return []ent.Index{index.Fields("arrived")} }

// Packet is the red packet that a Transfer paid for, in the conversation's slot.
type Packet struct{ ent.Schema }

// Fields of the Packet.
func (Packet) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("transfer_id"), ref("sender_id"), ref("conversation_id"), ref("message_id"), amount("total"), field.Bool("in_group"),
		field.Bytes("shares").Comment("Their amounts as JSON, in the order in which they are won."),
		counter("taken"), field.Int64("expires_at"),
		field.String("rejection").MaxLen(32).Comment("The code with which its conversation refused it, if that did."),
		field.Bool("closed").Comment("Set once nobody can win. What is not taken then is the sender's."),
		field.Bool("settled").Default(false).Comment("Set once the sender has that."),
	}
}

// Indexes of the Packet.
func (Packet) Indexes() []ent.Index {
	return []ent.Index{index.Fields("transfer_id").Unique(), index.Fields("settled", "expires_at")}
}

// PacketClaim is a share that was won, in its packet's slot.
type PacketClaim struct{ ent.Schema }

// Fields of the PacketClaim.
func (PacketClaim) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("packet_id"), ref("user_id"), field.Int("place"), amount("amount"), field.Bool("credited")}
}

// Indexes of the PacketClaim.
func (PacketClaim) Indexes() []ent.Index {
	return []ent.Index{index.Fields("packet_id", "user_id").Unique(), index.Fields("packet_id", "place").Unique(), index.Fields("credited")}
}
