package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Conversation lives in the slot of its pair's hash or, as a group, in its founder's.
type Conversation struct{ ent.Schema }

// Fields of the Conversation.
func (Conversation) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"), optionalText("title"),
		ref("low_id"), ref("high_id"), // A direct one's two users; a group's own id, and zero.
		counter("member_count"), counter("last_seq"), counter("last_recall"), ref("last_message_id"), ref("updated_at"),
	}
}

// Indexes of the Conversation.
func (Conversation) Indexes() []ent.Index {
	return []ent.Index{index.Fields("low_id", "high_id").Unique()}
}

// Member is one user's place in a conversation, in the conversation's slot. Its id says when they joined.
type Member struct{ ent.Schema }

// Fields of the Member. Only a direct conversation has a peer, whose marks are copied here.
func (Member) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("conversation_id"), ref("user_id"), ref("peer_id"),
		counter("first_seq"), counter("read_seq"), counter("delivered_seq"), counter("peer_read_seq"), counter("peer_delivered_seq"),
	}
}

// Indexes of the Member.
func (Member) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("conversation_id", "user_id").Unique(), index.Fields("conversation_id", "id"),
		index.Fields("user_id", "peer_id", "conversation_id", "slot"),
	}
}

// Message lives in its conversation's slot. A recalled one keeps its row, without content.
type Message struct{ ent.Schema }

// Fields of the Message.
func (Message) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("conversation_id"), field.Int("seq"), ref("sender_id"),
		field.String("text").SchemaType(mysqlType("mediumtext")), packed("media"), ref("packet_id"),
		field.String("idempotency_key").SchemaType(mysqlType("text")),
		field.Int("recall_seq").Comment("Its place among the conversation's recalls, or zero."),
	}
}

// Indexes of the Message.
func (Message) Indexes() []ent.Index {
	return []ent.Index{index.Fields("conversation_id", "seq").Unique(), index.Fields("conversation_id", "recall_seq"), index.Fields("sender_id", "id")}
}
