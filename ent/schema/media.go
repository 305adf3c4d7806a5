package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Upload is a file that a user has sent, in their slot. Its carrier is what it is attached to, such as a
// post or a message.
type Upload struct{ ent.Schema }

// Fields of the Upload.
func (Upload) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"),
		field.Int64("ticket_size").Default(0).Comment("How many bytes its ticket allows, and once it is stored, how many it takes."),
		field.Bytes("description").Optional().Comment("What carriers copy, as JSON. Set once the file is stored."),
		field.String("claim").MaxLen(64).Default("").Comment("The write that has reserved it."),
		field.Int64("claimed_until").Default(0),
		field.String("carrier_kind").MaxLen(32).Default(""), ref("carrier_id"),
		field.Bool("released").Default(false).Comment("Set when nothing may carry it any more."),
		field.Int64("due_at").Comment("When to erase it, or zero while it is carried."),
		field.Int64("kept_until").Default(0).Comment("Until when a report needs it."),
	}
}

// Indexes of the Upload.
func (Upload) Indexes() []ent.Index {
	return []ent.Index{index.Fields("owner_id", "id"), index.Fields("due_at")}
}

// Release records that an upload has been detached from its carrier. It is in the carrier's slot.
type Release struct{ ent.Schema }

// Fields of the Release.
func (Release) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("upload_id"), field.Int64("due_at")}
}

// Indexes of the Release.
func (Release) Indexes() []ent.Index { return []ent.Index{index.Fields("due_at")} }

// packed is a column that holds a list as JSON, or NULL for an empty one.
func packed(name string) ent.Field {
	return field.Bytes(name).SchemaType(mysqlType("mediumblob")).Optional()
}
