package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"

	"github.com/kith/kith/internal/model"
)

// APIKey lets the operator's own backend call the API. It is in the slot of its name's hash.
type APIKey struct{ ent.Schema }

// Fields of the APIKey.
func (APIKey) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.String("name").MaxLen(64),
		field.Bytes("token_hash").SchemaType(mysqlType("varbinary(32)")).Sensitive(),
		field.Int("scopes").GoType(model.Scopes(0)),
		field.Int64("created_at"), field.Int64("last_used_at").Default(0),
	}
}

// Indexes of the APIKey.
func (APIKey) Indexes() []ent.Index { return []ent.Index{index.Fields("name").Unique()} }

// LogEntry is one event of the event log, in the slot of the transaction that it describes. Its id is its
// position in the log, which package eventlog defines.
type LogEntry struct{ ent.Schema }

// Fields of the LogEntry.
func (LogEntry) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("event_id"),
		field.String("type").GoType(model.EventType("")).MaxLen(64),
		ref("actor_id"), field.String("subject_kind").MaxLen(32), ref("subject_id"),
	}
}

// LogHead says how far the event log has got in one slot.
type LogHead struct{ ent.Schema }

// Fields of the LogHead.
func (LogHead) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(),
		field.Int64("tick").Comment("Every entry that the slot commits from now on has a higher tick."),
		field.Int64("trimmed").Default(0).Comment("In slot 0: the position of the newest entry that has been deleted for its age."),
	}
}

// FormerID keeps the external id of an erased user, post or community, for as long as events may name it. It has
// the id of that thing.
type FormerID struct{ ent.Schema }

// Fields of the FormerID.
func (FormerID) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), externalID(), field.Int64("erased_at")}
}

// Indexes of the FormerID.
func (FormerID) Indexes() []ent.Index { return []ent.Index{index.Fields("erased_at")} }
