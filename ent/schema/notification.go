package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/model"
)

// Notification lives in its recipient's slot.
type Notification struct{ ent.Schema }

// Fields of the Notification.
func (Notification) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("recipient_id"), field.Int64("seq"),
		field.String("kind").GoType(model.NotificationKind("")).MaxLen(32),
		ref("actor_id"), ref("post_id"), ref("comment_id"),
		field.Bool("is_read").Default(false),
	}
}

// Indexes of the Notification. The second has a name without "kind" because it replaces an index of that
// name, and keeping the name lets an interrupted migration run again. The last prevents two notifications
// for the same cause.
func (Notification) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("recipient_id", "seq").Unique(),
		index.Fields("recipient_id", "is_read", "kind", "seq").StorageKey("notification_recipient_id_is_read_seq"),
		index.Fields("actor_id", "recipient_id", "kind", "post_id", "comment_id").Unique().StorageKey("notification_cause"),
	}
}
