package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Report lives in its subject's slot.
type Report struct{ ent.Schema }

// Fields of the Report.
func (Report) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("reporter_id"), ref("author_id"), ref("subject_id"),
		field.String("subject_kind").MaxLen(32),
		field.String("text").SchemaType(mysqlType("mediumtext")), packed("media"),
		field.String("reason").SchemaType(mysqlType("text")),
		field.Bool("resolved").Default(false),
		field.String("action").MaxLen(32).Default(""),
		field.Int64("round").Default(0).Comment("Zero while it is open and then its own id, so that only open reports can clash."),
		customData(),
		optionalText("resolved_by"), field.Int64("resolved_at").Default(0),
		field.Int64("erase_at").Optional().Nillable().Comment("Set once the subject's author has been erased."),
	}
}

// Indexes of the Report.
func (Report) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("reporter_id", "subject_id", "round").Unique(), index.Fields("resolved", "id"), index.Fields("author_id"),
		index.Fields("subject_id", "resolved", "id", "slot"), index.Fields("erase_at"),
	}
}
