package schema

import (
	"entgo.io/ent"
	"entgo.io/ent/schema/field"
	"entgo.io/ent/schema/index"
)

// Favorite lives in its owner's slot.
type Favorite struct{ ent.Schema }

// Fields of the Favorite. The keys are hashes, so that comparing them does not depend on the database's
// collation.
func (Favorite) Fields() []ent.Field {
	return []ent.Field{
		snowflake(), slot(), ref("owner_id"), ref("type_key"), ref("item_key"),
		field.String("item_type").SchemaType(mysqlType("text")), field.String("item_id").SchemaType(mysqlType("text")),
		optionalText("details"),
	}
}

// Indexes of the Favorite.
func (Favorite) Indexes() []ent.Index {
	return []ent.Index{
		index.Fields("owner_id", "item_key", "slot").Unique(), index.Fields("owner_id", "id", "slot"), index.Fields("owner_id", "type_key", "id", "slot"),
	}
}
