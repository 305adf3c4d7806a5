package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// ShortLink lives in its owner's slot. A deleted one keeps its row, without its target.
type ShortLink struct{ ent.Schema }

// Fields of the ShortLink.
func (ShortLink) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"),
		field.String("target").SchemaType(mysqlType("text")),
		field.Int64("expires_at").Default(0),
	}
}

// Indexes of the ShortLink.
func (ShortLink) Indexes() []ent.Index { return []ent.Index{index.Fields("owner_id", "id")} }

// Click counts a link's clicks of one day, device or country, in the link's slot.
type Click struct{ ent.Schema }

// Fields of the Click.
func (Click) Fields() []ent.Field {
	return []ent.Field{snowflake(), slot(), ref("link_id"), field.String("dimension").MaxLen(16), field.String("bucket").MaxLen(16), counter("clicks")}
}

// Indexes of the Click.
func (Click) Indexes() []ent.Index {
	return []ent.Index{index.Fields("link_id", "dimension", "bucket").Unique()}
}
